"""From a command line to the command that it names."""

from argparse import PARSER, ArgumentParser
from importlib import import_module

from boite_noire._base.language import LANGUAGES, Language, locale_language
from boite_noire._cli.command import Command
from boite_noire._cli.options import Parser, arguments, flag, option

PROGRAM = "boite-noire"
COMMANDS = {
    "solve": "commands.one_game",
    "play": "commands.play",
    "assist": "dialogue.assist",
    "serve": "commands.serve",
    "puzzles": "commands.puzzles",
    "trace": "commands.one_game",
    "analyze": "commands.one_game",
    "share": "commands.one_game",
    "bench": "commands.many_games",
    "tree": "commands.many_games",
    "optimize": "commands.optimize",
    "verify": "commands.verify",
    "check": "commands.check",
    "referee": "commands.referee",
}
"""The module that holds the class of the same name. Only the one that is run is loaded."""


class Program:
    version = flag()
    lang = option("|".join(LANGUAGES), str, None)
    words = arguments("COMMAND", str, PARSER)


def language_of(words: list[str]) -> Language:
    """Read ahead of the other options, since their help and errors depend on it."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--lang", nargs="?")
    code = parser.parse_known_args(words)[0].lang
    return Language(code if code in LANGUAGES else locale_language())


def command_of(words: list[str], say: Language) -> Command | str:
    """The command with its options, or else the help or the version that was asked for."""
    top = Parser(Program, PROGRAM, say, description=say("command.about"))
    program, unknown = top.read(words, intermixed=False)
    if program.version:
        from importlib.metadata import version

        return f"{PROGRAM} {version(PROGRAM)}\n"
    if unknown and not (program.help or program.words):
        raise top.complaint("unknown", " ".join(unknown))
    if program.help or not program.words:
        return overview(top, say)
    name, *rest = program.words
    if name not in COMMANDS:
        raise top.complaint("command", repr(name))
    command: Command = getattr(import_module(f"{__package__}.{COMMANDS[name]}"), name.title())()
    texts = {"description": say(f"command.{name}"), "epilog": say(f"example.{name}")}
    parser = Parser(type(command), f"{PROGRAM} {name}", say, **texts)
    found, more = parser.read(rest if program.lang is None else [f"--lang={program.lang}", *rest])
    if found.help:
        return parser.format_help()
    if unknown or more:
        raise (top if unknown else parser).complaint("unknown", " ".join(unknown + more))
    parser.fill(command, found)
    return command


def overview(top: Parser, say: Language) -> str:
    title = say("command.title")
    listed = top.add_subparsers(title=title, metavar="COMMAND", parser_class=ArgumentParser)
    for name in COMMANDS:
        listed.add_parser(name, help=say(f"command.{name}"))
    return top.format_help()
