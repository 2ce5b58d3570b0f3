"""A step in words: a line that sets the scene, a point for each case, and what follows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from boite_noire._base.language import Message
from boite_noire._box.box import span_name
from boite_noire._box.grid import Board, Cell, Shot, cell_name
from boite_noire._box.tracer import Ray, follow
from boite_noire._reasons.any_number import holds_anyway, takes_last_balls, uses_number
from boite_noire._reasons.chain import Rest
from boite_noire._reasons.known import Known, cells_of, every_cell
from boite_noire._reasons.one_ray import at_entry
from boite_noire._reasons.phrases import choices, ending, in_stretches, listed, named, story
from boite_noire._reasons.steps import Case, Step, Technique, Ways, left_standing
from boite_noire._reasons.ways import evident_fates, forced_stretch

TOLD_IN_FULL = 4
"""With more cases, a way is named only by its new balls, and like failures are grouped."""


class Paragraph(NamedTuple):
    depth: int
    """0 for a paragraph, 1 for a point of a list, 2 for a point under that one."""
    message: Message


def paragraph(*sentences: Message | None, depth: int = 0) -> Paragraph:
    spaced = [part for sentence in sentences if sentence for part in (" ", sentence)]
    return Paragraph(depth, Message("list.text", text=spaced[1:]))


def as_text(lines: Sequence[Paragraph]) -> Message:
    starts = ("\n" + ("  " * (depth - 1) + "- ") * bool(depth) for depth, _ in lines)
    parts = [part for start, line in zip(starts, lines, strict=True) for part in (start, line[1])]
    return Message("list.text", text=parts[1:])


def title(step: Step) -> Message:
    return Message(f"technique.{step.technique}")


def lines_of(step: Step) -> list[Paragraph]:
    return list(Teller(step).lines())


def board_lines(boards: Sequence[Board], placed: Board) -> list[Paragraph]:
    return [
        Paragraph(1, Message("rest.board", balls=choices([sorted(board - placed)])))
        for board in boards
    ]


def closing(rest: Rest) -> list[Paragraph]:
    certain, placed, boards, settled = rest
    if len(boards) == 1:
        return [paragraph(Message("rest.whole"))]
    opening = Message("rest.twins" if settled else "rest.open" if certain.cells else "rest.nothing")
    others = [board - placed for board in boards]
    if others and all(len(balls) == 1 for balls in others):
        cells = named(frozenset().union(*others), "or")
        return [paragraph(opening, Message("rest.last_ball", cells=cells))]
    listing = Message("rest.boards", n=len(boards)) if boards else None
    return [paragraph(opening, listing), *board_lines(boards, placed)]


class Teller:
    def __init__(self, step: Step) -> None:
        self.step, self.box = step, step.box
        self.counted = uses_number(step)

    def cells(self, cells: int) -> list[Cell]:
        return cells_of(self.box.grid, cells)

    def left(self, known: Known) -> int:
        return self.box.counts[-1] - known.balls.bit_count()

    def ray(self, port: int, known: Known) -> Ray:
        return follow(self.box.grid, self.box.rules, frozenset(self.cells(known.balls)), port)

    def lines(self) -> Iterator[Paragraph]:
        step = self.step
        if step.technique is Technique.WAY_IN:
            yield paragraph(*self.way_in(step.about[0]), self.so())
        elif step.technique is Technique.BOARDS_LEFT:
            yield from self.boards_left()
        elif not step.cases:
            yield self.by_counting()
        elif step.technique is Technique.SUPPOSE:
            yield from self.supposing(step.cases[0])
        elif not step.about:
            yield from self.trying_cells(step.shots[0])
        elif len(step.cases) == 1 and step.cases[0].then is None:
            yield self.only_way(step.about[0], step.cases[0].known)
        else:
            yield from self.comparing(Ways(step.about[0], step.cases))

    def number(self) -> Message | None:
        if not self.counted:
            return None
        counts, left = self.box.counts, self.left(self.step.before)
        key = ("all" if left == counts[-1] else "some") + "_at_most" * (len(counts) > 1)
        return Message(f"left.{key}", balls=counts[-1], n=left)

    def so(self, key: str = "so") -> Message:
        step, facts = self.step, []
        if step.balls:
            facts.append(Message("settles.balls", cells=named(step.balls), n=len(step.balls)))
        if step.empty:
            pieces = in_stretches(step.empty)
            unknown = every_cell(self.box.grid) & ~step.before.plus(step.found).cells
            others = in_stretches(self.cells(unknown))
            if not others and len(pieces) > TOLD_IN_FULL:
                facts.append(Message("settles.all_empty"))
            elif len(others) + TOLD_IN_FULL < len(pieces):
                facts.append(Message("settles.empty_except", cells=listed(others)))
            else:
                facts.append(Message("settles.empty", cells=listed(pieces), n=len(step.empty)))
        return Message(f"argue.{key}", facts=listed(facts, "also"))

    def by_counting(self) -> Paragraph:
        step, counts = self.step, self.box.counts
        if step.technique is Technique.LAST_CELLS:
            key = "argue.last_cells" if len(counts) == 1 else "argue.last_cells_at_least"
            return paragraph(Message(key, balls=counts[0], n=len(step.balls)), self.so())
        key = "all_placed" if len(counts) == 1 else "most_placed"
        key = key if counts[-1] else "no_balls"
        return paragraph(Message(f"argue.{key}", n=counts[-1]), self.so())

    def way_in(self, shot: Shot) -> Iterator[Message]:
        (entry, outcome), box, found = shot, self.box, self.step.found

        def inside(port: int) -> str:
            (row, column), (down, right) = box.grid.start(port)
            return cell_name((row + down, column + right))

        if outcome is None or outcome == entry:
            yield Message("argue.not_absorbed", port=entry, cell=inside(entry))
            return
        if (by_entry := at_entry(box, shot)).cells & found.cells:
            yield Message("argue.got_in", port=entry, cell=inside(entry))
        if found.beyond(by_entry).cells:
            key = "argue.got_out_reversible" if box.rules.reversible else "argue.got_out"
            yield Message(key, port=entry, exit=outcome, cell=inside(outcome))

    def boards_left(self) -> Iterator[Paragraph]:
        step = self.step
        balls = span_name(self.box.counts)
        key = "argue.no_argument_few" if step.boards else "argue.no_argument"
        yield paragraph(Message(key, balls=balls, n=len(step.boards)))
        yield from board_lines(step.boards, frozenset(self.cells(step.before.balls)))
        yield paragraph(self.so("so" if step.boards else "on_all"))

    def story(self, shot: Shot, way: Known, known: Known) -> Message:
        events = story(self.ray(shot[0], way), self.cells(known.balls))
        return Message("argue.story", story=events)

    def heading(self, key: str, ways: Ways) -> Message:
        goal = ending("to", ways.shot)
        return Message(f"argue.{key}", port=ways.shot[0], goal=goal, n=len(ways.cases))

    def only_way(self, shot: Shot, way: Known) -> Paragraph:
        return paragraph(
            self.number(),
            self.heading("only_way" if self.counted else "only_way_known", Ways(shot)),
            self.story(shot, way, self.step.before),
            Message("argue.clear_path") if self.step.empty else None,
            self.so(),
        )

    def comparing(self, ways: Ways) -> Iterator[Paragraph]:
        step = self.step
        if len(ways.cases) > TOLD_IN_FULL and not any(case.then for case in ways.cases):
            needs = Message("argue.needs", balls=self.choices(ways.cases, step.before))
            yield paragraph(self.number(), self.heading("ways", ways), needs)
        else:
            yield paragraph(self.number(), self.heading("ways_list", ways))
            yield from self.points(ways, step.before, 1)
        standing, counted = left_standing(ways.cases), takes_last_balls(step)
        alone = len(standing) == 1 and step.technique is Technique.CROSS_CHECK
        clear = Message("argue.clear_remaining" if alone else "argue.clear_paths")
        needs_clear = any(map(self.left, standing)) if counted else step.empty
        yield paragraph(
            clear if needs_clear else None,
            Message("argue.last_balls", n=self.left(step.before)) if counted else None,
            self.so("so" if len(standing) == 1 else "either_way"),
        )

    def supposing(self, case: Case) -> Iterator[Paragraph]:
        assert case.then
        supposed = case.known.beyond(self.step.before)
        key = "argue.suppose_ball" if supposed.balls else "argue.suppose_empty"
        suppose = Message(key, cell=named(self.cells(supposed.cells)))
        yield paragraph(self.number(), suppose, self.heading("would_have", case.then))
        yield from self.points(case.then, case.known, 1)
        yield paragraph(Message("argue.absurd"), self.so())

    def trying_cells(self, shot: Shot) -> Iterator[Paragraph]:
        """A point for each supposition, except those of which there is only the same to say."""
        step = self.step
        did = Message("argue.follow", port=shot[0], did=ending("did", shot))
        in_turn = step.technique is Technique.WRONG_TURN and len(step.cases) > 1
        yield paragraph(self.number(), did, Message("argue.in_turn") if in_turn else None)
        stuck = defaultdict[bool, list[Cell]](list)
        for known, _ in step.cases:
            supposed = known.beyond(step.before.plus(step.found))
            kind, cells = "ball" if supposed.balls else "empty", self.cells(supposed.cells)
            if instead := self.instead(shot, known) or self.astray(shot, known, supposed):
                yield Paragraph(1, Message(f"try.{kind}", cells=named(cells), result=instead))
            else:
                stuck[bool(supposed.balls)] += cells
        for ball, cells in stuck.items():
            result = self.no_way("try", shot, self.left(step.before) - ball if self.counted else 0)
            key = "try.ball" if ball else "try.empty"
            yield Paragraph(1, Message(key, cells=named(cells, "or"), result=result))
        yield paragraph(self.so())

    def instead(self, shot: Shot, known: Known) -> Message | None:
        """What the ray would do, if that is plain."""
        box = self.box
        fates, counted = evident_fates(box, shot, known, box.grid.area), False
        if self.counted and (fates is None or (len(fates) > 1 and not self.left(known))):
            fates, counted = evident_fates(box, shot, known, box.counts[-1]), True
        if fates is None:
            return None
        would, *others = (ending("would", fate) for fate in fates)
        if others:
            would = Message("instead.more_balls", plain=would, others=listed(others, "or"))
        key = "instead.forwards" if fates[0][0] == shot[0] else "instead.backwards"
        result = Message(key, would=would, exit=shot[1])
        if counted:
            left = self.left(known)
            return Message("instead.few" if left else "instead.none", result=result, n=left)
        return result

    def astray(self, shot: Shot, known: Known, supposed: Known) -> Message | None:
        """Where a supposed ball would send the ray off, if it is sure to get that far."""
        length = forced_stretch(self.box, shot[0], known)[0]
        ball = set(self.cells(supposed.balls))
        for move in self.ray(shot[0], known).steps[:length]:
            if move.turns and ball.intersection(move.balls):
                rest = self.no_way("astray", shot, self.left(known) if self.counted else 0)
                return Message("try.turn", cell=cell_name(move.cell), rest=rest)
        return None

    def no_way(self, section: str, shot: Shot, left: int) -> Message:
        key = f"{section}.too_few" if left else f"{section}.no_way"
        return Message(key, port=shot[0], goal=ending("to", shot), n=left)

    def blocked(self, case: Case) -> Message:
        assert case.then
        shot = case.then.shot
        if instead := self.instead(shot, case.known):
            return Message("blocked.instead", blocked=self.no_way("blocked", shot, 0), how=instead)
        counted = self.counted and not holds_anyway(self.box, case)
        return self.no_way("blocked", shot, self.left(case.known) * counted)

    def choices(self, cases: Sequence[Case], known: Known) -> object:
        sets = [self.cells(way.balls & ~known.balls) for way, _ in cases]
        return choices(sets, failing=cases[0].then is not None)

    def points(self, ways: Ways, known: Known, depth: int) -> Iterator[Paragraph]:
        """The ways that block a ray come first, and those that are left as they are come last."""
        failing = [case for case in ways.cases if case.then and not case.then.cases]
        followed = [case for case in ways.cases if case.then and case.then.cases]
        standing = [case for case in ways.cases if case.then is None]
        if len(ways.cases) <= TOLD_IN_FULL and depth == 1:
            some_fail = not all(left_standing((case,)) for case in ways.cases)
            for case in (*failing, *followed, *standing):
                then, below = self.consequence(case, depth) if case.then else (None, [])
                stands = (some_fail or (followed and not then)) and left_standing((case,))
                possible = Message("argue.stands") if stands and not below else None
                told = self.story(ways.shot, case.known, known)
                yield paragraph(told, then, possible, depth=depth)
                yield from below
            return
        grouped = len(failing) > TOLD_IN_FULL
        if grouped:
            yield from self.failing_alike(failing, known, depth)
        for case in followed if grouped else (*failing, *followed):
            result, below = self.follow_up(case, depth)
            balls = self.choices([case], known)
            yield Paragraph(depth, Message("argue.if_it_uses", balls=balls, result=result))
            yield from below
        if len(standing) == 1 and depth == 1 and not followed:
            told = self.story(ways.shot, standing[0].known, known)
            yield paragraph(Message("argue.one_remains"), told, depth=depth)
        elif standing:
            yield Paragraph(depth, Message("argue.may_use", balls=self.choices(standing, known)))

    def failing_alike(self, failing: list[Case], known: Known, depth: int) -> Iterator[Paragraph]:
        groups = defaultdict[tuple[Shot, str], list[Case]](list)
        for case in failing:
            assert case.then
            counted = "too_few_each" if self.left(case.known) else "none_left"
            free = not self.counted or (self.left(case.known) and holds_anyway(self.box, case))
            groups[case.then.shot, "no_way" if free else counted].append(case)
        for (shot, key), cases in groups.items():
            clause = Message(f"blocked.{key}", port=shot[0], goal=ending("to", shot))
            clause = clause if len(cases) > 1 else self.blocked(cases[0])
            result, balls = Message("argue.stop", clause=clause), self.choices(cases, known)
            yield Paragraph(depth, Message("argue.if_it_uses", balls=balls, result=result))

    def consequence(self, case: Case, depth: int) -> tuple[Message, list[Paragraph]]:
        """As `follow_up`, in a sentence of its own."""
        result, below = self.follow_up(case, depth)
        key = "argue.then" if case.then and case.then.cases else "argue.but_then"
        return Message(key, result=result), below

    def follow_up(self, case: Case, depth: int) -> tuple[Message, list[Paragraph]]:
        """What becomes of the next ray: the end of a sentence, and any points that go under it."""
        ways = case.then
        assert ways
        if not ways.cases:
            return Message("argue.stop", clause=self.blocked(case)), []
        if len(ways.cases) > 1 and any(below.then for below in ways.cases):
            return self.heading("has_ways", ways), list(self.points(ways, case.known, depth + 1))
        new = any(way.balls != case.known.balls for way, _ in ways.cases)
        needs = Message(
            "argue.next_needs" if new else "argue.next_goes",
            port=ways.shot[0],
            goal=ending("to", ways.shot),
            balls=self.choices(ways.cases, case.known),
        )
        if ways.cases[0].then is None:
            return needs, []
        then, below = self.consequence(ways.cases[0], depth)
        return Message("argue.and_then", first=needs, then=then), below
