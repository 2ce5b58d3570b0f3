"""A box elsewhere is known only by what a person reports, and a person can slip.

A wrong answer often fits some other board, and the search then settles on that one. So a result
comes with rays that would expose a slip, and a conflict with the ways to mend it.
"""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from boite_noire._base.errors import InputError, UnfinishedError
from boite_noire._base.language import Message
from boite_noire._base.time_limit import TimeLimit, time_limit
from boite_noire._box.box import Box
from boite_noire._box.grid import Outcome, Shot, Shots, code_of, outcome_message
from boite_noire._box.rules import rule_set
from boite_noire._box.tracer import follow
from boite_noire._deduction.deduce import NEARBY
from boite_noire._formats.ports import side_of
from boite_noire._game.state import Game

RAYS_OFFERED = 2
RIVALS_TRIED = 500
"""For each shot."""
SECONDS = 2.0
"""For finding the rivals. On a box too large for that, the longest paths are offered."""


class Conflict(NamedTuple):
    culprits: Shots
    """Shots that cannot all hold."""
    boxes: list[Box]
    """Under these rules or numbers of balls, every shot would."""


def conflict_in(box: Box, shots: Shots) -> Conflict:
    """Of shots that no board fits."""
    # Loaded here because most games never need the prover.
    from boite_noire._deduction.contradiction import diagnose

    try:
        found = diagnose(box, shots, NEARBY)
    except InputError:
        # The prover is not installed.
        return Conflict(shots, [])
    boxes = [replace(box, rules=rule_set(name)) for name in found.other_rules]
    boxes += [replace(box, counts=range(count, count + 1)) for count in found.other_counts]
    return Conflict(found.culprits, boxes)


def rivals_of(
    game: Game, expected: dict[int, Outcome]
) -> tuple[list[tuple[set[int], float]], bool]:
    """The boards that fit every shot but one, and whether that is all of them.

    Each is given as the ports where it would not answer as expected, and the number of boards
    that it stands for.
    """
    from boite_noire._deduction.unlisted import candidates_for

    rivals: list[tuple[set[int], float]] = []
    whole = True
    with suppress(UnfinishedError), time_limit(TimeLimit(SECONDS)):
        for doubted in game.shots:
            rest = tuple(shot for shot in game.shots if shot != doubted)
            boards = candidates_for(game.box, rest, game.coach.seed)
            exits, _ = boards.sample()
            whole &= boards.is_listed and len(exits) <= RIVALS_TRIED
            rows = exits[:: -(-len(exits) // RIVALS_TRIED) or 1].tolist()
            for row in rows:
                if ports := {
                    port for port, end in expected.items() if row[port - 1] != code_of(end)
                }:
                    rivals.append((ports, boards.count / len(rows)))
        return rivals, whole
    return rivals, False


def confirming_shots(game: Game) -> list[Shot]:
    """Once the search is over: the new rays that would expose the most rivals, as they should end.

    There is none if no new ray could expose a single wrong answer. Where the rivals cannot all be
    found, a long ray is offered in their stead, but only until two have agreed.
    """
    box, fired, guess = game.box, dict(game.shots), game.coach.counted(game.shots).guess()
    # Even where paths can be reversed, an exit is worth a ray: it may have been misread.
    ports = [port for port in box.grid.ports if port not in fired]
    rays = {port: follow(box.grid, box.rules, guess, port) for port in ports}
    rivals, whole = rivals_of(game, {port: ray.outcome for port, ray in rays.items()})

    def worth(port: int) -> tuple[float, int]:
        return sum(boards for ports, boards in rivals if port in ports), len(rays[port].steps)

    shots: list[Shot] = []
    enough = whole or agreed(game, RAYS_OFFERED)
    while rays and len(shots) < RAYS_OFFERED and (rivals or not (enough or shots)):
        shots.append(rays.pop(port := max(rays, key=worth)).shot)
        rivals[:] = [rival for rival in rivals if port not in rival[0]]
    return shots


def agreed(game: Game, rays: int) -> bool:
    """Whether the search was over before so many of the last shots."""
    return len(game.shots) >= rays and game.coach.advice(game.shots[:-rays]) is None


def caution(game: Game, confirming: list[Shot]) -> list[Message]:
    """What to say with a result."""
    if not game.shots:
        return []
    if not confirming and agreed(game, RAYS_OFFERED):
        return [Message("slip.confirmed")]
    messages = [Message("slip.agreed" if agreed(game, 1) else "slip.rests")]
    messages.append(Message("slip.confirm" if confirming else "slip.no_ray"))
    for shot in confirming:
        side = side_of(shot[0], game.box.grid)
        messages.append(Message("slip.ray", port=shot[0], side=side, outcome=outcome_message(shot)))
    return messages
