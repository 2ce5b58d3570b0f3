"""From a strategy's name to the function that plays it."""

import importlib
import importlib.util
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import TypeVar

from boite_noire._strategy import Strategy, entropy, failure, random
from boite_noire._text import Message

T = TypeVar("T")

BUILT_IN: dict[str, Strategy] = {"best": entropy, "entropy": entropy, "random": random}


def load_strategy(strategy: object) -> Strategy:
    """A function as it is, a built-in by its name, or a user's own as `module:name`."""
    if callable(strategy):
        return strategy
    if isinstance(strategy, str) and strategy in BUILT_IN:
        return BUILT_IN[strategy]
    module_name, _, name = str(strategy).rpartition(":")
    if not module_name or not name:
        raise failure("strategy_unknown", name=repr(strategy), known=", ".join(BUILT_IN))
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
        ours = str(Path(__file__).parent), str(Path(importlib.__file__).parent), "<frozen"
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if not frame.filename.startswith(ours)]
        cause: object = f"{type(error).__name__}: {error}"
        if theirs:
            last = [frame for frame in theirs if frame.filename == theirs[0].filename][-1]
            cause = Message(
                "error.at_line", cause=cause, file=Path(last.filename).name, line=last.lineno
            )
        raise failure("strategy_failed", name=strategy, cause=cause) from error
