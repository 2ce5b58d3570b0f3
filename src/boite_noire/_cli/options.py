"""The commands' arguments and help."""

import re
from argparse import SUPPRESS, Action, ArgumentParser, Namespace
from typing import NoReturn

from boite_noire._errors import bad_input
from boite_noire._text import LANGUAGES, Language, locale_language

PROGRAM = "boite-noire"
VALUES = {
    "board": "BOARD",
    "rules": "left-turn|classic",
    "size": "ROWSxCOLS",
    "balls": "N|LOW-HIGH",
    "strategy": "NAME",
    "seed": "N",
    "games": "N",
    "jobs": "N",
    "svg": "FILE",
    "depth": "N",
    "objective": "mean|worst",
    "time": "SECONDS",
    "effort": "N",
    "memory": "SIZE",
    "checkpoint": "FILE",
    "scheduler": "ADDRESS",
    "output": "FILE",
    "lang": "|".join(LANGUAGES),
}
DEFAULTS = {"strategy": "best"}
BOX = "rules", "size", "balls"
SEARCH = *BOX, "strategy", "seed"
OPTIONS = {
    "solve": ("board", *SEARCH, "counts"),
    "trace": ("rules", "size", "svg"),
    "analyze": (*SEARCH, "costs"),
    "bench": ("games", *SEARCH, "jobs"),
    "tree": ("depth", *SEARCH),
    "optimize": (
        *BOX,
        "objective",
        "time",
        "jobs",
        "memory",
        "effort",
        "no-proof",
        "compact",
        "checkpoint",
        "scheduler",
    ),
    "verify": BOX,
}


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise bad_input("usage", problem=message, command=self.prog)


class ShowVersion(Action):
    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(PROGRAM, version(PROGRAM))
        parser.exit()


def language_of(arguments: list[str]) -> Language:
    """Read ahead of the other options, since their help and errors depend on it."""
    asked = re.findall(r"(?:^|\0)--lang[=\0]([^\0]*)", "\0".join(arguments))
    return Language(asked[-1] if asked and asked[-1] in LANGUAGES else locale_language())


def add_options(parser: ArgumentParser, names: tuple[str, ...], say: Language) -> None:
    for name in names:
        if name in VALUES:
            parser.add_argument(
                f"--{name}",
                metavar=VALUES[name],
                default=DEFAULTS.get(name),
                help=say(f"option.{name}"),
            )
        else:
            parser.add_argument(f"--{name}", action="store_true", help=say(f"option.{name}"))
    parser.add_argument("-h", "--help", action="help", help=say("option.help"))


def parse(arguments: list[str], say: Language) -> Namespace:
    top = Parser(PROGRAM, description=say("command.about"), add_help=False, allow_abbrev=False)
    top.add_argument(
        "--version", action=ShowVersion, nargs=0, default=SUPPRESS, help=say("option.version")
    )
    add_options(top, ("lang",), say)
    commands = top.add_subparsers(title=say("command.title"), metavar="COMMAND")
    for name, options in OPTIONS.items():
        about, example = say(f"command.{name}"), say(f"example.{name}")
        parser = commands.add_parser(
            name, help=about, description=about, epilog=example, add_help=False, allow_abbrev=False
        )
        parser.set_defaults(command=name)
        if name == "trace":
            parser.add_argument("board", metavar="BOARD", help=say("option.board"))
            parser.add_argument(
                "ports", metavar="PORT", nargs="*", default=[], help=say("option.ports")
            )
        if name == "verify":
            parser.add_argument("file", metavar="FILE", help=say("option.file"))
        if name == "analyze":
            parser.add_argument("shots", metavar="SHOTS", help=say("option.shots"))
        add_options(parser, (*options, "output", "json", "lang"), say)

    # A command's own parser can take options between its arguments; the top one cannot.
    at = (
        2
        if arguments[:1] == ["--lang"]
        else 1
        if "".join(arguments[:1]).startswith("--lang=")
        else 0
    )
    command = commands.choices.get("".join(arguments[at : at + 1]))
    if command is None:
        top.parse_args(arguments)
        top.print_help()
        top.exit()
    parsed = command.parse_intermixed_args(arguments[:at] + arguments[at + 1 :])
    if parsed.lang not in (None, *LANGUAGES):
        raise bad_input("language", name=repr(parsed.lang), known=", ".join(LANGUAGES))
    return parsed
