"""Only our own page may talk to the server, and the page may load only from it."""

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from boite_noire._web.requests import refuse
from boite_noire._web.server.app import refused

NAMES = "127.0.0.1", "localhost"
HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-cache",
}


class Guard:
    """The Host check stops DNS rebinding, and the others stop a page from another site."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._hosts = {f"{name}:{port}" for name in NAMES} | set(NAMES if port == 80 else ())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        request = Request(scope)
        app = self._app if self._is_ours(request) else refused(request, refuse(403, "foreign"))
        await app(scope, receive, send_with_headers)

    def _is_ours(self, request: Request) -> bool:
        host = request.headers.get("host", "").lower()
        site = request.headers.get("sec-fetch-site", "none")
        return (
            host in self._hosts
            and request.headers.get("origin", f"http://{host}") == f"http://{host}"
            and (site in ("none", "same-origin") or request.scope["path"] == "/")
        )
