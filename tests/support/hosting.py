"""The built site on a plain web server of loopback, under a sub-path and with no special header."""

import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

BUILD = Path(__file__).parents[2] / "site" / "build.py"
SUB_PATH = "/~school/games/"


def build(folder):
    return subprocess.run([sys.executable, BUILD, folder], capture_output=True, text=True)


class Handler(SimpleHTTPRequestHandler):
    def __init__(self, host, *arguments):
        self.host = host
        super().__init__(*arguments, directory=host.folder)

    def do_GET(self):
        name = self.path.removeprefix(SUB_PATH)
        if name == self.path:
            self.send_error(404)
        elif not any(words in name for words in self.host.broken):
            self.host.sent.append(name)
            self.path = f"/{name}"
            super().do_GET()

    def copyfile(self, source, target):
        self.host.sizes.append(target.write(source.read()))

    def log_message(self, *_):
        pass


class Host:
    def __init__(self, folder):
        self.folder, self.port, self.sent, self.sizes = folder, 0, [], []
        self.broken = []
        """A file whose name holds one of these gets no answer."""

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), partial(Handler, self))
        # A browser may leave in the middle of a download.
        self._server.handle_error = lambda *_: None
        self.port = self._server.server_port
        self.address = f"http://127.0.0.1:{self.port}{SUB_PATH}"
        threading.Thread(target=self._server.serve_forever, args=[0.05]).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def bytes_sent(self):
        return sum(self.sizes)

    def parts_sent(self):
        files = (name.removeprefix("parts/") for name in self.sent if name.startswith("parts/"))
        return sorted(name.rpartition("-")[0] for name in files)
