"""From shots to the boards that fit, or to the reason why none does."""

from collections.abc import Sequence
from itertools import groupby
from typing import TypeVar

from boite_noire._base.errors import ContradictionError, InputError, message_of
from boite_noire._base.language import Message
from boite_noire._box.box import Box, span_name
from boite_noire._box.grid import Shot, shot_message
from boite_noire._deduction.candidates import Candidates, Deduced

C = TypeVar("C", bound=Candidates)

NEARBY, FAR = 1, 64
"""How far from its own the numbers of balls go that are tried on a contradiction."""


def deduce(box: Box, shots: Sequence[Shot], seed: int, *, brief: bool = False) -> Deduced:
    """The boards that fit these shots. Raises ContradictionError if there is none."""
    # Loaded here so that tracing does not wait for NumPy.
    from boite_noire._deduction.unlisted import candidates_for

    return possible(candidates_for(box, tuple(shots), seed), brief=brief)


def possible(candidates: C, *, brief: bool = False) -> C:
    """A `brief` diagnosis, for someone who waits at a prompt, tries only nearby ball counts."""
    if not candidates.count:
        raise contradiction(candidates.box, candidates.shots, brief)
    return candidates


def contradiction(box: Box, shots: Sequence[Shot], brief: bool) -> ContradictionError:
    from boite_noire._deduction.contradiction import diagnose

    try:
        diagnosis = diagnose(box, shots, NEARBY if brief else FAR)
    except InputError as error:
        # The prover is missing, but that no board fits is known without it.
        facts = {"box": box.description, "cause": message_of(error)}
        return ContradictionError(Message("contradiction.unexplained", **facts), tuple(shots))
    hints = [Message("contradiction.rules", rules=name) for name in diagnosis.other_rules]
    if counts := diagnosis.other_counts:
        runs = (list(run) for _, run in groupby(counts, lambda n: n - counts.index(n)))
        spans = ", ".join(span_name(range(run[0], run[-1] + 1)) for run in runs)
        hints.append(Message("contradiction.balls", balls=spans, n=counts[-1]))
    culprits = [
        Message("contradiction.shot", number=shots.index(shot) + 1, shot=shot_message(shot))
        for shot in diagnosis.culprits
    ]
    kind = "smallest" if diagnosis.smallest else "some"
    message = Message(
        "contradiction.whole",
        box=box.description,
        blame=Message(f"contradiction.{kind}", n=len(culprits)),
        culprits=culprits,
        hints=hints,
    )
    return ContradictionError(message, diagnosis.culprits)
