from random import Random

import pytest
from support.reference import DATA, box_of, hidden

from boite_noire import InputError
from boite_noire._formats.boards import parse_board
from boite_noire._formats.settings import Settings
from boite_noire._formats.shots import parse_shots

SCREEN = (DATA / "elsewhere" / "rim-with-balls.txt").read_text()
BALLS = {(2, 7), (4, 3), (6, 6), (8, 2)}
CLASSIC = Settings.parse({"rules": "classic", "size": "8x8"})


def test_a_screen_is_shots_or_a_board_under_classic_rules():
    shots = [(1, 27), (2, None), (9, 9), (12, 28), (30, None)]
    assert parse_shots(SCREEN, Settings()) == (shots, CLASSIC)
    assert parse_board(SCREEN, Settings())[:2] == (BALLS, CLASSIC)
    assert parse_shots(f"{SCREEN}\nThere are 5 balls in the box", Settings())[1].counts[0] == 5


def test_a_finished_screen_gives_the_missed_balls_and_not_the_wrong_guesses():
    finished = SCREEN.replace("- - O - -", "X - o - -", 1)
    assert parse_board(finished, Settings())[0] == BALLS


@pytest.mark.parametrize("seed", range(6))
def test_screens_drawn_from_traced_rays(seed):
    box = box_of(rules="classic", size=(9, 12), balls=seed)
    board, grid, shots, pairs = hidden(box, seed), box.grid, [], 0
    labels = dict.fromkeys(grid.cells, "-") | dict.fromkeys(board, "O")
    for port in Random(seed).sample(grid.ports, 30):
        if grid.start(port)[0] not in labels:
            end = box.fire(board, port)
            pairs += end not in (None, port)
            label = {None: "H", port: "R"}.get(end, str(pairs))
            labels |= {grid.start(one)[0]: label for one in (port, end or port)}
            shots.append((min(port, end), max(port, end)) if end else (port, None))
    rows = ("".join(f"{labels.get((r, c), ''):>2}" for c in range(14)) for r in range(11))
    text = "\n".join(rows)
    assert parse_shots(text, Settings())[0] == sorted(shots)
    assert parse_board(text, Settings())[0] == board


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SCREEN.lstrip(), "line 1: .* do not line up"),
        (SCREEN.replace("H   2 1", " H   2 1"), "line 1: .* do not line up"),
        (SCREEN.replace(" H - -", "H - -"), "line 3: .* do not line up"),
        (SCREEN.replace("- O - - - - - -", "- ? - - - - - -"), "line 9: .* do not line up"),
        (SCREEN.replace("2 1", "2 3"), "the number 3 must stand at exactly two ports"),
        (SCREEN + "\n2 23", "line 12"),
        (f"Left-turn rules\n{SCREEN}", "which way a ray went"),
    ],
    ids=range(7),
)
def test_a_damaged_screen_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_shots(text, Settings())
