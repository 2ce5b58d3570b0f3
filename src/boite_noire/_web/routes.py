"""From a request to its answer, whatever carries the two. Only the page's own scripts ask.

A move must not wait for NumPy, so what needs it is imported by the slow work itself.
"""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import NamedTuple

from boite_noire._game.drills import DRILLS
from boite_noire._game.saves import encode_game
from boite_noire._game.state import Game, Help
from boite_noire._reasons.steps import Technique
from boite_noire._web.coaches import Coaches
from boite_noire._web.moves import BOARD_KEYS, MOVE_KEYS, board_in, make_move
from boite_noire._web.new_games import NEW_GAME_KEYS, new_game
from boite_noire._web.notes import Notes, position_of
from boite_noire._web.puzzle_scenes import record_scene
from boite_noire._web.puzzles import CHOICE_KEYS, Order, day_in
from boite_noire._web.record import enter
from boite_noire._web.requests import Body, Keep, PageLanguage, Scene, Slow, on_page, refuse
from boite_noire._web.scenes import board_scene, codes_scene, game_scene, recent_scene
from boite_noire._web.setup import setup_scene
from boite_noire._web.store import Store

RECENT_GAMES = 30
QUESTION_KEYS = "ask", "seen", "port"
RECORD_KEYS = "rules", "size", "balls", "day"
FILE_KEYS = "file", "file_name", "shots", "rules", "size", "balls"
REPORT_KEYS = "file", "file_name", "review", "rules"


class Request(NamedTuple):
    name: str
    """That of the game in its path."""
    body: Body
    say: PageLanguage


class Routes:
    def __init__(self, store: Store) -> None:
        self._store, self._coaches = store, Coaches()

    def answer(self, path: str, data: bytes | None, say: PageLanguage) -> Scene | Slow:
        """`data` is the body, which only a request that changes or works out something has."""
        found = re.fullmatch(r"games/([^/]+)(.*)", path)
        name, place = (found[1], f"game{found[2]}") if found else ("", path)
        if (place, data is not None) not in ROUTES:
            raise refuse(404, "no_route")
        handler, keys = ROUTES[place, data is not None]
        return handler(self, Request(name, Body.parse(b"{}" if data is None else data, keys), say))

    def setup(self, request: Request) -> Scene:
        return setup_scene(request.say)

    def trace(self, request: Request) -> Scene:
        return board_scene(*board_in(request.body), request.say)

    def create(self, request: Request) -> Scene | Slow:
        def work() -> Keep:
            game, notes = new_game(request.body, like)

            def keep() -> Scene:
                self._store.add(game, notes)
                return {"id": game.name}

            return keep

        body = request.body
        like = self._store.load(body.get("like", str)) if "like" in body else None
        return Slow(work) if body.flag("unique") else work()()

    def set_puzzle(self, request: Request) -> Scene | Slow:
        return Order(self._store, request.body).start()

    def prepare_puzzle(self, request: Request) -> Scene | Slow:
        return Order(self._store, request.body).prepare()

    def record(self, request: Request) -> Scene:
        _, body, say = request
        return record_scene(self._store, on_page(body.settings.box()), day_in(body), say)

    def open_file(self, request: Request) -> Slow:
        def work() -> Keep:
            from boite_noire._web.dropped import opened

            return partial(opened(request.body), self._store)

        return Slow(work)

    def judge(self, request: Request) -> Slow:
        def work() -> Keep:
            from boite_noire._web.reports import report_scene

            return report_scene(request.body, request.say).copy

        return Slow(work)

    def lesson(self, request: Request) -> Slow:
        def work() -> Keep:
            from boite_noire._web.lessons import example_scene

            return example_scene(technique, request.say).copy

        technique = Technique(request.body.choice("technique", DRILLS))
        return Slow(work)

    def recent(self, request: Request) -> Scene:
        # Watch asks for its map by itself, so that alone is no sign of play.
        played = (
            recent_scene(game, self._store.notes(game.name), changed, request.say)
            for game, changed in self._store.recent()
            if game.fired or game.edits or any(e.kind is not Help.MAP for e in game.events)
        )
        return {"games": list(islice(played, RECENT_GAMES))}

    def show(self, request: Request) -> Scene:
        game, notes = self._store.load(request.name), self._store.notes(request.name)
        return {"game": game_scene(game, notes, request.say)}

    def codes(self, request: Request) -> Scene:
        """They hold the board, as a saved game does, so the page asks only when the player does."""
        game = self._store.load(request.name)
        return codes_scene(game.box, game.board, game.given_shots)

    def saved(self, request: Request) -> Scene:
        return {"text": encode_game(self._store.load(request.name))}

    def move(self, request: Request) -> Scene:
        with self._changing(request.name) as (game, notes):
            make_move(game, notes, request.body)
        return {"game": game_scene(game, notes, request.say)}

    def ask(self, request: Request) -> Slow:
        name, body, say = request
        copy = self._store.load(name, partial(self._coaches.of, name))
        position = position_of(copy)
        if "seen" in body and body.get("seen", str) != position:
            raise refuse(409, "stale")

        def work() -> Keep:
            from boite_noire._web.questions import question_in

            scene, change, lasting = question_in(body)(copy, say.counting(copy.box.boards))

            def keep() -> Scene:
                if change is None:
                    return scene
                with self._changing(name) as (game, notes):
                    if position_of(game) != position and not lasting:
                        raise refuse(409, "stale")
                    change(game, notes)
                return scene | {"position": position_of(game)}

            return keep

        return Slow(work, name)

    @contextmanager
    def _changing(self, name: str) -> Iterator[tuple[Game, Notes]]:
        """A puzzle enters the record when it ends, and again if its level is found only later."""
        with self._store.changing(name) as (game, notes):
            before = game.ending, notes.level
            yield game, notes
            if game.given and game.ending and (game.ending, notes.level) != before:
                enter(self._store.shelf, game, notes)


Handler = Callable[[Routes, Request], Scene | Slow]
ROUTES: dict[tuple[str, bool], tuple[Handler, Collection[str]]] = {
    ("setup", False): (Routes.setup, ()),
    ("trace", True): (Routes.trace, BOARD_KEYS),
    ("files", True): (Routes.open_file, FILE_KEYS),
    ("reports", True): (Routes.judge, REPORT_KEYS),
    ("lessons", True): (Routes.lesson, ["technique"]),
    ("puzzles", True): (Routes.set_puzzle, CHOICE_KEYS),
    ("puzzles/ahead", True): (Routes.prepare_puzzle, CHOICE_KEYS),
    ("record", True): (Routes.record, RECORD_KEYS),
    ("games", True): (Routes.create, NEW_GAME_KEYS),
    ("games", False): (Routes.recent, ()),
    ("game", False): (Routes.show, ()),
    ("game/codes", False): (Routes.codes, ()),
    ("game/file", False): (Routes.saved, ()),
    ("game/moves", True): (Routes.move, MOVE_KEYS),
    ("game/questions", True): (Routes.ask, QUESTION_KEYS),
}
"""By place and by whether there is a body: the handler, and the keys that the body may have."""
