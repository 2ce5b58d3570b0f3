"""A short lesson on each technique, which leads to its drill: puzzles that need it."""

from boite_noire._base.language import Message
from boite_noire._reasons.steps import Technique

DRILLS = [technique for technique in Technique if technique is not Technique.BOARDS_LEFT]


def lesson_on(technique: Technique) -> Message:
    return Message(f"lesson.{technique}")
