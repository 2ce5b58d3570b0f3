"""Random games in random layouts come back as they were, or are refused."""

import os
from random import Random

import pytest
from support.layouts import layout
from support.marks import slow
from support.reference import EXAMPLE, EXAMPLE_SHOTS, box_of

from boite_noire import InputError
from boite_noire._formats.reports import parse_reports
from boite_noire._formats.settings import UNSAID
from boite_noire._judge.reports import check_data

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 300))


def game(random, box):
    real, other = (box.deal(random)[0] for _ in range(2))
    ports = random.sample(box.grid.ports, random.randint(6, 14))
    return real, random.choice([real, other]), len(ports), [(p, box.fire(real, p)) for p in ports]


def read(text):
    """None if anything is refused or missing."""
    games = list(parse_reports(text, UNSAID))
    is_whole = not any(isinstance(each, InputError) or None in each[:4] for each in games)
    return [each[:4] for each in games] if is_whole else None


@pytest.mark.parametrize("seeds", [range(12), slow(range(12, ROUNDS))], ids=["few", "many"])
def test_a_report_gives_its_own_games_or_a_refusal(seeds):
    refused = 0
    for seed in seeds:
        random = Random(seed)
        box = box_of(balls=random.randint(3, 5))
        report = layout(random, box.grid)
        games = [game(random, box) for _ in range(random.choice([1, 1, 1, 2]))]
        found = read(text := "".join(report(*each) for each in games))
        assert found in (games, None), text
        refused += found is None
    assert refused <= len(seeds) // 20


def planted(random, box, real, shots):
    """The game with one mistake, in a shot, the count, or a ball of the guess."""
    count, guess, shots, at = len(shots), real, [*shots], random.randrange(len(shots))
    match random.choice(["outcome", "count", "lost shot", "guess"]):
        case "outcome":
            port, true = shots[at]
            shots[at] = port, random.choice([e for e in (None, port, *box.grid.ports) if e != true])
        case "count":
            count += random.choice([-1, 1])
        case "lost shot":
            del shots[at]
        case _:
            while not box.telling_ports(real, guess):
                moved = random.choice([cell for cell in box.grid.cells if cell not in real])
                guess = real - {random.choice(sorted(real))} | {moved}
    return real, guess, count, shots


@pytest.mark.parametrize("seeds", [range(3), slow(range(3, ROUNDS // 4))], ids=["few", "many"])
def test_one_planted_mistake_is_never_settled(seeds):
    box, settled = box_of(balls=2), 0
    for seed in seeds:
        random = Random(seed)
        report, real = layout(random, box.grid), box.deal(random)[0]
        shots = [(port, box.fire(real, port)) for port in random.sample(box.grid.ports, 32)]
        texts = report(real, real, 32, shots), report(*planted(random, box, real, shots))
        sound, mistaken = (check_data("r", text.encode(), UNSAID, 60).verdict for text in texts)
        assert mistaken in ("inconsistent", "wrong", "unreadable"), texts[1]
        settled += sound == "settled"
    assert settled >= 0.9 * len(seeds)


def drawn(board, margin=0):
    span = range(1 - margin, 9 + margin)
    return "\n".join(" ".join(".O"[(r, c) in board] for c in span) for r in span)


def listed(board, shift=0):
    return " ".join(f"({r - shift}, {c - shift})" for r, c in sorted(board))


OTHER = EXAMPLE - {(5, 3)} | {(2, 2)}
HISTORY = "".join(f"{port} -> {end or 'absorbed'}\n" for port, end in EXAMPLE_SHOTS)
REPORT = f"Real grid\n{drawn(EXAMPLE)}\nGuess\n{drawn(OTHER)}\nRays fired: 7\n{HISTORY}"


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (f"{drawn(OTHER)}\n\n{drawn(EXAMPLE)}\n7 rays\n{HISTORY}", "assumed.real"),
        (
            f"Real: {listed(EXAMPLE, 1)}\nGuess: {listed(OTHER, 1)}\n7 rays\n{HISTORY}",
            "assumed.from_zero",
        ),
        (REPORT.replace("absorbed", "gobbled up"), "assumed.absorbed"),
        (
            REPORT.replace(
                HISTORY, "in,out\n" + HISTORY.replace(" -> ", ",").replace("absorbed", "")
            ),
            "assumed.absorbed",
        ),
        (f"Un exercice classique de programmation\n{REPORT}", "note.not_obeyed"),
    ],
    ids=lambda value: value if "\n" not in value else "",
)
def test_what_was_assumed_is_said(text, note):
    [report] = parse_reports(text, UNSAID)
    assert report[:4] == (EXAMPLE, OTHER, 7, EXAMPLE_SHOTS)
    assert [each.key for each in report.notes] == [note]


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        (f"{REPORT}Number of rays: 8", "different numbers of rays"),
        (f"{REPORT}Hidden grid\n{drawn(OTHER)}", "either may be the real one"),
        (REPORT.replace("31 -> 29", "31 -> ?"), "cannot read '31 -> ?'"),
        (f"{drawn(EXAMPLE, 1)}\n\n{drawn(OTHER, 1)}\n7 rays\n{HISTORY}", "reads as 10x10"),
        (f"Ports run clockwise\n{REPORT}", "numbers the box in another way"),
    ],
    ids=lambda value: value if "\n" not in value else "",
)
def test_a_doubt_is_named(text, doubt):
    [error] = parse_reports(text, UNSAID)
    assert doubt in str(error)


def test_shots_that_fit_another_numbering_are_no_mistakes():
    history = "".join(f"{33 - port} -> {33 - end if end else 'H'}\n" for port, end in EXAMPLE_SHOTS)
    [error] = parse_reports(REPORT.replace(HISTORY, history), UNSAID)
    assert "port 1 at top, column 1" in str(error)


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("rays fired: -3", -3),
        ("**7** rayons tirés", 7),
        ("[Rayons]\ntotal = 7", 7),
        ("| Rays | 7 |", 7),
        ("7 rayon(s) lancé(s), dont 1 absorbé", 7),
        ("Rays: 7 / 32\nRays absorbed: 1", 7),
        ("Il a fallu sept tirs.", 7),
        ("The solver used 7 out of 32 rays.", 7),
        ("num_rays,7", 7),
        ("At most 20 rays", None),
    ],
)
def test_the_count(line, count):
    [report] = parse_reports(REPORT.replace("Rays fired: 7", line), UNSAID)
    assert (report.rays, report.shots) == (count, EXAMPLE_SHOTS)


@pytest.mark.parametrize("number", ["{}/7 -", "[{}/7]", "({}/7)", "{}/7", "Tir {}/7 :"])
def test_shots_numbered_out_of_their_count(number):
    lines = (f"{number.format(n)} {line}\n" for n, line in enumerate(HISTORY.splitlines(), 1))
    assert read(REPORT.replace(HISTORY, "".join(lines))) == [(EXAMPLE, OTHER, 7, EXAMPLE_SHOTS)]


@pytest.mark.parametrize("form", ["History ({0})\n{1}", "History ({0}): {1}", "({0})\n{1}"])
def test_a_legend_holds_wherever_it_stands(form):
    shots = " ".join(f"{port}->{0 if end == port else end or -1}" for port, end in EXAMPLE_SHOTS)
    text = REPORT.replace(HISTORY, form.format("-1 = absorbed, 0 = reflected", shots))
    assert read(text) == [(EXAMPLE, OTHER, 7, EXAMPLE_SHOTS)]


def test_a_set_or_a_dictionary_may_follow_its_heading_with_no_sign():
    text = f"real {set(EXAMPLE)}\nguess {set(OTHER)}\nrays 7\nhistory {dict(EXAMPLE_SHOTS)}"
    assert read(text) == [(EXAMPLE, OTHER, 7, EXAMPLE_SHOTS)]


def test_exclamation_marks_may_stand_for_bars():
    def barred(board):
        rows = (f"! {row.replace(' ', ' ! ')} !" for row in drawn(board).splitlines())
        return "\n".join(rows).replace(".", " ")

    text = f"Real\n{barred(EXAMPLE)}\nGuess\n{barred(OTHER)}\n7 rays\n{HISTORY}"
    assert read(text) == [(EXAMPLE, OTHER, 7, EXAMPLE_SHOTS)]


def test_shots_shown_as_they_are_fired_and_then_again_count_once():
    dialogue = "".join(f"Port? {port}\nExit: {end or 'none'}\n" for port, end in EXAMPLE_SHOTS)
    assert read(dialogue + REPORT) == [(EXAMPLE, OTHER, 7, EXAMPLE_SHOTS)]
