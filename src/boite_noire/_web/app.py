"""The routes. Only the page's own scripts use those under /api, and they change with it."""

from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from boite_noire._base.errors import BoiteNoireError
from boite_noire._base.language import Message
from boite_noire._web.moves import BOARD_KEYS, MOVE_KEYS, board_in, make_move
from boite_noire._web.questions import NEW_GAME_KEYS, QUESTION_KEYS, QUESTIONS, Reply, new_game
from boite_noire._web.requests import LONGEST_MESSAGE, Body, answer, language_of, refusal, refuse
from boite_noire._web.scenes import Scene, board_scene, game_scene
from boite_noire._web.setup import setup_scene
from boite_noire._web.slow_work import Thinker, turn_with
from boite_noire._web.store import Store

STATIC = {path.name: path for path in Path(__file__).with_name("static").iterdir()}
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


def setup(request: Request) -> Response:
    return answer(setup_scene(language_of(request)))


async def trace(request: Request) -> Response:
    body, say = await Body.of(request, BOARD_KEYS), language_of(request)
    return answer(await run_in_threadpool(lambda: board_scene(*board_in(body), say)))


class Games:
    def __init__(self, store: Store, thinker: Thinker) -> None:
        self._store, self._thinker = store, thinker

    async def create(self, request: Request) -> Response:
        body, notes = await Body.of(request, NEW_GAME_KEYS), list[Message]()
        work = partial(new_game, self._store, body, notes)
        if body.flag("unique") or "file" in body:
            game = await self._thinker.think(request, None, work)
        else:
            game = await run_in_threadpool(work)
        await run_in_threadpool(self._store.add, game)
        told = " ".join(map(language_of(request), notes))[:LONGEST_MESSAGE]
        return answer({"id": game.name, "notes": told}, 201)

    def show(self, request: Request) -> Response:
        game = self._store.load(request.path_params["name"])
        return answer({"game": game_scene(game, language_of(request))})

    async def move(self, request: Request) -> Response:
        body, say = await Body.of(request, MOVE_KEYS), language_of(request)

        def work() -> Scene:
            with self._store.changing(request.path_params["name"]) as game:
                said = make_move(game, body, say)
            return said | {"game": game_scene(game, say)}

        return answer(await run_in_threadpool(work))

    async def ask(self, request: Request) -> Response:
        body, say = await Body.of(request, QUESTION_KEYS), language_of(request)
        question, name = QUESTIONS[body.choice("ask", QUESTIONS)], request.path_params["name"]
        coach_for = partial(self._thinker.coach_for, name)
        copy = await run_in_threadpool(self._store.load, name, coach_for)
        position = copy.shots, copy.ending

        def think() -> Reply:
            with turn_with(copy.coach):
                return question(copy, body, say)

        def keep(reply: Reply) -> Scene:
            if reply.change is None:
                return reply.scene
            with self._store.changing(name) as game:
                if (game.shots, game.ending) != position:
                    raise refuse(409, "stale")
                reply.change(game)
            return reply.scene | {"game": game_scene(game, say)}

        reply = await self._thinker.think(request, name, think)
        return answer(await run_in_threadpool(keep, reply))

    async def progress(self, request: Request) -> Response:
        name, say = request.path_params["name"], language_of(request)
        work = [
            {"stage": limit.stage and say(limit.stage), "done": limit.done}
            for game, limit in self._thinker.running
            if game == name
        ]
        return answer({"work": work})


def application(store: Store, thinker: Thinker) -> Starlette:
    games = Games(store, thinker)
    routes = [
        Route("/", static),
        Route("/static/{file}", static),
        Route("/api/setup", setup),
        Route("/api/trace", trace, methods=["POST"]),
        Route("/api/games", games.create, methods=["POST"]),
        Route("/api/games/{name}", games.show),
        Route("/api/games/{name}/moves", games.move, methods=["POST"]),
        Route("/api/games/{name}/questions", games.ask, methods=["POST"]),
        Route("/api/games/{name}/progress", games.progress),
    ]
    expected = BoiteNoireError, HTTPException, ClientDisconnect, MemoryError
    return Starlette(routes=routes, exception_handlers=dict.fromkeys(expected, refusal))
