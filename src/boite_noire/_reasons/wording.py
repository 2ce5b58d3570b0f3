"""A step in words and pictures: an opening, a point for each case, and what follows.

One walk over the argument gives both, so each paragraph has the picture of just what it says.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import count
from operator import or_
from string import ascii_lowercase
from typing import NamedTuple

from boite_noire._base.language import Message
from boite_noire._box.box import span_name
from boite_noire._box.grid import Cell, Shot, Shots
from boite_noire._box.tracer import Ray
from boite_noire._reasons.any_number import roundabout, takes_last_balls, uses_number
from boite_noire._reasons.chain import Rest
from boite_noire._reasons.failures import Failure, failure_of, squares_of
from boite_noire._reasons.known import Known, bits_for, cells_of, every_cell, shared
from boite_noire._reasons.one_ray import at_entry, at_exit
from boite_noire._reasons.phrases import choices, ending, in_stretches, listed, mishap, named, story
from boite_noire._reasons.sketch import Role, Sketch, either
from boite_noire._reasons.steps import Case, Step, Technique, Ways, blocked_in, left_standing
from boite_noire._reasons.ways import balls_left, forced_stretch, ray_among

NAMED_CELLS, NAMED_PIECES = 4, 2
"""More empty cells, in more stretches, are left to the picture."""
MOST_POINTS = 12
"""The lines of one ray that each get a point."""
RECALLED = 3
"""The lines that a conclusion draws again. More would hide the cells that it settles."""
MOST_PATHS = 48


class Paragraph(NamedTuple):
    depth: int
    """0 for a paragraph, 1 for a point of a list, 2 for a point under that one."""
    message: Message
    sketch: Sketch | None = None


def paragraph(
    *sentences: Message | None, depth: int = 0, sketch: Sketch | None = None
) -> Paragraph:
    spaced = [part for sentence in sentences if sentence for part in (" ", sentence)]
    return Paragraph(depth, Message("list.text", text=spaced[1:]), sketch)


def labels_of(lines: Sequence[Paragraph]) -> list[str]:
    """A letter ties a point to its picture. Numbers would pass for ports."""
    letters = (letter * times for times in count(1) for letter in ascii_lowercase)
    return [(f"{next(letters)})" if line.sketch else "-") if line.depth else "" for line in lines]


def as_text(lines: Sequence[Paragraph]) -> Message:
    parts: list[object] = []
    for line, label in zip(lines, labels_of(lines), strict=True):
        parts += ["\n", ("  " * (line.depth - 1) + f"{label} ") * bool(label), line.message]
    return Message("list.text", text=parts[1:])


def lines_of(step: Step) -> list[Paragraph]:
    """The last has the picture of what the step settles."""
    return list(Teller(step).lines())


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
    points = (Message("rest.board", balls=choices([sorted(balls)])) for balls in others)
    return [paragraph(opening, listing), *(Paragraph(1, point) for point in points)]


class Teller:
    def __init__(self, step: Step) -> None:
        self.step, self.box = step, step.box
        self.counted = uses_number(step)
        self.start = Sketch(step.box.grid, step.before)

    def cells(self, cells: int) -> list[Cell]:
        return cells_of(self.box.grid, cells)

    def bits(self, cells: Iterable[Cell]) -> int:
        return bits_for(self.box.grid, cells)

    def left(self, known: Known) -> int:
        return balls_left(self.box, known)

    def lines(self) -> Iterator[Paragraph]:
        step = self.step
        if step.technique is Technique.WAY_IN:
            yield self.concluding(*self.way_in(step.about), self.so())
        elif step.technique is Technique.BOARDS_LEFT:
            yield from self.boards_left()
        elif not step.cases:
            yield self.concluding(self.by_counting(), self.so())
        elif step.technique is Technique.SUPPOSE:
            yield from self.supposing(step.cases[0])
        elif not step.about:
            yield from self.trying_cells(step.shots[0])
        elif len(step.cases) == 1 and step.cases[0].then is None:
            yield from self.only_way(step.about[0], step.cases[0].known)
        else:
            yield from self.comparing(Ways(step.about[0], step.cases))

    def showing(self, sketch: Sketch, shot: Shot, ways: Sequence[Known]) -> Sketch:
        """With these ways of a ray. What they all need is supposed."""
        rays = [ray_among(self.box, way, shot[0]) for way in ways[:MOST_PATHS]]
        return sketch.drawing(Role.WAY, rays)._replace(
            shots=tuple(dict.fromkeys((*sketch.shots, shot))),
            supposed=shared(ways).beyond(sketch.known),
            maybe=reduce(or_, (way.balls for way in ways)),
        )

    def overview(self, sketch: Sketch, ways: Ways) -> Sketch:
        """All the ways of a ray at once, with nothing more supposed."""
        drawn = self.showing(sketch, ways.shot, [case.known for case in ways.cases])
        return drawn._replace(supposed=sketch.supposed)

    def by_line(self, shot: Shot, ways: Sequence[Known]) -> list[list[Known]]:
        """Ways that differ only in which ball causes a turn, or where along one line they end."""
        lines = defaultdict[object, list[Known]](list)
        for way in ways:
            turns = corners_of(ray_among(self.box, way, shot[0]))
            lines[way.balls.bit_count(), *turns].append(way)
        return list(lines.values())

    def concluding(self, *sentences: Message | None, recalls: bool = False) -> Paragraph:
        """With the picture of what is settled, and of the ways left, which it `recalls` if few."""
        step, rays = self.step, list[Ray]()

        def gather(ways: Ways) -> None:
            for known, then in ways.cases:
                if left_standing((Case(known, then),)):
                    rays.append(ray_among(self.box, known, ways.shot[0]))
                    if then:
                        gather(then)

        if step.about:
            gather(Ways(step.about[0], step.cases))
        if recalls and len({(ray.entry, *corners_of(ray)) for ray in rays}) > RECALLED:
            rays.clear()
        sketch = self.start.drawing(Role.WAY, rays[:MOST_PATHS])._replace(
            shots=() if step.technique is Technique.BOARDS_LEFT else step.shots,
            settled=step.found,
            maybe=reduce(or_, (way.balls for way in left_standing(step.cases)), 0),
        )
        return paragraph(*sentences, sketch=sketch)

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
            many = len(pieces) > NAMED_PIECES and len(step.empty) > NAMED_CELLS
            if many and step.before.plus(step.found).cells == every_cell(self.box.grid):
                facts.append(Message("settles.all_empty"))
            elif many and is_drawn(step):
                facts.append(Message("settles.drawn_empty", n=len(step.empty)))
            else:
                facts.append(Message("settles.empty", cells=listed(pieces), n=len(step.empty)))
        return Message(f"argue.{key}", facts=listed(facts, "also"))

    def by_counting(self) -> Message:
        step, counts = self.step, self.box.counts
        if step.technique is Technique.LAST_CELLS:
            key = "argue.last_cells" if len(counts) == 1 else "argue.last_cells_at_least"
            return Message(key, balls=counts[0], n=len(step.balls))
        key = "all_placed" if len(counts) == 1 else "most_placed"
        return Message(f"argue.{key if counts[-1] else 'no_balls'}", n=counts[-1])

    def way_in(self, shots: Shots) -> Iterator[Message]:
        box, found = self.box, self.step.found

        def told(key: str, ports: list[int]) -> list[Message]:
            return [Message(key, ports=listed(sorted(ports)), n=len(ports))] if ports else []

        through = {shot: at_entry(box, shot) for shot in shots if shot[1] not in (None, shot[0])}
        entries = [entry for (entry, _), clear in through.items() if clear.cells & found.cells]
        exits = [
            end
            for (entry, end), clear in through.items()
            if end and at_exit(box, (entry, end)).beyond(clear).cells & found.cells
        ]
        yield from told("argue.got_in", entries)
        yield from told("argue.got_out" + "_reversible" * box.rules.reversible, exits)
        yield from told("argue.not_absorbed", [shot[0] for shot in shots if shot not in through])

    def boards_left(self) -> Iterator[Paragraph]:
        step = self.step
        key = "argue.no_argument_few" if step.boards else "argue.no_argument"
        yield paragraph(Message(key, balls=span_name(self.box.counts), n=len(step.boards)))
        for board in step.boards:
            new = Known(self.bits(board)).beyond(step.before)
            told = Message("rest.board", balls=choices([self.cells(new.balls)]))
            yield Paragraph(1, told, self.start._replace(supposed=new))
        yield self.concluding(self.so("so" if step.boards else "on_all"))

    def heading(self, key: str, ways: Ways, **values: object) -> Message:
        goal = ending("to", ways.shot)
        return Message(f"argue.{key}", port=ways.shot[0], goal=goal, n=len(ways.cases), **values)

    def only_way(self, shot: Shot, way: Known) -> Iterator[Paragraph]:
        before, number = self.step.before, self.number()
        if self.counted and (other := roundabout(self.box, shot, before)):
            new = other.beyond(before).balls
            told = self.heading("roundabout", Ways(shot), balls=new.bit_count())
            sketch = self.showing(self.start, shot, [other])._replace(supposed=Known(new))
            yield paragraph(number)
            yield Paragraph(1, told, sketch)
            number = None
        events = story(ray_among(self.box, way, shot[0]), self.cells(before.balls))
        yield self.concluding(
            number,
            self.heading("only_way" if self.counted else "only_way_known", Ways(shot)),
            Message("argue.story", story=events),
            Message("argue.clear_path") if self.step.empty else None,
            self.so(),
        )

    def comparing(self, ways: Ways) -> Iterator[Paragraph]:
        step, standing = self.step, left_standing(ways.cases)
        overview = self.overview(self.start, ways)
        if self.is_one_point(ways):
            needs = Message("argue.needs", balls=self.choices(standing, step.before))
            yield paragraph(self.number(), self.heading("ways", ways), needs, sketch=overview)
        else:
            yield paragraph(self.number(), self.heading("ways_list", ways), sketch=overview)
            yield from self.points(ways, self.start, 1)
        counted = takes_last_balls(step)
        clear = Message("argue.clear_remaining" if len(standing) == 1 else "argue.clear_paths")
        needs_clear = any(map(self.left, standing)) if counted else step.empty
        yield self.concluding(
            Message("argue.one_remains") if len(standing) == 1 else None,
            clear if needs_clear else None,
            Message("argue.last_balls", n=self.left(step.before)) if counted else None,
            self.so("so" if len(standing) == 1 else "either_way"),
            recalls=not self.is_one_point(ways),
        )

    def is_one_point(self, ways: Ways) -> bool:
        """Whether the ways all stand, and are few enough for one picture or too many for a list."""
        lines = len(self.by_line(ways.shot, [case.known for case in ways.cases]))
        return not any(case.then for case in ways.cases) and not 1 < lines <= MOST_POINTS

    def supposing(self, case: Case) -> Iterator[Paragraph]:
        assert case.then
        supposed = case.known.beyond(self.step.before)
        sketch = self.start._replace(supposed=supposed, tried=supposed.cells)
        key = "argue.suppose_ball" if supposed.balls else "argue.suppose_empty"
        suppose = Message(key, cell=named(self.cells(supposed.cells)))
        heading = self.heading("would_have", case.then)
        yield paragraph(self.number(), suppose, heading, sketch=self.overview(sketch, case.then))
        yield from self.points(case.then, sketch, 1)
        yield self.concluding(Message("argue.absurd"), self.so())

    def trying_cells(self, shot: Shot) -> Iterator[Paragraph]:
        step = self.step
        follow = Message("argue.follow", port=shot[0])
        in_turn = step.technique is Technique.WRONG_TURN and len(step.cases) > 1
        yield paragraph(self.number(), follow, Message("argue.in_turn") if in_turn else None)
        for known, _ in step.cases:
            supposed = known.beyond(step.before.plus(step.found))
            sketch = Sketch(self.box.grid, known.beyond(supposed), (), supposed, supposed.cells)
            result, sketch = self.failing(shot, sketch)
            key = "try.ball" if supposed.balls else "try.empty"
            tried = Message(key, cell=named(self.cells(supposed.cells)), result=result)
            yield Paragraph(1, tried, sketch)
        yield self.concluding(self.so())

    def failing(self, shot: Shot, sketch: Sketch) -> tuple[Message, Sketch]:
        """What a ray with no way does instead, and why no further ball would help."""
        known = sketch.known.plus(sketch.supposed)
        failure = failure_of(self.box, shot, known)
        told = Message(
            "fails.forwards" if failure.plain.entry == shot[0] else "fails.backwards",
            port=shot[0],
            exit=shot[1],
            goal=ending("to", shot),
            story=mishap(failure.plain, self.cells(sketch.supposed.balls)),
        )
        drawn = sketch.drawing(Role.FAILING, [failure.plain])
        drawn = drawn.drawing(Role.DETOUR, failure.detours or ())
        shots = tuple(dict.fromkeys((*sketch.shots, shot)))
        causes = self.bits(ball for ray in failure.detours or () for ball in ray.acting_balls)
        told = paragraph(told, *self.no_remedy(shot, known, failure)).message
        return told, drawn._replace(shots=shots, maybe=causes)

    def no_remedy(self, shot: Shot, known: Known, failure: Failure) -> Iterator[Message]:
        (plain, detours, counted), left = failure, self.left(known)
        if not forced_stretch(self.box, plain.entry, known)[1]:
            return
        if counted and not left:
            yield Message("fails.none_left")
            return
        path = self.bits(visit.cell for visit in plain.steps[1:])
        if is_clear := shot[1] is None and path and not path & ~known.empty:
            yield Message("fails.clear")
        goal = shot if plain.entry == shot[0] else (plain.entry, shot[0])
        if detours != () or not is_clear:
            kind = "anywhere" if detours is None else "aside" if detours else "nothing"
            yield Message(f"fails.{kind}" + "_few" * counted, mend=ending("mend", goal), n=left)

    def choices(self, ways: Sequence[Known], known: Known) -> object:
        return choices([self.cells(way.balls & ~known.balls) for way in ways])

    def points(self, ways: Ways, sketch: Sketch, depth: int) -> Iterator[Paragraph]:
        """The ways that block a ray come first, and those that are left as they are come last."""
        shot, known = ways.shot, sketch.known.plus(sketch.supposed)
        for group in sorted(self.alike(ways), key=lambda group: bool(group[0][1].cases)):
            balls, tellings = self.choices([way for way, _ in group], known), []
            for way, then in group:
                result, drawn, below = self.follow_up(
                    then, self.showing(sketch, shot, [way]), depth
                )
                told = self.heading("if_it_uses", ways, balls=balls, then=result)
                tellings.append([Paragraph(depth, told, drawn), *below])
            for same in zip(*tellings, strict=True):
                yield same[0]._replace(sketch=either([line.sketch for line in same if line.sketch]))
        standing = [way for way, then in ways.cases if then is None]
        lines = self.by_line(shot, standing)
        for line in lines if len(lines) <= MOST_POINTS else [standing]:
            told = self.heading("may_use", ways, balls=self.choices(line, known))
            drawn = self.showing(sketch, shot, line)
            watched = 0 if takes_last_balls(self.step) else self.step.found.cells
            yield Paragraph(depth, told, drawn._replace(watched=watched))

    def alike(self, ways: Ways) -> list[list[tuple[Known, Ways]]]:
        """The ways that are followed up, together where one path has the same sequel."""

        def sequel(known: Known, then: Ways) -> object:
            return then.shot, tuple(
                (
                    way.balls ^ known.balls,
                    ray_among(self.box, way, then.shot[0]),
                    on and sequel(way, on),
                )
                for way, on in then.cases
            )

        groups = defaultdict[object, list[tuple[Known, Ways]]](list)
        for way, then in ways.cases:
            if then:
                path = squares_of(ray_among(self.box, way, ways.shot[0]))
                fails = any(blocked_in((Case(way, then),)))
                key = way if fails else (path, way.balls.bit_count(), sequel(way, then))
                groups[key].append((way, then))
        return list(groups.values())

    def follow_up(
        self, ways: Ways, sketch: Sketch, depth: int
    ) -> tuple[Message, Sketch, list[Paragraph]]:
        """What becomes of the next ray: the end of a sentence, its picture, and points under it."""
        if not ways.cases:
            return *self.failing(ways.shot, sketch), []
        if len(ways.cases) > 1 and not self.is_one_point(ways):
            below = list(self.points(ways, sketch, depth + 1))
            return self.heading("has_ways", ways), self.overview(sketch, ways), below
        known, all_ways = sketch.known.plus(sketch.supposed), [way for way, _ in ways.cases]
        key = "next_needs" if any(way.balls != known.balls for way in all_ways) else "next_goes"
        needs = self.heading(key, ways, balls=self.choices(all_ways, known))
        drawn = self.showing(sketch, ways.shot, all_ways)
        if (then := ways.cases[0].then) is None:
            return needs, drawn, []
        result, drawn, below = self.follow_up(then, drawn, depth)
        key = "argue.then" if then.cases else "argue.but_then"
        return Message(key, first=needs, result=result), drawn, below


def corners_of(ray: Ray) -> list[Cell]:
    return [visit.cell for visit in ray.turns]


def is_drawn(step: Step) -> bool:
    """Counting, and one ray's way in, are plain from their words."""
    return bool(step.cases) or len(step.about) > 1
