"""A dropped report, judged as `check` judges it."""

from boite_noire._base.language import Language
from boite_noire._box.box import Box
from boite_noire._game.marking import Marked, mark_file
from boite_noire._judge.reports import CheckedReport, check_data
from boite_noire._judge.verdicts import Verdict
from boite_noire._views.check import facts_of
from boite_noire._views.judging import visible
from boite_noire._web.requests import MOST_SHOTS, Body, PageLanguage, Scene, on_page
from boite_noire._web.scenes import board_scene, review_scene, shot_scene

SECONDS = 60
"""For each question about a game, as in `check`."""


def report_scene(body: Body, say: PageLanguage) -> Scene:
    """The review takes much longer than the verdict, so the page first asks without it."""
    asked = body.file_name, body.file, body.settings, SECONDS
    if body.flag("review"):
        games = mark_file(*asked)
    else:
        games = [Marked(game, None) for game in check_data(*asked).each_game]
    return {"games": [verdict_scene(game, say) for game in games]}


def verdict_scene(marked: Marked, say: PageLanguage) -> Scene:
    report, review = marked
    box = report.box and on_page(report.box)
    return {
        "verdict": say(f"verdict.{report.verdict}"),
        "meaning": say(f"meaning.{report.verdict}"),
        "right": report.verdict.is_right,
        "settled": report.verdict is Verdict.SETTLED,
        "problems": [visible(say(problem)) for problem in report.problems],
        "notes": [visible(say(note)) for note in report.notes],
        # In the order of the first problems, which are about them.
        "wrong": [(wrong.ray.entry, wrong.given) for wrong in report.wrong_rays],
        "read": box and read_scene(report, box, say),
        "review": box and review and review_scene(review, box, say.counting(box.boards)),
    }


def read_scene(report: CheckedReport, box: Box, say: Language) -> Scene:
    return board_scene(box, report.real, say) | {
        "guess": sorted(report.guess),
        "shots": [shot_scene(shot, say) for shot in report.shots[:MOST_SHOTS]],
        "facts": list(facts_of(report, say).items()),
    }
