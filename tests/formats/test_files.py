import os
from pathlib import Path
from random import Random

import pytest
from support.marks import slow
from support.reference import DATA, EXAMPLE, EXAMPLE_SHOTS

from boite_noire import InputError
from boite_noire._formats import files
from boite_noire._formats.boards import parse_board, read_board
from boite_noire._formats.reports import parse_reports
from boite_noire._formats.settings import Settings
from boite_noire._formats.shots import parse_shots, read_shots
from boite_noire._game.saves import parse_game

STORED = sorted((DATA / "format-1").iterdir())
STORED_SHOTS = [(3, None), (9, 9)]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, line_end, tmp_path):
    path = tmp_path / "shots"
    path.write_bytes(f"2\u00a023{line_end}5 absorbé{line_end}".encode(encoding))
    assert files.read_text(str(path)) == "2 23\n5 absorbé"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("saved", "text"),
    [
        ("", ""),
        ("6 absorbé\n", "6 absorbé"),
        ("5,3", "5,3"),
        ("OTTO\n2 23", "OTTO\n2 23"),
        ("\x1b[1m2 23\x1b[0m\r\n\x1a", "2 23"),
        ("2 23\n" * 60_000 + "5 réfléchi", "2 23\n" * 60_000 + "5 réfléchi"),
    ],
    ids=["empty", "one accent", "one cell", "a font's mark", "colours and DOS", "a late accent"],
)
def test_texts_that_give_little_sign_of_their_encoding(saved, text, encoding):
    assert files.tidy(files.decode(saved.encode(encoding))) == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "text", ["2 23\n", "5,3 8,1 8,6 8,7", "L8x8-4-88MBAD8", "[[2, 23], [5, 4]]"]
)
def test_utf_16_with_no_mark_and_few_letters(text, encoding):
    assert files.decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"PK\x03\x04\x00\x00\x08", "not a text file"), (b"1 2\n" * 2_000_001, "limit of 8 MB")],
    ids=["binary", "large"],
)
def test_files_that_cannot_be_text_are_refused(data, message, tmp_path):
    (tmp_path / "shots").write_bytes(data)
    with pytest.raises(InputError, match=message):
        files.read_text(str(tmp_path / "shots"))


def test_a_small_strategy_file_is_not_taken_for_utf_16():
    tree = Path(files.__file__).parent.parent / "_strategies/shipped/left-turn-8x8-1-worst.tree"
    with pytest.raises(InputError, match="not a text file"):
        files.read_text(str(tree))


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "report.txt"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="the disk is full"):
        files.write_file(str(path), b"new")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_a_write_goes_through_a_link_and_keeps_the_mode(tmp_path):
    path, link = tmp_path / "report.txt", tmp_path / "link"
    path.touch(0o600)
    link.symlink_to(path)
    files.write_file(str(link), b"new")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.name)
def test_what_format_1_stored_still_opens(path):
    shots, settings = read_shots(str(path), Settings())
    assert settings == Settings.parse({"rules": "classic", "size": "5x6", "balls": "3"})
    assert shots[:2] == STORED_SHOTS
    if path.name.startswith("solve") or path.name == "trace.json":
        assert read_board(str(path), Settings())[:2] == ({(1, 2), (3, 4), (5, 5)}, settings)


def mutated(text, random):
    pieces = ["**", "BI", "0", "1", "99", "-", "\n", " ", ",", ";", '"', "[", "{", "#", "²", "٣"]
    pieces += ["null", "1e999", "9" * 5000, "Shot history", "Real grid", "entry;exit"]
    pieces += ["4 balls", "0 rows", "top", "H", "X", "Guess:"]
    for _ in range(random.randint(1, 4)):
        start = random.randrange(len(text) + 1)
        cut = random.choice([0, 1, 1, 3, 40, 400])
        text = text[:start] + random.choice(["", *pieces]) + text[start + cut :]
    return files.tidy(text)


def parse_each_report(text, asked):
    for report in parse_reports(text, asked):
        if isinstance(report, InputError):
            raise report


@pytest.mark.parametrize(
    "parse",
    [
        parse_board,
        parse_shots,
        parse_each_report,
        lambda text, _: parse_game(text),
    ],
)
@pytest.mark.parametrize("rounds", [120, slow(int(os.environ.get("FUZZ_ROUNDS", 1500)))])
def test_damaged_input_is_read_or_refused_but_never_crashes(parse, rounds):
    folders = "example", "elsewhere", "format-1-games", "tatham-saves"
    paths = [*STORED, *(path for name in folders for path in sorted((DATA / name).iterdir()))]
    samples = [files.read_text(str(path)) for path in paths]
    samples += [str(sorted(EXAMPLE)), str(EXAMPLE_SHOTS), "..O\n...\nO..", "1 2\n1 . O\n2 . ."]
    samples += ["w8h8m5M5:bba279af185ea0072652bee9", "w8h8m3M6#12345", "L8x8-4-88MBAD8"]
    random, refused = Random(0), 0
    for _ in range(rounds):
        try:
            parse(mutated(random.choice(samples), random), Settings())
        except InputError as error:
            refused += len(str(error)) > 0
    assert 0 < refused < rounds
