"""The routes. Only the page's own scripts use those under /api, and they change with it."""

from functools import partial
from itertools import islice
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from boite_noire._base.errors import BoiteNoireError
from boite_noire._web.moves import BOARD_KEYS, MOVE_KEYS, board_in, make_move
from boite_noire._web.notes import position_of
from boite_noire._web.questions import NEW_GAME_KEYS, QUESTION_KEYS, Reply, new_game, question_in
from boite_noire._web.requests import Body, answer, language_of, refusal, refuse
from boite_noire._web.scenes import Scene, board_scene, codes_scene, game_scene, recent_scene
from boite_noire._web.setup import setup_scene
from boite_noire._web.slow_work import Thinker
from boite_noire._web.store import Store

RECENT_GAMES = 30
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
        body = await Body.of(request, NEW_GAME_KEYS)
        work = partial(new_game, self._store, body)
        if body.flag("unique") or "file" in body:
            game, notes = await self._thinker.think(request, None, work)
        else:
            game, notes = await run_in_threadpool(work)
        await run_in_threadpool(self._store.add, game, notes)
        return answer({"id": game.name}, 201)

    def recent(self, request: Request) -> Response:
        store, say = self._store, language_of(request)
        games = [
            recent_scene(game, store.notes(game.name), changed, say)
            for game, changed in islice(store.recent(), RECENT_GAMES)
        ]
        return answer({"games": games})

    def show(self, request: Request) -> Response:
        name = request.path_params["name"]
        game, notes = self._store.load(name), self._store.notes(name)
        return answer({"game": game_scene(game, notes, language_of(request))})

    def codes(self, request: Request) -> Response:
        """They hold the board, so the page asks only when the player does."""
        game = self._store.load(request.path_params["name"])
        return answer(codes_scene(game.box, game.board, game.shots[: game.given]))

    async def move(self, request: Request) -> Response:
        body, say = await Body.of(request, MOVE_KEYS), language_of(request)

        def work() -> Scene:
            name = request.path_params["name"]
            with self._store.changing(name) as game, self._store.noting(name) as notes:
                make_move(game, notes, body)
            return {"game": game_scene(game, notes, say)}

        return answer(await run_in_threadpool(work))

    async def ask(self, request: Request) -> Response:
        body, say = await Body.of(request, QUESTION_KEYS), language_of(request)
        question, name = question_in(body), request.path_params["name"]
        coach_for = partial(self._thinker.coach_for, name)
        copy = await run_in_threadpool(self._store.load, name, coach_for)
        position = position_of(copy)
        if "seen" in body and body.get("seen", str) != position:
            raise refuse(409, "stale")

        def keep(reply: Reply) -> Scene:
            if reply.change is None:
                return reply.scene
            with self._store.changing(name) as game, self._store.noting(name) as notes:
                if position_of(game) != position:
                    raise refuse(409, "stale")
                reply.change(game, notes)
            return reply.scene | {"position": position_of(game)}

        reply = await self._thinker.think(request, name, partial(question, copy, say))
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
        Route("/api/games", games.recent),
        Route("/api/games/{name}", games.show),
        Route("/api/games/{name}/codes", games.codes),
        Route("/api/games/{name}/moves", games.move, methods=["POST"]),
        Route("/api/games/{name}/questions", games.ask, methods=["POST"]),
        Route("/api/games/{name}/progress", games.progress),
    ]
    expected = BoiteNoireError, HTTPException, ClientDisconnect, MemoryError
    return Starlette(routes=routes, exception_handlers=dict.fromkeys(expected, refusal))
