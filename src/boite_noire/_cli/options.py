"""A command is a class, and its options are typed attributes that a command line fills in."""

from argparse import PARSER, SUPPRESS, ArgumentError, ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

from boite_noire._base.errors import InputError, bad_input
from boite_noire._base.language import Language, Message

T = TypeVar("T")
D = TypeVar("D")


class Declared(NamedTuple):
    metavar: str
    read: Callable[[str], object]
    default: object
    about: str = ""
    """Its key in the catalogues' `option` section, if that is not its name."""
    nargs: str | None = None
    positional: bool = False


def option(metavar: str, read: Callable[[str], T], default: D, about: str = "") -> T | D:
    """`--name VALUE`. `read` checks the text, and raises InputError."""
    return cast(T, Declared(metavar, read, default, about))


def flag_or_option(metavar: str, read: Callable[[str], T]) -> T | None:
    """`--name [VALUE]`. With no value, `read` is given an empty text."""
    return cast(T, Declared(metavar, read, None, nargs="?"))


def flag() -> bool:
    return cast(bool, Declared("", bool, False))


def argument(metavar: str, read: Callable[[str], T]) -> T:
    return cast(T, Declared(metavar, read, None, positional=True))


def optional_argument(metavar: str, read: Callable[[str], T]) -> T | None:
    return cast(T, Declared(metavar, read, None, nargs="?", positional=True))


def arguments(metavar: str, read: Callable[[str], T], nargs: str = "*") -> list[T]:
    return cast(list[T], Declared(metavar, read, [], nargs=nargs, positional=True))


class Parser(ArgumentParser):
    """Reads what a class declares. argparse complains only in English, so this does it instead."""

    def __init__(self, kind: type, prog: str, say: Language, **texts: Any) -> None:
        super().__init__(prog, add_help=False, allow_abbrev=False, exit_on_error=False, **texts)
        self._say = say
        names = dict.fromkeys(name for base in kind.__mro__ for name in vars(base))
        self._declared = {n: d for n in names if isinstance(d := getattr(kind, n, None), Declared)}
        self._flags, self._needed = {"-h/--help"}, list[tuple[str, str]]()
        positionals = self.add_argument_group(say("usage.arguments"))
        options = self.add_argument_group(say("usage.options"))
        for name, (metavar, _, _, key, nargs, positional) in self._declared.items():
            word = name.rstrip("_").replace("_", "-")
            about = say(f"option.{key or word}") if nargs != PARSER else SUPPRESS
            if positional:
                added = positionals.add_argument(name, metavar=metavar, nargs=nargs, help=about)
                added.required = False  # `read` checks that.
                self._needed += [(name, metavar)] if nargs in (None, "+") else []
            elif metavar:
                alone: dict[str, Any] = {"nargs": nargs, "const": ""} if nargs else {}
                options.add_argument(f"--{word}", metavar=metavar, help=about, **alone)
            else:
                options.add_argument(f"--{word}", dest=name, action="store_true", help=about)
                self._flags.add(f"--{word}")
        options.add_argument("-h", "--help", action="store_true", help=say("option.help"))

    def format_help(self) -> str:
        return super().format_help().replace("usage:", self._say("usage.title"), 1)

    def complaint(self, key: str, names: object) -> InputError:
        return bad_input("usage", problem=Message(f"usage.{key}", names=names), command=self.prog)

    def read(self, words: list[str], *, intermixed: bool = True) -> tuple[Namespace, list[str]]:
        """The texts by name, and the words left over. Whoever asks for help gets no complaint."""
        parse = self.parse_known_intermixed_args if intermixed else self.parse_known_args
        found, unknown = Namespace(), list[str]()
        try:
            unknown = parse(words, found)[1]
        except ArgumentError as error:
            if not found.help:
                name = error.argument_name
                raise self.complaint("no_value" if name in self._flags else "value", name) from None
        missing = [shown for name, shown in self._needed if getattr(found, name, None) is None]
        if missing and not found.help:
            raise self.complaint("required", ", ".join(missing))
        return found, unknown

    def fill(self, target: object, found: Namespace) -> None:
        for name, (_, read, value, _, nargs, _) in self._declared.items():
            if (text := getattr(found, name)) is not None:
                several = nargs not in (None, "?")
                # Some versions of argparse read `--output=--` as an empty list.
                value = list(map(read, text)) if several else read("--" if text == [] else text)
            setattr(target, name, value)
