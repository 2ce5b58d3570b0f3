"""A puzzle's name, time and feat, and the player's record, as the page needs them."""

from datetime import date

from boite_noire._base.language import Language
from boite_noire._box.box import Box
from boite_noire._game.feats import Feat, clock, puzzle_name
from boite_noire._game.state import Ending, Game
from boite_noire._reasons.steps import Level
from boite_noire._web.notes import Notes
from boite_noire._web.puzzles import daily_name
from boite_noire._web.record import Attempt, PlayerRecord, box_name
from boite_noire._web.requests import Scene
from boite_noire._web.store import Store

DAYS_SHOWN = 7
MISSED_SHOWN = 5


def title_of(level: Level | None, day: date | None, say: Language) -> str:
    # A browser would break a line within the date.
    name = say(puzzle_name(level, day)).replace("-", "\N{NON-BREAKING HYPHEN}")
    return name[0].upper() + name[1:]


def puzzle_scene(game: Game, notes: Notes, say: Language) -> Scene:
    level, technique, day = choice = notes.choice
    following = choice._replace(level=None).following(level)
    feat = Feat.of(game, level, notes.seconds, day)
    solved = game.ending is Ending.WON and notes.seconds
    return {
        "title": title_of(level, day, say),
        "graded": notes.graded,
        "technique": technique,
        "seconds": notes.seconds if notes.times(game) else None,
        "following": {key: value for key, value in following._asdict().items() if value},
        "feat": {"summary": say(feat.summary), "line": say(feat.line)} if solved else None,
        "place": f"daily/{day}/{box_name(game.box)}" if day else "puzzles",
    }


def level_scene(record: PlayerRecord, level: Level, say: Language) -> Scene:
    tally = record.at(level)
    return tally._asdict() | {
        "level": level,
        "name": say(level.named).capitalize(),
        "best": tally.best and {"game": tally.best.game, "time": clock(tally.best.seconds)},
    }


def attempt_scene(attempt: Attempt) -> Scene:
    state = "unaided" if attempt.unaided else "helped" if attempt.solved else "given_up"
    return {"state": state, "time": attempt.solved and attempt.seconds and clock(attempt.seconds)}


def record_scene(store: Store, box: Box, today: date, say: Language) -> Scene:
    def day_scene(day: date) -> Scene:
        state = "begun" if daily_name(box, day) in store else "untried"
        attempt = record.on(day)
        return {"day": str(day)} | (attempt_scene(attempt) if attempt else {"state": state})

    def missed_scene(attempt: Attempt) -> Scene:
        level = next((level for level in Level if level == attempt.level), None)
        return attempt_scene(attempt) | {"code": attempt.code, "title": title_of(level, None, say)}

    record, last = PlayerRecord(store.shelf, box), today.toordinal()
    days = map(date.fromordinal, range(max(1, last - DAYS_SHOWN + 1), last + 1))
    return {
        "description": say(box.description),
        "days": list(map(day_scene, days)),
        "streak": record.streak(today),
        "levels": [level_scene(record, level, say) for level in Level],
        "missed": list(map(missed_scene, record.missed()[:MISSED_SHOWN])),
    }
