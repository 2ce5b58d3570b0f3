"""The `serve` command: the web page, on loopback."""

import errno
import gc
import json
import socket
import sys
import threading
import webbrowser
from pathlib import Path

import uvicorn

from boite_noire._base.errors import bad_input
from boite_noire._cli.command import THINKING_TIME, Command
from boite_noire._cli.console import Console
from boite_noire._cli.options import flag, option
from boite_noire._cli.values import whole_number
from boite_noire._formats.files import reason
from boite_noire._web.routes import Routes
from boite_noire._web.server.app import application
from boite_noire._web.server.folder import Folder, default_folder
from boite_noire._web.server.guard import Guard
from boite_noire._web.server.thinker import Thinker
from boite_noire._web.store import Store

USUAL_PORTS = range(8032, 8042)
"""The first that is free. Keeping to the same one keeps links and open tabs working."""
COLLECT_EVERY = 700
"""New objects; Python's own default."""


class Server(uvicorn.Server):
    thinker: Thinker

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.thinker.close()
        await super().shutdown(sockets)


def listener(ports: range) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", ports[0]))
    except OSError as error:
        if error.errno == errno.EADDRINUSE and len(ports) > 1:
            return listener(ports[1:])
        raise bad_input("listen", port=ports[0], reason=reason(error)) from None


class Serve(Command):
    port = option("N", whole_number("--port", 0, 65535), None)
    folder = option("FOLDER", str, None)
    no_browser = flag()
    time = THINKING_TIME

    def run(self, console: Console) -> None:
        ports = USUAL_PORTS if self.port is None else range(self.port, self.port + 1)
        thinker = Thinker(self.time)
        folder = Folder(Path(self.folder) if self.folder else default_folder())
        with listener(ports) as entrance:
            # Accepted sockets inherit this. Without it, a body waits 40 ms for its headers.
            entrance.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            port = entrance.getsockname()[1]
            address = f"http://127.0.0.1:{port}/" + (f"?lang={self.lang}" if self.lang else "")
            app = Guard(application(Routes(Store(folder)), thinker), port)
            server = Server(
                uvicorn.Config(
                    app, log_level="warning", lifespan="off", ws="none", timeout_graceful_shutdown=1
                )
            )
            server.thinker = thinker
            console.write((json.dumps({"address": address}) if self.json else address) + "\n")
            console.tell(console.say("note.serving", folder=folder.path))
            if sys.stdout.isatty() and not (self.json or self.no_browser):
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
            # A move gives up the interpreter at each system call, and must get it back soon.
            sys.setswitchinterval(0.0005)
            # The program starts with the collector nearly off, which suits only a short life.
            gc.freeze()
            gc.set_threshold(COLLECT_EVERY)
            server.run([entrance])
