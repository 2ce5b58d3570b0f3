"""Hints that teach, in three steps: the boards left, a step of reasoning, the best ray."""

from typing import NamedTuple

from boite_noire._base.language import Message, count_of
from boite_noire._box.grid import Cell, Shots, cell_name
from boite_noire._game.coach import Coach
from boite_noire._game.state import Event, Game, Help, Mark
from boite_noire._game.why import Advice, outlook
from boite_noire._reasons.chain import rest_of, steps_of
from boite_noire._reasons.known import Known, cells_of
from boite_noire._reasons.phrases import named
from boite_noire._reasons.steps import Level, Step, Technique
from boite_noire._reasons.wording import Paragraph, as_text, closing, lines_of, paragraph, title

STEPS = Help.COUNT, Help.CELL, Help.RAY


class Hint(NamedTuple):
    kind: Help
    lines: list[Paragraph]
    step: Step | None = None
    port: int | None = None
    mistake: Cell | None = None
    """A cell that the player has marked wrongly."""

    @property
    def message(self) -> Message:
        return as_text(self.lines)


def told_in(game: Game, hint: Hint) -> Message:
    """With its place among the three steps, except in a puzzle, which has only the reasoning."""
    if game.given:
        return hint.message
    return Message(
        "hint.step", step=STEPS.index(hint.kind) + 1, steps=len(STEPS), hint=hint.message
    )


class Standing(NamedTuple):
    """Of the cells that the shots prove, and so never of the hidden board itself."""

    right: Known
    wrong: Known
    told: Known

    @classmethod
    def of(cls, game: Game) -> "Standing":
        grid, certain = game.box.grid, Known.of(game.coach.counted(game.shots).certain())
        marks = Known.of({grid.place(cell): mark is Mark.BALL for cell, mark in game.marks.items()})
        told = {cell for event in game.events if event.kind is Help.CELL for cell in event.cells}
        wrong = certain.among(marks.cells).beyond(marks)
        return cls(
            certain.among(marks.cells).beyond(wrong),
            wrong,
            certain.among(sum(1 << grid.place(cell) for cell in told)),
        )


def next_step(game: Game) -> Help:
    """Each ray starts the steps again. After the last, the reasoning goes on."""
    given = {event.kind for event in game.events if event.rays == len(game.shots)}
    if game.given or (game.marks and Standing.of(game).wrong.cells):
        return Help.CELL
    return next((step for step in STEPS if step not in given), Help.CELL)


def give_hint(game: Game, step: Help | None = None) -> Hint:
    game.require_playing()
    hint = hint_for(game, step or next_step(game))
    game.note(event_of(hint, len(game.shots)))
    return hint


def event_of(hint: Hint, rays: int) -> Event:
    cells = hint.step.balls | hint.step.empty if hint.step else frozenset()
    return Event(hint.kind, rays, cells, hint.port)


def hint_for(game: Game, step: Help) -> Hint:
    """Changes nothing in the game."""
    if step is Help.CELL:
        return reasoned_hint(game)
    if step is Help.RAY:
        return ray_hint(game.coach, game.shots)
    count, exact = game.coach.count(game.shots)
    return Hint(step, [paragraph(Message("hint.count", boards=count_of(count, exact), n=count))])


def reasoned_hint(game: Game) -> Hint:
    """It starts from what the player has, so one hint costs one step however late in the game."""
    position, (right, wrong, told) = game.coach.counted(game.shots), Standing.of(game)
    granted = right.plus(told.beyond(wrong))
    if wrong.cells:
        return mistake_hint(game, granted, right, wrong)
    if step := next(steps_of(position, granted), None):
        return Hint(Help.CELL, told_step(step, right), step)
    lines = [paragraph(Message("coach.nothing_new"))] if granted.cells else []
    if unplaced := cells_of(game.box.grid, told.beyond(right).balls):
        lines.append(paragraph(Message("coach.unplaced", cells=named(unplaced), n=len(unplaced))))
    rest = rest_of(position)
    return Hint(Help.CELL, lines + (closing(rest) if rest.boards or not lines else []))


def told_step(step: Step, marked: Known, *before: Message) -> list[Paragraph]:
    first, *others = lines_of(step)
    titled = Message("coach.step", title=title(step), lines=first.message)
    unmarked = step.technique is not Technique.WAY_IN and step.before.beyond(marked).cells
    return [
        *([paragraph(*before)] if before else []),
        Paragraph(0, titled),
        *others,
        *([paragraph(Message("coach.builds_on"))] if unmarked else []),
    ]


def mistake_hint(game: Game, granted: Known, right: Known, wrong: Known) -> Hint:
    """The step that shows it, unless hard steps lie between: then the first on the way there."""
    steps = []
    for step in steps_of(game.coach.counted(game.shots), granted, wrong.cells):
        steps.append(step)
        if step.found.cells & wrong.cells or step.technique.level is Level.HARD:
            break
    shown = wrong.among(steps[-1].found.cells)
    fact = (shown if shown.cells else wrong).one_by_one()[0]
    [cell] = cells_of(game.box.grid, fact.cells)
    key = "coach.mistake_empty" if fact.balls else "coach.mistake_ball"
    said = [Message(key, cell=cell_name(cell)), *[Message("coach.mistake_far")] * (not shown.cells)]
    step = steps[-1] if shown.cells else steps[0]
    return Hint(Help.CELL, told_step(step, right, *said), step, mistake=cell)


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
    first, *others = Advice.of(coach.counted(shots), coach.strategy, port).messages(other)
    fire = Message("hint.fire", port=port, why=first)
    return Hint(Help.RAY, [paragraph(fire), paragraph(*others)][: 1 + bool(others)], port=port)
