"""Real work that never ends by itself, for the tests of Ctrl-C, time limits and progress.

A test that only picks a large box would fail on the day that the work got faster.
"""

import sys
from collections.abc import Generator
from importlib import import_module


def repeated(function):
    """Call it again and again. Only its own checks, or Ctrl-C, can stop that."""

    def stream(first, arguments, options):
        yield from first
        while True:
            yield from function(*arguments, **options)

    def call(*arguments, **options):
        while not isinstance(result := function(*arguments, **options), Generator):
            pass
        return stream(result, arguments, options)

    return call


def make_endless(target, replace=setattr):
    """`target` names a function as its caller sees it, such as `_strategies.lookahead.compared`."""
    path, _, name = target.rpartition(".")
    module = import_module(f"boite_noire.{path}")
    replace(module, name, repeated(getattr(module, name)))


def endless_command(target):
    """Stands for `boite-noire` in a command line."""
    return [sys.executable, __file__, target]


if __name__ == "__main__":
    from boite_noire._cli import main

    make_endless(sys.argv.pop(1))
    main()
