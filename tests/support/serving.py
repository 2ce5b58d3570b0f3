"""A real `serve` process on a free port of loopback, and plain requests to it."""

import json
import signal
import subprocess
import time
from base64 import b64encode
from http.client import HTTPConnection
from urllib.parse import urlsplit

from support.endless import endless_command
from support.terminal import COMMAND


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)


class Server:
    command = COMMAND

    def __init__(self, folder, *options):
        self.folder, self._options, self.port = folder, options, 0

    def __enter__(self):
        command = [*self.command, "serve", "--port", str(self.port)]
        command += ["--folder", str(self.folder), *self._options]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        self._process = subprocess.Popen(command, **pipes)
        self.address = self._process.stdout.readline().strip()
        self.port = urlsplit(self.address).port
        assert self.get("/api/setup")[0] == 200
        return self

    def __exit__(self, *_):
        self._process.send_signal(signal.SIGINT)
        errors = self._process.communicate(timeout=60)[1]
        assert (self._process.returncode, "Traceback" in errors) == (130, False), errors

    def send(self, method, path, body=None, **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        raw = body if isinstance(body, bytes | None) else json.dumps(body)
        headers = {"content-type": "application/json"} | {
            name.replace("_", "-"): value for name, value in headers.items()
        }
        connection.request(method, path, raw, headers)
        return connection

    def request(self, *arguments, **headers):
        connection = self.send(*arguments, **headers)
        response = connection.getresponse()
        text = response.read().decode()
        connection.close()
        is_json = response.getheader("content-type") == "application/json"
        return response.status, json.loads(text) if is_json else text

    def get(self, path, **headers):
        return self.request("GET", path, **headers)

    def post(self, path, body, **headers):
        return self.request("POST", path, body, **headers)

    def new_game(self, **body):
        status, reply = self.post("/api/games", body)
        assert status == 200, reply
        return f"/api/games/{reply['id']}"

    def drop(self, data, **body):
        status, reply = self.post("/api/files", {"file": b64encode(data).decode()} | body)
        assert status == 200, reply
        return f"/api/games/{reply['id']}"

    def is_thinking(self, game):
        return bool(self.get(f"{game}/progress")[1]["work"])


class SlowServer(Server):
    """One that never finishes weighing a poor ray in a review."""

    command = endless_command("_strategies.lookahead.compared")

    def slow_game(self):
        """A finished game whose only ray is a poor one."""
        game = self.new_game(size="5x5", balls="3")
        self.post(f"{game}/moves", {"do": "fire", "port": 1})
        self.post(f"{game}/moves", {"do": "give_up"})
        return game
