"""Every figure of a hint, of `--costs` and of a report's note, against enumeration."""

import json
from collections import Counter
from functools import cache
from math import comb
from pathlib import Path

import pytest
from support.marks import slow
from support.reference import all_exits, box_of, chances, fitting, open_ports, some_shots, weights

from boite_noire import UnfinishedError
from boite_noire._base.language import Language, Message
from boite_noire._box.symmetry import lowest_alike
from boite_noire._deduction import budget
from boite_noire._deduction.deduce import deduce
from boite_noire._game import state
from boite_noire._game.coach import Coach
from boite_noire._game.hints import reason_for
from boite_noire._strategies import costs as costing
from boite_noire._strategies import lookahead
from boite_noire._strategies.by_name import shipped_plan
from boite_noire._strategies.costs import costs, port_of

RANGE = box_of("classic", (3, 4), (1, 4))


@pytest.mark.parametrize("box", [box_of("left-turn", (3, 5), 3), RANGE], ids=["fixed", "range"])
@pytest.mark.parametrize("listed", [True, slow(False)])
def test_every_figure_of_the_third_hint(box, listed, monkeypatch):
    if not listed:
        monkeypatch.setattr(budget, "LISTED_CELLS", 0)
    for seed in range(8):
        shots, coach = tuple(some_shots(box, seed, seed % 3)), Coach(box)
        if not (port := coach.advice(shots)):
            continue
        boards, told = fitting(box, shots), reason_for(coach, shots, port)
        chance = chances(box, boards, port)
        count = Counter(box.fire(board, port) for board in boards)
        left, figures = sum(chance[o] * count[o] for o in count), told.values
        sampled = told.key == "hint.ray_estimate"
        assert sampled == (not listed and bool(shots))
        assert figures["boards"].value == len(boards)
        assert figures["left"].value == pytest.approx(left, rel=0.05 + 0.05 * sampled, abs=0.5)
        assert figures["n"] <= len(count) if sampled else figures["n"] == len(count)
        likeliest = 100 * max(chance.values())
        assert figures["percent"] == pytest.approx(likeliest, abs=2 if sampled else 0.501)
        named = figures["outcome"].values.get("exit", port)
        outcome = None if figures["outcome"].key == "outcome.absorbed" else named
        assert 100 * chance[outcome] == pytest.approx(likeliest, abs=3 if sampled else 1e-9)


@pytest.mark.slow
def test_the_boards_left_where_one_board_is_far_likelier_than_the_others(cli):
    out = cli("play", "--board", "C8x8-3-6-0XC3T3J5S", stdin="4\n5\n15\n14\n2\nhint 3").out
    assert "from 15 to about 1." in " ".join(out.split())


def test_a_near_certain_outcome_is_not_called_99_percent():
    coach = Coach(box_of(size=(3, 3)))
    coach.counted(()).chances(1).update({None: 0.999})
    assert "over 99%" in Language("en")(reason_for(coach, (), 1))


def test_costs_with_a_range_of_balls_weigh_each_board():
    table = all_exits(RANGE)

    @cache
    def least(boards, ports=None):
        def total(port):
            parts = {}
            for board in boards:
                parts.setdefault(table[board][port - 1], []).append(board)
            return sum(1 / comb(12, len(b)) for b in boards) + sum(
                least(tuple(part)) for part in parts.values()
            )

        return min(map(total, ports or open_ports(RANGE, boards)), default=0)

    uneven = 0
    for seed in range(10):
        boards = tuple(fitting(RANGE, shots := some_shots(RANGE, seed, 4)))
        if len(boards) <= 25:
            ports, mass = open_ports(RANGE, boards), sum(1 / comb(12, len(b)) for b in boards)
            for port, cost in zip(ports, costs(deduce(RANGE, shots, 0), ports), strict=True):
                assert cost.exact
                assert cost.mean == pytest.approx(least(boards, (port,)) / mass)
                uneven += len(set(weights(RANGE, boards).values())) > 1
    assert uneven


@pytest.mark.parametrize(
    ("rules", "balls"), [("classic", 2), slow("classic", 4), slow("left-turn", 4)]
)
def test_the_first_rays_costs_agree_with_the_tree_and_with_rotations(cli, rules, balls):
    box = box_of(rules, balls=balls)
    found = cli("analyze", "-", "--rules", rules, "--balls", balls, "--costs", "--json").json
    rays = {cost["port"]: cost["rays"] for cost in found["costs"]}
    assert found["costs"][0]["port"] == found["next"]
    assert min(rays.values()) == shipped_plan(box, "mean").total_rays / box.boards
    assert all(rays[port] == rays[(port + 7) % 32 + 1] for port in rays)
    assert len(set(rays.values())) > 1


def test_costs_on_the_tree_add_up_to_its_mean(monkeypatch):
    monkeypatch.setattr(lookahead, "SOLVED_UP_TO", 0)
    box = box_of("classic", balls=2)
    plan, start = shipped_plan(box, "mean"), deduce(box, (), 0)
    first, total = port_of(plan, ()), box.boards
    for outcome in start.chances(first):
        after = start.after((first, outcome))
        if port := port_of(plan, after.shots):
            total += after.count * costs(after, [port], plan)[0].mean
    assert total == pytest.approx(plan.total_rays)


@pytest.mark.parametrize("box", [box_of("left-turn", (4, 4), 4), RANGE], ids=["fixed", "range"])
def test_costs_from_random_games_have_no_bias(box, monkeypatch):
    start = deduce(box, (), 0)
    [whole] = costs(start, [2])
    monkeypatch.setattr(lookahead, "COMPARED_ON", 100)
    monkeypatch.setattr(budget, "LISTED_CELLS", 100 * box.grid.area)
    monkeypatch.setattr(costing, "MOST_GAMES", 80)
    start = deduce(box, (), 0)
    [drawn] = costs(start, [2])
    assert lookahead.compared(start, [2])[0].mean < whole.mean - 0.5
    assert abs(drawn.mean - whole.mean) < 2 * drawn.error < 0.4


def test_ports_are_alike_only_under_the_symmetries_of_the_shots():
    assert set(lowest_alike(box_of("classic"), ()).values()) == {1, 2, 3, 4}
    assert lowest_alike(box_of("classic"), ((2, 23),))[24] == 1
    assert len(set(lowest_alike(box_of("left-turn"), ((2, 23),)).values())) == 32


@pytest.mark.parametrize("seconds", [5, 0])
def test_a_game_won_with_a_twin_has_the_note_and_reads_back(cli, seconds, monkeypatch):
    monkeypatch.setattr(state, "COUNTING_TWINS", seconds)
    box = box_of("classic", (3, 3), 4)
    table = all_exits(box)
    [(answers, count)] = Counter(table.values()).most_common(1)
    twins = [board for board in table if table[board] == answers]
    real, guess = (" ".join(f"{r},{c}" for r, c in board) for board in twins[:2])
    game = "play", "--rules", "classic", "--size", "3x3", "--board", real
    cli(*game, "--output", "report", stdin=f"{guess}\ncheck")
    note = f"Twins: {count} boards" if seconds else "Twins: several boards"
    assert note in Path("report").read_text()
    assert set(map(tuple, cli("trace", "report", "--json").json["real"])) == twins[0]


@pytest.mark.parametrize("work", ["solution_of", "count_of"])
def test_assist_prints_its_json_wherever_time_runs_out(cli, monkeypatch, work):
    def out_of_time(*_):
        raise UnfinishedError(Message("error.out_of_time", seconds=1))

    monkeypatch.setattr(f"boite_noire._cli.dialogue.assist.{work}", out_of_time)
    status, out, _ = cli("assist", "--size", "1x1", "--balls", 1, "--json")
    assert (status, json.loads(out)["shots"]) == (1, [])
