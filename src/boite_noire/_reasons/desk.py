"""Where an explanation stands: the cells settled so far, and the ways that each ray has left."""

from functools import cached_property

from boite_noire._base.time_limit import check_time
from boite_noire._box.box import Box
from boite_noire._box.grid import Shot, Shots
from boite_noire._reasons.known import NOTHING, Known, every_cell, shared
from boite_noire._reasons.steps import Case, Step, Technique
from boite_noire._reasons.ways import WayFinder, balls_left, distinct

MOST_EFFORT = 130
"""A longer argument is no argument for a person."""
SHORT_EFFORT = 40
"""An argument within it goes before any longer one. Beyond it, a puzzle is a chore."""
FEW_BALLS_LEFT = 5
LISTING, HOPELESS_LISTING = 60_000, 1_500
"""Moves spent on one ray's ways. With more balls left, a search that is not short is endless."""


class Desk:
    def __init__(
        self,
        box: Box,
        shots: Shots,
        certain: Known,
        known: Known = NOTHING,
        most_effort: int | None = None,
    ) -> None:
        """`certain` only says which cells are worth an attempt. No argument rests on it."""
        self.box, self.certain, self.known = box, certain, known
        self.most, self.most_effort = box.counts[-1], most_effort or MOST_EFFORT
        self.shots = list(distinct(box, shots))
        """Those that may still have something to tell."""
        self._searches = {shot: WayFinder.of(box, shot, known, self.most) for shot in self.shots}
        self._narrowed = dict.fromkeys(self.shots, self.known)

    @cached_property
    def everywhere(self) -> int:
        return every_cell(self.box.grid)

    @property
    def wanted(self) -> Known:
        return self.certain.beyond(self.known)

    @property
    def listing_effort(self) -> int:
        return LISTING if self.left(self.known) <= FEW_BALLS_LEFT else HOPELESS_LISTING

    def left(self, known: Known) -> int:
        return balls_left(self.box, known)

    def search(self, shot: Shot) -> WayFinder:
        check_time()
        if self._narrowed[shot] != self.known:
            self._searches[shot] = self._searches[shot].given(self.known)
            self._narrowed[shot] = self.known
        return self._searches[shot]

    def ways(self, shot: Shot, most: int) -> list[Known] | None:
        return self.search(shot).ways(most, self.listing_effort)

    def in_common(self, ways: list[Known]) -> Known:
        """The new cells on which they agree. That all balls are placed is a step of its own."""
        return shared(map(self.filled, ways) if len(ways) > 1 else ways).beyond(self.known)

    def filled(self, way: Known) -> Known:
        """A way that takes every ball leaves the other cells empty."""
        return way if self.left(way) else Known(way.balls, self.everywhere ^ way.balls)

    def step(
        self,
        technique: Technique,
        found: Known,
        about: Shot | None = None,
        cases: tuple[Case, ...] = (),
        effort: int = 0,
    ) -> Step:
        shots = (about,) if about else ()
        return Step(self.box, technique, self.known, found, shots, cases, effort)
