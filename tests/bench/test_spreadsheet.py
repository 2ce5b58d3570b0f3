import csv
from collections import Counter
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
BOX = "--size", "4x4", "--balls", 2, "--seed", 1, "--json"


@pytest.mark.parametrize("games", [[], ["--games", 9]], ids=["every board", "random boards"])
@pytest.mark.parametrize("strategy", ["entropy", "best"])
def test_a_row_for_each_board(cli, strategy, games):
    options = "bench", *BOX, *games, "--strategy", strategy, "--against", "entropy"
    score = cli(*options, "--output", "rays.csv").json
    _, *rows = csv.reader(Path("rays.csv").read_text("utf-8-sig").splitlines())
    assert score == cli(*options).json
    assert Counter(rays for _, rays, _ in rows) == score["histogram"]
    for board, rays, _ in rows[::7]:
        assert cli("solve", *BOX, "--board", board, "--strategy", strategy).json["rays"] == int(
            rays
        )


def test_more_rows_than_a_spreadsheet_holds_are_refused(cli):
    status, _, err = cli("bench", "--balls", 5, "--output", "rays.csv")
    assert (status, "--games" in err) == (2, True)
