"""The commands' arguments and help."""

import re
from argparse import SUPPRESS, Action, ArgumentParser, Namespace
from typing import Any, NoReturn

from boite_noire._base.errors import bad_input
from boite_noire._base.language import LANGUAGES, Language, Message, locale_language

PROGRAM = "boite-noire"
VALUES = {
    "board": "BOARD",
    "resume": "FILE",
    "port": "N",
    "folder": "FOLDER",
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
    "solve": ("board", *SEARCH, "time", "counts"),
    "play": ("board", "resume", "unique", *SEARCH, "time"),
    "assist": (*SEARCH, "time"),
    "serve": ("port", "folder", "no-browser", "time"),
    "trace": ("rules", "size", "svg"),
    "analyze": (*SEARCH, "time", "costs"),
    "share": BOX,
    "bench": ("games", *SEARCH, "time", "jobs"),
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


COMPLAINTS = {
    "required": r"the following arguments are required: (?P<names>.*)",
    "unknown": r"unrecognized arguments: (?P<names>.*)",
    "value": r"argument (?P<names>\S+): expected one argument",
    "no_value": r"argument (?P<names>\S+): ignored explicit argument .*",
    "command": r"argument COMMAND: invalid choice: (?P<names>.*) \(choose from .*",
}
"""What argparse says, in English only, by its key in the catalogues."""


class Parser(ArgumentParser):
    def __init__(self, prog: str, say: Language, **more: Any) -> None:
        super().__init__(prog, add_help=False, allow_abbrev=False, **more)
        self._say = say
        self.values = self.add_argument_group(say("usage.arguments"))
        self.options = self.add_argument_group(say("usage.options"))

    def format_help(self) -> str:
        return super().format_help().replace("usage:", self._say("usage.title"), 1)

    def error(self, message: str) -> NoReturn:
        problem: object = message
        for key, pattern in COMPLAINTS.items():
            if match := re.fullmatch(pattern, message, re.DOTALL):
                problem = Message(f"usage.{key}", names=match["names"])
        raise bad_input("usage", problem=problem, command=self.prog)


class ShowVersion(Action):
    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(PROGRAM, version(PROGRAM))
        parser.exit()


def language_of(arguments: list[str]) -> Language:
    """Read ahead of the other options, since their help and errors depend on it."""
    asked = re.findall(r"(?:^|\0)--lang[=\0]([^\0]*)", "\0".join(arguments))
    return Language(asked[-1] if asked and asked[-1] in LANGUAGES else locale_language())


def add_options(parser: Parser, names: tuple[str, ...], say: Language, command: str = "") -> None:
    add = parser.options.add_argument
    for name in names:
        about = say(
            "option.thinking" if name == "time" and command != "optimize" else f"option.{name}"
        )
        if name in VALUES:
            add(f"--{name}", metavar=VALUES[name], default=DEFAULTS.get(name), help=about)
        else:
            add(f"--{name}", action="store_true", help=about)
    add("-h", "--help", action="help", help=say("option.help"))


def add_values(parser: Parser, command: str, say: Language) -> None:
    add = parser.values.add_argument
    if command in ("trace", "share"):
        add("board", metavar="BOARD", help=say("option.board"))
    if command == "trace":
        add("ports", metavar="PORT", nargs="*", default=[], help=say("option.ports"))
    if command == "verify":
        add("file", metavar="FILE", help=say("option.file"))
    if command == "analyze":
        add("shots", metavar="SHOTS", help=say("option.shots"))
    if command == "assist":
        add("shots", metavar="SHOTS", nargs="?", help=say("option.shots"))


def parse(arguments: list[str], say: Language) -> Namespace:
    top = Parser(PROGRAM, say, description=say("command.about"))
    top.options.add_argument(
        "--version", action=ShowVersion, nargs=0, default=SUPPRESS, help=say("option.version")
    )
    add_options(top, ("lang",), say)
    commands = top.add_subparsers(title=say("command.title"), metavar="COMMAND")
    for name, options in OPTIONS.items():
        about, example = say(f"command.{name}"), say(f"example.{name}")
        parser = commands.add_parser(name, say=say, help=about, description=about, epilog=example)
        parser.set_defaults(command=name)
        add_values(parser, name, say)
        output = () if name == "serve" else ("output",)
        add_options(parser, (*options, *output, "json", "lang"), say, name)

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
