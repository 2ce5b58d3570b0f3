"""Hints that teach, in three steps: the boards left, a step of reasoning, the best ray."""

from collections.abc import Sequence
from typing import NamedTuple

from boite_noire._base.language import Message, count_of
from boite_noire._box.grid import Board, Cell, Shots, cell_name
from boite_noire._deduction.candidates import Deduced
from boite_noire._game.coach import Coach
from boite_noire._game.state import Event, Game, Help, Mark
from boite_noire._game.why import Advice, outlook
from boite_noire._reasons.chain import desk_at, rest_of, unargued
from boite_noire._reasons.known import Known, bits_for, cells_of
from boite_noire._reasons.phrases import listed, named
from boite_noire._reasons.route import route
from boite_noire._reasons.sketch import Sketch
from boite_noire._reasons.steps import Step, Technique
from boite_noire._reasons.wording import Paragraph, as_text, closing, lines_of, paragraph

STEPS = Help.COUNT, Help.CELL, Help.RAY


class Hint(NamedTuple):
    kind: Help
    lines: list[Paragraph]
    steps: Sequence[Step] = ()
    """Those that it explains, or points to. Only routine ones come several at a time."""
    port: int | None = None
    mistake: Cell | None = None
    """A cell that the player has marked wrongly."""

    @property
    def message(self) -> Message:
        return as_text(self.lines)

    @property
    def cells(self) -> Board:
        return cells_in(self.steps)


def cells_in(steps: Sequence[Step]) -> Board:
    return frozenset().union(*(step.balls | step.empty for step in steps))


def told_in(game: Game, hint: Hint) -> Hint:
    """With its place among the three steps, except in a puzzle, which has only the reasoning."""
    if game.given:
        return hint
    first, *others = hint.lines
    place = STEPS.index(Help.CELL if hint.kind is Help.LOOK else hint.kind) + 1
    numbered = Message("hint.step", step=place, steps=len(STEPS), hint=first.message)
    return hint._replace(lines=[first._replace(message=numbered), *others])


class Standing(NamedTuple):
    """Of the cells that the shots prove, and so never of the hidden board itself."""

    right: Known
    wrong: Known
    told: Known

    @classmethod
    def of(cls, game: Game) -> "Standing":
        grid, certain = game.box.grid, Known.of(game.coach.counted(game.shots).certain())
        marks = Known.of({grid.place(cell): mark is Mark.BALL for cell, mark in game.marks.items()})
        wrong = certain.among(marks.cells).beyond(marks)
        return cls(
            certain.among(marks.cells).beyond(wrong),
            wrong,
            certain.among(bits_for(grid, game.told)),
        )


def next_step(game: Game) -> Help:
    """Each ray starts the steps again. After the last, the reasoning goes on."""
    given = [event.kind for event in game.events if event.rays == len(game.shots)]
    if game.given or given[-1:] == [Help.LOOK] or (game.marks and Standing.of(game).wrong.cells):
        return Help.CELL
    return next((step for step in STEPS if step not in given), Help.CELL)


def give_hint(game: Game, step: Help | None = None) -> Hint:
    game.require_playing()
    hint = hint_for(game, step or next_step(game))
    game.note(event_of(hint, len(game.shots)))
    return hint


def event_of(hint: Hint, rays: int) -> Event:
    return Event(hint.kind, rays, hint.cells, hint.port)


def hint_for(game: Game, step: Help) -> Hint:
    """Changes nothing in the game."""
    if step is Help.CELL:
        return reasoned_hint(game)
    if step is Help.RAY:
        return ray_hint(game.coach, game.shots)
    count, exact = game.coach.count(game.shots)
    return Hint(step, [paragraph(Message("hint.count", boards=count_of(count, exact), n=count))])


def reasoned_hint(game: Game) -> Hint:
    """The first step from the player's marks to a mistake among them, or else to the next ball.

    A step is pointed to before it is explained, so that the player may still find it.
    """
    position, (right, wrong, told) = game.coach.counted(game.shots), Standing.of(game)
    desk = desk_at(position, granted := right.plus(told.beyond(wrong)))
    if not (wrong.cells or (desk.wanted.cells and desk.left(granted))):
        return Hint(Help.CELL, nothing_new(position, granted, told.beyond(right)))
    hints = route(desk, wrong.cells) or [[unargued(position, desk)]]
    steps, mistake, before, after = hints[0], None, [], []
    if wrong.cells:
        shown = wrong.among(hints[-1][-1].found.cells)
        fact = (shown if shown.cells else wrong).one_by_one()[0]
        [mistake] = cells_of(game.box.grid, fact.cells)
        key = "coach.mistake_empty" if fact.balls else "coach.mistake_ball"
        said, is_near = Message(key, cell=cell_name(mistake)), mistake in cells_in(steps)
        before = [
            paragraph(said, Message("coach.mistake_near" if is_near else "coach.mistake_far"))
        ]
        after = [paragraph(said)] * is_near
    if any(e.kind is Help.LOOK and e.cells >= cells_in(steps) for e in game.events):
        return Hint(Help.CELL, explained(steps) + after, steps, mistake=mistake)
    return Hint(Help.LOOK, [*before, pointer_to(steps)], steps, mistake=mistake)


def pointer_to(steps: Sequence[Step]) -> Paragraph:
    """The technique and the rays, and nothing of what they prove."""
    first, shots = steps[0], tuple(dict.fromkeys(shot for step in steps for shot in step.shots))
    names = listed([t.named for t in dict.fromkeys(s.technique for s in steps)])
    if first.technique is Technique.BOARDS_LEFT:
        told, shots = Message("coach.look_everywhere", title=names), ()
    elif shots:
        ports = listed(sorted(port for port, _ in shots))
        told = Message("coach.look", title=names, ports=ports, n=len(shots))
    else:
        told = Message("coach.look_count", title=names)
    return paragraph(told, sketch=Sketch(first.box.grid, first.before, shots))


def explained(steps: Sequence[Step]) -> list[Paragraph]:
    lines = []
    for step in steps:
        first, *others = lines_of(step)
        titled = Message("coach.step", title=step.technique.named, lines=first.message)
        lines += [first._replace(message=titled), *others]
    return lines


def nothing_new(position: Deduced, granted: Known, unmarked: Known) -> list[Paragraph]:
    box, rest = position.box, rest_of(position)
    if unplaced := cells_of(box.grid, unmarked.balls):
        lines = [paragraph(Message("coach.unplaced", cells=named(unplaced), n=len(unplaced)))]
    elif granted.balls.bit_count() == box.counts[-1] or len(rest.boards) == 1:
        return [paragraph(Message("coach.all_placed"))]
    else:
        lines = [paragraph(Message("coach.nothing_new"))] if granted.cells else []
    return lines + (closing(rest) if len(rest.boards) > 1 or not lines else [])


def ray_hint(coach: Coach, shots: Shots) -> Hint:
    port = coach.advice(shots)
    if port is None:
        return Hint(Help.RAY, [paragraph(Message("hint.settled"))])
    fire = Message("hint.fire", port=port, why=reason_for(coach, shots, port))
    return Hint(Help.RAY, [paragraph(fire)], port=port)


def reason_for(coach: Coach, shots: Shots, port: int) -> Message:
    return outlook(coach.counted(shots), port)


def why_hint(coach: Coach, shots: Shots, other: int | None = None) -> Hint:
    """The best ray, beside the next best and the one that the player has in mind."""
    port = coach.advice(shots)
    if port is None:
        return ray_hint(coach, shots)
    first, *others = Advice.of(coach.counted(shots), coach.player, port).messages(other)
    fire = Message("hint.fire", port=port, why=first)
    return Hint(Help.RAY, [paragraph(fire), paragraph(*others)][: 1 + bool(others)], port=port)
