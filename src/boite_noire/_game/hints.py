"""Hints that teach, in three steps: the boards left, a certain cell, the best ray."""

from typing import NamedTuple

from boite_noire._base.language import Message, count_of, rounded
from boite_noire._box.grid import Cell, Shots, cell_name, outcome_message
from boite_noire._box.puzzle import span_name
from boite_noire._game.coach import Coach
from boite_noire._game.state import Event, Game, Help, Mark

STEPS = Help.COUNT, Help.CELL, Help.RAY
CELLS_TRIED = 6
"""Of the certain cells, the one with the shortest proof among this many is told."""


class Hint(NamedTuple):
    kind: Help
    message: Message
    cell: Cell | None = None
    port: int | None = None
    shots: Shots = ()
    """Those that force the cell."""

    @property
    def numbered(self) -> Message:
        step = STEPS.index(self.kind) + 1
        return Message("hint.step", step=step, steps=len(STEPS), hint=self.message)


def next_step(game: Game) -> Help:
    """Each ray starts the steps again. After the last, more cells are told."""
    given = {event.kind for event in game.events if event.rays == len(game.shots)}
    return next((step for step in STEPS if step not in given), Help.CELL)


def give_hint(game: Game, step: Help | None = None) -> Hint:
    game.require_playing()
    hint = hint_for(game, step or next_step(game))
    game.note(event_of(hint, len(game.shots)))
    return hint


def event_of(hint: Hint, rays: int) -> Event:
    return Event(hint.kind, rays, frozenset([hint.cell] if hint.cell else []), hint.port)


def hint_for(game: Game, step: Help) -> Hint:
    """Changes nothing in the game."""
    if step is Help.CELL:
        return cell_hint(game)
    if step is Help.RAY:
        return ray_hint(game.coach, game.shots)
    count, exact = game.coach.count(game.shots)
    return Hint(step, Message("hint.count", boards=count_of(count, exact), n=count))


def cell_hint(game: Game) -> Hint:
    # Loaded here because most games never need the prover.
    from boite_noire._deduction.forcing import shortest_proof

    puzzle, marks = game.puzzle, game.marks
    certain = {puzzle.grid.cells[i]: b for i, b in game.coach.counted(game.shots).certain().items()}
    told = {cell for event in game.events if event.kind is Help.CELL for cell in event.cells}
    urgency = {
        # A wrong mark matters most, and then a ball.
        cell: (cell in told, cell not in marks, not ball)
        for cell, ball in certain.items()
        if marks.get(cell) is not (Mark.BALL if ball else Mark.EMPTY)
    }
    if not urgency:
        return Hint(Help.CELL, Message("hint.all_marked" if certain else "hint.no_cell"))
    first = min(urgency.values())
    cells = [cell for cell in urgency if urgency[cell] == first][:CELLS_TRIED]
    cell, shots = shortest_proof(puzzle, game.shots, {cell: certain[cell] for cell in cells})
    fact = Message("hint.ball" if certain[cell] else "hint.empty", cell=cell_name(cell))
    balls = span_name(puzzle.counts)
    key = "hint.forced" if shots else "hint.forced_by_count"
    return Hint(Help.CELL, Message(key, fact=fact, balls=balls, n=len(shots)), cell, shots=shots)


def ray_hint(coach: Coach, shots: Shots) -> Hint:
    port = coach.advice(shots)
    if port is None:
        return Hint(Help.RAY, Message("hint.settled"))
    return Hint(
        Help.RAY, Message("hint.fire", port=port, why=reason_for(coach, shots, port)), port=port
    )


def reason_for(coach: Coach, shots: Shots, port: int) -> Message:
    position = coach.counted(shots)
    chances, (count, exact) = position.chances(port), coach.count(shots)
    if len(chances) == 1:
        return Message("hint.rare")
    likeliest = max(chances, key=chances.__getitem__)
    left = sum(chances[outcome] * boards for outcome, boards in position.counts(port).items())
    percent = round(100 * chances[likeliest])
    return Message(
        "hint.ray" if position.has_exact_chances else "hint.ray_estimate",
        n=len(chances),
        outcome=outcome_message((port, likeliest)),
        percent=percent if percent < 100 else Message("word.over", amount=99),
        left=rounded(max(1, round(left)), 2),
        boards=count_of(count, exact),
    )
