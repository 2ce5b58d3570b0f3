"""The browser's shell in this process, over files that are kept as the page keeps them."""

import json

from boite_noire._web.worker import Worker


class Lender:
    def __init__(self, files=()):
        self.worker, self.files, self.thoughts = Worker("[]"), dict(files), 0

    def send(self, path, body=None):
        def changes():
            return json.dumps([(name, text and [text, 0]) for name, text in self.files.items()])

        request = json.dumps([path, body, "en"])
        reply = json.loads(self.worker.ask(request, changes(), lambda *_: True))
        if reply.get("slow"):
            self.thoughts += 1
            reply = json.loads(self.worker.keep(changes()))
        self.files |= {name: file and file[0] for name, file in reply.get("written", {}).items()}
        return reply

    def __call__(self, path, body=None):
        reply = self.send(path, body)
        assert reply["status"] == 200, reply
        return reply["data"]
