"""The errors that a user can cause. Each holds a message that any catalogue can word."""

from boite_noire._base.language import Language, Message


class BoiteNoireError(ValueError):
    """Base of every error that this package raises on purpose."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self._message = message

    def __str__(self) -> str:
        return Language("en")(self._message)


class InputError(BoiteNoireError):
    """A port, cell, size, name or file is not valid."""


class StrategyError(BoiteNoireError):
    """A strategy cannot be loaded, failed, or chose a port that is not open."""


class ContradictionError(BoiteNoireError):
    """No board fits the shots. `shots` holds a smallest set of them that cannot all hold."""

    def __init__(self, message: Message, shots: tuple[tuple[int, int | None], ...] = ()) -> None:
        super().__init__(message)
        self.shots = shots


class UnfinishedError(BoiteNoireError):
    """Deduction ran out of time or memory. It holds the shots, and the cells proven by then."""

    shots: tuple[tuple[int, int | None], ...] = ()
    certain_balls: frozenset[tuple[int, int]] = frozenset()
    certain_empty: frozenset[tuple[int, int]] = frozenset()


class CheckError(BoiteNoireError):
    """A strategy file is readable, but wrong."""


def bad_input(key: str, /, **values: object) -> InputError:
    return InputError(Message(f"error.{key}", **values))


LIBRARIES = {"numba": "numba", "llvmlite": "numba", "pysat": "python-sat"}
"""By module, the packages that are left out on systems for which they have no wheel."""


def missing_library(error: ModuleNotFoundError) -> Exception:
    """What to raise in its place."""
    package = LIBRARIES.get((error.name or "").partition(".")[0])
    return bad_input("library", package=package) if package else error


def message_of(error: BoiteNoireError) -> Message:
    return error._message
