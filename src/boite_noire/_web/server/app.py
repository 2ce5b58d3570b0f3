"""HTTP around the routes, and the page's files."""

from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from boite_noire._base.errors import BoiteNoireError
from boite_noire._web.requests import MOST_BODY, PageLanguage, Slow, as_json, refusal, refuse
from boite_noire._web.routes import Routes
from boite_noire._web.server.thinker import Thinker

STATIC = {path.name: path for path in (Path(__file__).parents[1] / "static").iterdir()}
# Not left to the system, whose table calls a script plain text on some Windows machines.
KINDS = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}


def static(request: Request) -> Response:
    if not (path := STATIC.get(request.path_params.get("file", "index.html"))):
        raise refuse(404, "no_route")
    return FileResponse(path, media_type=KINDS.get(path.suffix))


def language_of(request: Request) -> PageLanguage:
    return PageLanguage.named(request.query_params.get("lang", ""))


def response(status: int, data: object) -> Response:
    return Response(as_json(data), status, media_type="application/json")


def refused(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        error = refuse(error.status_code, "no_route")
    elif not isinstance(error, BoiteNoireError | MemoryError):
        error = refuse(400, "body")
    return response(*refusal(error, language_of(request)))


async def body_of(request: Request) -> bytes:
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise refuse(415, "body")
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > MOST_BODY:
            break
    return bytes(data)


def application(routes: Routes, thinker: Thinker) -> Starlette:
    async def api(request: Request) -> Response:
        data = await body_of(request) if request.method == "POST" else None
        path, say = request.path_params["path"], language_of(request)
        answer = await run_in_threadpool(routes.answer, path, data, say)
        if isinstance(answer, Slow):
            answer = await run_in_threadpool(await thinker.think(request, answer.game, answer.work))
        return response(200, answer)

    async def progress(request: Request) -> Response:
        name, say = request.path_params["name"], language_of(request)
        work = [
            {"stage": limit.stage and say(limit.stage), "done": limit.done}
            for game, limit in thinker.running
            if game == name
        ]
        return response(200, {"work": work})

    expected = BoiteNoireError, HTTPException, ClientDisconnect, MemoryError
    return Starlette(
        routes=[
            Route("/", static),
            Route("/static/{file}", static),
            Route("/api/games/{name}/progress", progress),
            Route("/api/{path:path}", api, methods=["GET", "POST"]),
        ],
        exception_handlers=dict.fromkeys(expected, refused),
    )
