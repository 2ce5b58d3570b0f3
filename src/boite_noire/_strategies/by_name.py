"""From a strategy's name to the function that plays it."""

import importlib
import importlib.util
import os
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TypeAlias, TypeVar

from boite_noire._base.errors import bad_input
from boite_noire._base.language import Message
from boite_noire._box.box import Box
from boite_noire._formats.settings import Settings
from boite_noire._strategies.lookahead import cheapest
from boite_noire._strategies.player import Player
from boite_noire._strategies.strategy import Strategy, entropy, failure, random
from boite_noire._strategies.tree import RatedTree
from boite_noire._strategies.tree_file import file_name_for, read_plan

T = TypeVar("T")

SHIPPED = {"best": "mean", "safest": "worst"}
"""The objective behind each name that stands for a shipped tree, or else for looking ahead."""
SHIPPED_FOLDER = Path(__file__).with_name("shipped")
SIMPLE: dict[str, Strategy] = {"entropy": entropy, "random": random}


@lru_cache(maxsize=4)
def shipped_plan(box: Box, objective: str) -> RatedTree | None:
    path = SHIPPED_FOLDER / file_name_for(box, objective)
    return read_plan(path) if path.is_file() else None


class NamedStrategy:
    """A built-in, a strategy file, or a user's own as `module:name`. A file is read only once."""

    def __init__(self, name: str, *, is_file: bool = False) -> None:
        self.name = name
        like_a_path = ":" not in name and any(mark in name for mark in "./\\")
        found = is_file or like_a_path or os.path.isfile(name)  # noqa: PTH113
        self._is_file = found and name not in (*SHIPPED, *SIMPLE)
        self.is_repeatable = self._is_file or name in (*SHIPPED, "entropy")
        """Known to use no chance."""

    @property
    def files(self) -> list[str]:
        """The trees that it may read, with the records of their proofs."""
        if self._is_file:
            return [self.name, f"{self.name}.proof"]
        return list(map(str, SHIPPED_FOLDER.iterdir())) if self.name in SHIPPED else []

    @cached_property
    def _stored(self) -> RatedTree:
        return read_plan(self.name)

    def completing(self, settings: Settings) -> Settings:
        """A strategy file brings the settings that nothing else gives."""
        return settings.filled_from(self._stored.box) if self._is_file else settings

    def tree(self, box: Box) -> RatedTree:
        """That of a strategy file, or a shipped one."""
        name = self.name
        plan = shipped_plan(box, SHIPPED[name]) if name in SHIPPED else self._stored
        if plan is None:
            raise bad_input("not_shipped", name=name, box=box.description)
        if plan.box != box:
            raise bad_input(
                "plan_other", file=name, found=plan.box.description, asked=box.description
            )
        return plan

    def load(self, box: Box) -> Player:
        if self._is_file:
            plan: RatedTree | None = self.tree(box)
            objective = self._stored.objective
        elif self.name in SHIPPED:
            objective = SHIPPED[self.name]
            plan = shipped_plan(box, objective)
        else:
            return Player(SIMPLE.get(self.name) or users_own(self.name), self.is_repeatable)
        return Player(partial(cheapest, objective), True, objective, plan, not self._is_file)


BEST = NamedStrategy("best")
Entrant: TypeAlias = NamedStrategy | Strategy
"""Only a name can be sent to another process."""


def entrant_of(strategy: object) -> Entrant:
    """From what the public functions take: a function, a path or a name."""
    if callable(strategy) or isinstance(strategy, NamedStrategy):
        return strategy
    if isinstance(strategy, os.PathLike):
        return NamedStrategy(str(Path(strategy).absolute()), is_file=True)
    return NamedStrategy(str(strategy))


def name_of(entrant: Entrant) -> str:
    if isinstance(entrant, NamedStrategy):
        return entrant.name
    return getattr(entrant, "__name__", type(entrant).__name__)


def load_strategy(strategy: object, box: Box) -> Player:
    entrant = entrant_of(strategy)
    return entrant.load(box) if isinstance(entrant, NamedStrategy) else Player(entrant)


def users_own(strategy: str) -> Strategy:
    module_name, _, name = strategy.rpartition(":")
    if not module_name or not name:
        raise failure("strategy_unknown", name=repr(strategy), known=", ".join([*SHIPPED, *SIMPLE]))
    module = guarded(strategy, lambda: import_nearby(module_name))
    function: Strategy | None = getattr(module, name, None)
    if not callable(function):
        raise failure("strategy_missing", module=module_name, name=name)
    return lambda position: guarded(strategy, lambda: function(position))


def import_nearby(name: str) -> object:
    """Import a module. A file in the current folder comes first, even one called `test.py`."""
    path = Path(name.removesuffix(".py") + ".py").resolve()
    if (folder := str(path.parent)) not in sys.path:
        sys.path.append(folder)
    alias = f"boite_noire_user.{path}"
    spec = importlib.util.spec_from_file_location(alias, path)
    if not (path.is_file() and spec and spec.loader):
        return importlib.import_module(name)
    if alias not in sys.modules:
        sys.modules[alias] = module = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[alias]
            raise
    return sys.modules[alias]


def guarded(strategy: str, action: Callable[[], T]) -> T:
    """Run a user's code: what it prints is a message, and its failure one that names the line."""
    try:
        with redirect_stdout(sys.stderr):
            return action()
    except (Exception, SystemExit) as error:
        ours = str(Path(__file__).parents[1]), str(Path(importlib.__file__).parent), "<frozen"
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if not frame.filename.startswith(ours)]
        cause: object = f"{type(error).__name__}: {error}"
        if theirs:
            last = [frame for frame in theirs if frame.filename == theirs[0].filename][-1]
            cause = Message(
                "error.at_line", cause=cause, file=Path(last.filename).name, line=last.lineno
            )
        raise failure("strategy_failed", name=strategy, cause=cause) from error
