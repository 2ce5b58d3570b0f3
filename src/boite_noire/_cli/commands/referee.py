"""The command that plays other people's programs."""

import secrets
from contextlib import suppress

from boite_noire._base.errors import CheckError, InputError, bad_input
from boite_noire._base.language import Message
from boite_noire._bench.random_games import dealt
from boite_noire._box.box import span_name
from boite_noire._box.grid import Board
from boite_noire._cli.command import JUDGING_TIME, BoxCommand
from boite_noire._cli.console import Console
from boite_noire._cli.options import arguments, flag, option
from boite_noire._cli.values import seconds, whole_number
from boite_noire._judge.boxes import BoxTest
from boite_noire._judge.ladder import RUNGS, ladder_for
from boite_noire._judge.processes import hide_seed, leaving_no_process
from boite_noire._judge.program import Guest, words_of
from boite_noire._judge.solvers import play_solver
from boite_noire._judge.trials import chosen_boards
from boite_noire._views.referee import BoxResults, Match, Ranking

TIMEOUT = 10.0
MOST_GAMES = 10_000
SEEDS = 10**15
"""Too many for a program to try them all, and still exact as a number in JSON."""


def timeout_in(text: str) -> float:
    with suppress(InputError):
        if value := seconds(text):
            return value
    raise bad_input("timeout", value=repr(text))


class Referee(BoxCommand):
    WRITES = (*BoxCommand.WRITES, ".csv")
    commands = arguments("COMMAND", str, "+")
    box = flag()
    games = option("N", whole_number("--games", 1, MOST_GAMES), 100, about="referee-games")
    timeout = option("SECONDS", timeout_in, TIMEOUT)
    seed = option("N", whole_number("--seed"), None)
    time = JUDGING_TIME

    def run(self, console: Console) -> None:
        box = self.asked.box()
        seed = secrets.randbelow(SEEDS) if self.seed is None else self.seed
        hide_seed()
        match = Match(box, seed, self.games, self._options(), console.say)
        boards = [dealt(box, seed, number)[0] for number in range(self.games)]
        programs = [Guest(command, self.timeout) for command in self.commands]
        kept = [word for command in self.commands for word in words_of(command)]
        if self.box:
            results = self._test(console, match, programs, boards)
            console.deliver(results, *kept)
            if wrong := sum(each.difference is not None for each in results.boxes):
                raise CheckError(Message("referee.differences", n=wrong, total=len(programs)))
        else:
            console.deliver(self._rank(console, match, programs, boards), *kept)

    def _options(self) -> list[str]:
        given = {
            "--rules": self.rules and self.rules.name,
            "--size": self.size and str(self.size),
            "--balls": self.balls and span_name(self.balls),
            "--timeout": self.timeout != TIMEOUT and f"{self.timeout:f}".rstrip("0").rstrip("."),
        }
        words = [word for name, value in given.items() if value for word in (name, str(value))]
        return ["--box"] * self.box + words

    def _test(
        self, console: Console, match: Match, programs: list[Guest], boards: list[Board]
    ) -> BoxResults:
        boards, boxes = chosen_boards(match.box) + boards, []
        total = len(programs) * len(boards)
        with console.progress("note.boards", total) as progress, leaving_no_process():
            for program in programs:
                boxes.append(test := BoxTest(program, match.box, progress.advance).run(boards))
                progress.advance(len(boards) - test.boards)
        return BoxResults(match, boxes)

    def _rank(
        self, console: Console, match: Match, programs: list[Guest], boards: list[Board]
    ) -> Ranking:
        box, notes = match.box, list[Message]()
        total = (len(programs) + len(RUNGS)) * len(boards)
        with console.progress("referee.unit", total) as progress:
            with leaving_no_process():
                entrants = [
                    play_solver(program, box, boards, self.time, progress.advance)
                    for program in programs
                ]
            ladder = ladder_for(box, match.seed, len(boards), self.time, notes, progress.advance)
        return Ranking(match, sorted(entrants, key=lambda entrant: entrant.merit), ladder, notes)
