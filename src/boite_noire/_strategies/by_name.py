"""From a strategy's name to the function that plays it."""

import importlib
import importlib.util
import os
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from boite_noire._base.errors import bad_input
from boite_noire._base.language import Message
from boite_noire._box.puzzle import Puzzle
from boite_noire._formats.settings import Settings
from boite_noire._strategies.follow_tree import TreeStrategy
from boite_noire._strategies.strategy import Strategy, entropy, failure, random
from boite_noire._strategies.tree import RatedTree
from boite_noire._strategies.tree_file import file_name_for, read_plan

T = TypeVar("T")

SHIPPED = {"best": "mean", "safest": "worst"}
"""The objective behind each name that stands for a shipped tree."""
SIMPLE: dict[str, Strategy] = {"entropy": entropy, "random": random}


def is_file(name: str) -> bool:
    """Whether a strategy's name stands for a strategy file."""
    if name in SHIPPED or name in SIMPLE:
        return False
    return os.path.isfile(name) or (":" not in name and any(mark in name for mark in "./\\"))  # noqa: PTH113


def is_repeatable(name: str) -> bool:
    """Whether a strategy is known to use no chance."""
    return name in (*SHIPPED, "entropy") or is_file(name)


@lru_cache(maxsize=4)
def shipped_plan(puzzle: Puzzle, objective: str) -> RatedTree | None:
    path = Path(__file__).with_name("shipped") / file_name_for(puzzle, objective)
    return read_plan(path) if path.is_file() else None


def settings_with(name: str, settings: Settings) -> Settings:
    """A strategy file brings the settings that nothing else gives."""
    if not is_file(name):
        return settings
    own = read_plan(name).puzzle
    return Settings(
        settings.rules or own.rules, settings.grid or own.grid, settings.counts or own.counts
    )


def plan_for(name: str, puzzle: Puzzle) -> RatedTree:
    """The tree of a strategy file, or a shipped one by its name."""
    plan = shipped_plan(puzzle, SHIPPED[name]) if name in SHIPPED else read_plan(name)
    if plan is None:
        raise bad_input("not_shipped", name=name, puzzle=puzzle.description)
    if plan.puzzle != puzzle:
        raise bad_input(
            "plan_other", file=name, found=plan.puzzle.description, asked=puzzle.description
        )
    return plan


def load_strategy(strategy: object, puzzle: Puzzle) -> Strategy:
    """A function as it is; a built-in by name; a strategy file; a user's own as `module:name`."""
    if callable(strategy):
        return strategy
    if isinstance(strategy, os.PathLike):
        return TreeStrategy(plan_for(str(Path(strategy).absolute()), puzzle))
    if strategy in tuple(SHIPPED):
        plan = shipped_plan(puzzle, SHIPPED[str(strategy)])
        return TreeStrategy(plan) if plan else entropy
    if strategy in tuple(SIMPLE):
        return SIMPLE[str(strategy)]
    if is_file(str(strategy)):
        return TreeStrategy(plan_for(str(strategy), puzzle))
    module_name, _, name = str(strategy).rpartition(":")
    if not module_name or not name:
        raise failure("strategy_unknown", name=repr(strategy), known=", ".join([*SHIPPED, *SIMPLE]))
    module = guarded(str(strategy), lambda: import_nearby(module_name))
    function: Strategy | None = getattr(module, name, None)
    if not callable(function):
        raise failure("strategy_missing", module=module_name, name=name)
    return lambda position: guarded(str(strategy), lambda: function(position))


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
