"""The shell that a browser runs, without the browser."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from support.endless import make_endless
from support.lending import Lender

WITHOUT_NUMPY = """
import sys
from support.lending import Lender
page = Lender()
page.worker.__init__('["numpy", "chardet"]')
sys.addaudithook(page.worker.audit)
game = "games/" + page("games", {"name": "P1-L8x8-4-7MENR9R-0H00610QTV"})["id"]
for move in [{"do": "fire", "port": 1}, {"do": "give_up"}]:
    page(game + "/moves", move)
page("games", {}), page("games"), page("trace", {"cells": []}), page(game + "/file")
page("record", {"day": "2027-01-01"})
print(page.send(game + "/questions", {"ask": "review"})["needs"])
"""


@pytest.mark.slow
def test_moves_need_no_library_and_thought_says_which_it_lacks():
    command = [sys.executable, "-c", WITHOUT_NUMPY]
    assert subprocess.check_output(command, cwd=Path(__file__).parents[1], text=True) == "numpy\n"


def test_what_the_page_did_not_store_is_forgotten():
    page = Lender()
    game = f"games/{page('games', {'size': '3x3', 'balls': '1'})['id']}"
    page(game)
    page.worker.ask(json.dumps([f"{game}/moves", {"do": "fire", "port": 1}, "en"]), "[]")
    reply = json.loads(page.worker.ask(json.dumps([game, None, "en"]), "[]"))
    assert reply["data"]["game"]["shots"] == []


def test_work_reports_its_stage_and_stops_once_it_is_not_wanted(monkeypatch):
    make_endless("_game.state.review_of", monkeypatch.setattr)
    page, stages = Lender(), []
    game = f"games/{page('games', {'size': '3x3', 'balls': '1'})['id']}"
    page(f"{game}/moves", {"do": "fire", "port": 1})
    page(f"{game}/moves", {"do": "give_up"})
    page(game)
    request = json.dumps([f"{game}/questions", {"ask": "review"}, "en"])
    reply = json.loads(page.worker.ask(request, "[]", lambda stage, _: stages.append(stage)))
    assert reply["data"] == {"error": "the work was stopped"}
    assert stages[0].startswith(("Reviewing", "The solver"))
