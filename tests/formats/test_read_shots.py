import pytest
from support.reference import DATA, EXAMPLE_SHOTS

from boite_noire import InputError
from boite_noire._base.language import LANGUAGES, Language
from boite_noire._box.grid import Grid
from boite_noire._formats.ports import side_of, typed_port
from boite_noire._formats.settings import Settings
from boite_noire._formats.shots import answered_shots, parse_shots, read_shots

SHOTS = [(2, 23), (5, None), (16, 16)]


def parse(text, **options):
    return parse_shots(text, Settings.parse(options))[0]


@pytest.mark.parametrize("name", ["shots.txt", "shots-from-a-spreadsheet.csv"])
def test_the_exercises_files(name):
    assert read_shots(str(DATA / "example" / name), Settings())[0] == EXAMPLE_SHOTS


@pytest.mark.parametrize(
    "text",
    [
        "2 23\n5 H\n16 R",
        "2->23, 5->hit, 16->reflected",
        "2→23 5→Absorbé 16→RÉFLÉCHI",
        "2-23\n5-A\n16-16",
        "2->23 5->A 16->16",
        "Enter : 2 / Exit : 23\nEnter : 5 / Exit : absorption\nEnter : 16 / Exit : 16",
        "entry,exit\n2,23.0\n5,NaN\n16,16.0",
        "Entrées : 2 5 16\nSorties : 23 A 16",
        "No.  In  Out  Outcome\n1  2  23  exit\n2  5  -  absorbed\n3  16  16  reflection",
        "de 2 à 23\n5 absorbée\n16 réflexion",
        "LANCEMENT : 2 SORTIE : 23 LANCEMENT : 5 ABSORBTION ( ou boucle!! ) LANCEMENT:16 SORTIE:16",
        "1. port 2: exit 23\n2. port 5: absorbed\n3. port 16: 16",
        "# Monday\n\n2 23  # easy\n5 H // why?\n16 R",
        'sep=;\n"Entrée";"Sortie";\n"2";"23";\n;;\n"5";"h";\n"16";"r";',
        "Game 3, 2024-03-12 10:30\nentry\texit\n2.0\t23.0\n5.0\tH\n16.0\t16.0",
        "Entrée;Sortie\n2,0;23,0\n5,0;H\n16,0;R",
        "Sortie;Entrée\n23;2\nH;5\nR;16",
        "#;Port d'entrée;Port de sortie;Note\n1;2;23;tout droit\n2;5;H;\n3;16;R;12 s",
        "Port de sortie du rayon;Port d'entrée du rayon\n23;2\nH;5\nR;16",
        "Shot,Entry,Exit\n1,2,23\n2,5,H\n3,16,R",
        "| in | out |\n|---|---|\n| 2 | 23 |\n| 5 | H |\n| 16 | R |",
        "Résultat de partie\n2 23\n5 H\n16 R",
        "Résultat du lundi, partie du soir\n2,23\n5,H\n16,R",
        "[(2, 23), (5, None), (16, 16)]",
        "[\n [\n  2,\n  23\n ],\n [5, null], [16, 16]\n]",
        "Coup;Origine;Issue\n1;2;23\n2;5;absorbé\n3;16;16",
        "n entrée sortie points\n1 2 23 2\n2 5 H 1\n3 16 R 1",
        "| # | Entrée | Sortie |\n|---|---|---|\n| 1 | 2 | 23 |\n| 2 | 5 | A |\n| 3 | 16 | R |",
        "#1 2 23 # easy\n# 6 4\n#2 5 H\n#3 16 16",
        "Shot #1: 2 23\nn°2 5 H\n3: 16 R",
        "Tir 1 : entrée 2, sortie 23\nTir 2 : origine 5, issue absorbe\nTir 3 : 16 -> 16",
        "Tir 2 : 23\nTir 5 : H\nTir 16 : 16",
        "Tir 1 origine 2 issue 23\n[2] 5 -> H\nTir 16 R",
        "2: 23, 5: H, 16: R",
        "Le rayon 2 sort en 23\nLe rayon 5 est absorbé\nThe ray from 16 was reflected",
        "TP 2\nL2 Informatique 2025-2026\n1° 2 -> 23\n2° 5 H\n3° 16 -> 16 (réfléchi)\nBravo !",
        "entry;exit\n2;23\n5;0\n16;16\nTotal;3",
        "2 23\n5 -1\n16 R\nthat was all",
        "[[2, 23], [5, 0], [16, 16]]",
        "WEST-2: EAST-2\nleft, row 5: hit\nbottom 8 R",
        "gauche 2 -> est 2\nouest 5 absorbé\nbas 8 bas 8",
        "Ports run counter-clockwise from the top left corner\n2 23 5 H 16 R",
        "H = hit, R = reflected\n2 23 5 H 16 R",
        "Table entry exit\n2 23\n5 H\n16 R",
        "RAY? 2\nTO 23\nRAY? 5\nABSORBED\nRAY? 16\nREFLECTED",
        "entrée 2, la sortie est 23\nSORTIE : H LANCEMENT : 5\nLANCEMNT : 16 SORTIE : 16",
        "Origine : 2 5 16\nIssue : 23 ABS 16",
        "W2 E2\nW5 H\nS8 R",
        "E2 S23\nE5 S0\nE16 S16",
        "0 = absorbed, -1 = reflected\n2 23\n5 0\n16 -1",
        "1) 2 => 23   2) 5 => H   3) 16 => 16",
        "2 -> 23 (2,1) (2,2)\n5 -> -\n16 -> 16",
        "Entr\u201ae;Sortie\n2;23\n5;absorb\u00da\n16;r\u00c3\u00a9fl\u00c3\u00a9chi",
        '[{"entry": 2, "exit": 23}, {"entry": 5, "exit": null}, {"entry": 16, "exit": 16}]',
        "2 23\nHistory\n5 H\n16 R",
        "Historique (sortie puis entrée)\n23 2\nH 5\nR 16",
        "Beam log (entry: result)\n02 : 23    05 : ABS    16 : 16",
        "Shot[entry=2, absorbed=false, exit=23]\nShot[entry=5, absorbed=true, exit=-1]\n16 R",
        "2->23, 5->A, 16->R",
        "EXIT 2 -> 23\nABSORBED 5\n[reflected] 16",
        "1/3 : port #2 -> port #23\n2/3 : 5 -> H\n2025-01-02 10:00:03,123 Port #16 -> R",
        "Step  Port  Outcome  Left\n1  2  exit 23  600\n2  5  absorbed  30\n3  16  exit 16  4",
        "Entrée : 2 5 16\nSortie : 23 - 16",
        '```json\n{"shots": [[2.0, 23], [5, null], [16, 16]]}\n```',
    ],
)
def test_ways_of_writing_shots(text):
    assert parse(text) == SHOTS


@pytest.mark.parametrize("text", ["", "\n# none yet\n", "entry,exit\n"])
def test_no_shots_yet(text):
    assert parse(text) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2 23\n40 1", "line 2: port 40 does not exist"),
        ("0 5", "line 1: port 0 does not exist"),
        ("top 9 H", "no port at top, column 9 in a grid of 8x8"),
        ("2 top 0", "no port at top, column 0"),
        ("(5, 9) -> (5, 9)", "line 1: cannot read"),
        ("(5, 9): (5, 9)", "line 1: cannot read"),
        ("C left: hit\n2 31", "line 1: cannot read"),
        ("Ray two exits at twenty\n2 31", "line 1: cannot read"),
        ("The first ray was a hit.\n2 31", "line 1: cannot read"),
        ("Left C to top D\n2 31", "line 1: cannot read"),
        ("L 2 R", "line 1: cannot read"),
        ("#2 23", "line 1: cannot read"),
        ("Tir 1 : 2 23 2", "line 1: cannot read"),
        ("Tir 1 en 5", "line 1: cannot read"),
        ("2 23 (réfléchi)", "line 1: cannot read"),
        ("Ports run clockwise\n32 4", "line 1: .* numbers the box in another way"),
        ("32 4\nPorts numérotés à partir de 0", "line 2: .* numbers the box in another way"),
        ("Rows are counted from the bottom\nleft 2 H", "line 1: .* numbers the box"),
        ("Coup;Origine\n1;2", "line 1: cannot tell from 'Coup;Origine' which columns"),
        ("S;E\n23;2", "line 1: cannot tell from 'S;E' which columns"),
        ("n° du tir entrée sortie points\n1 2 23 2", "line 2: cannot read"),
        ("Rules: mine\n2 23", "line 1: cannot tell what 'Rules: mine' sets"),
        ("3 balls\n2 23\n4 balls hidden", "line 3: '4 balls hidden' contradicts"),
        ("Classic rules\n2 23\n# boite-noire format=1 rules=left-turn", "line 1: .* contradicts"),
        ("3 balls\nL8x8-4-88MBAD8", "line 1: .* contradicts"),
        ("2 23\nlost;7", "line 2: cannot read"),
        ("-2 23", "line 1: port -2 does not exist"),
        ("2 absrobed\n5 H", "line 1: cannot read '2 absrobed'"),
        ("l 23\n5 H", "line 1: cannot read"),
        ("2 23\n5;\n", "line 2: cannot read '5;'"),
        ("2 23\n2.5 3", "line 2: cannot read"),
        ("2 23\n3 4 5", "line 2: cannot read"),
        ("1 24 5", "line 1: cannot read"),
        ("2 23\n5 ?", "line 2: cannot read"),
        ("2 23\nsecond game\n5 H", "line 2: cannot read"),
        ("entry,exit\n#N/A,23\n5,H", "line 2: cannot read '#N/A,23'"),
        ("entry,exit\n2,23\n###,5", "line 3: cannot read"),
        ("Shot;Position;Exit\n1;6;24", "line 1: cannot tell from"),
        ("Le rayon 5 n'est pas absorbé\n6 4", "line 1: cannot read"),
        ("12/03\n6 4", "line 1: cannot read"),
        ("..O\n...\nO..", "this is a board"),
        ("Billes : 5,3 8,1", "this is a board"),
        ("row,column\n5,3\n8,1", "this is a board"),
        ('{"real": [[5, 3], [8, 1]]}', "this is a board"),
        ("Tir 1 : 2 -> 23\nTir 2 : 5\nTir 3 : 16 -> 16", "line 2: cannot read"),
        ("Dear diary", "line 1: cannot read 'Dear diary'"),
        ("x;y;z;t\n1;2;23;9", "line 1: cannot tell from 'x;y;z;t'"),
        ("n,entry,exit\n1,2", "line 2: cannot read"),
        ('{"shots": [[2, 23],\n[5', "line 2: the JSON is broken"),
        ('{"rays": 3}', 'no list "shots"'),
        ('{"shots": [[2, 23], [5]]}', "shot 2: a shot is a pair"),
        ('{"format": 2, "shots": []}', "format version 2 is unknown"),
        ("2 23\n# boite-noire format=2 rules=classic", "format version 2 is unknown"),
        ("Shot history\n2 23\nShot history\n2 4", "it holds 2 reports"),
    ],
)
def test_what_is_unclear_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


def test_ports_are_checked_against_the_size():
    assert parse("40 1", size="10x10") == [(40, 1)]


@pytest.mark.parametrize(
    ("title", "said"),
    [
        ("Nombre de billes : 3", {"balls": "3"}),
        ("Classic rules, 4 balls", {"rules": "classic", "balls": "4"}),
        ("Règles classiques, de 3 à 6 billes", {"rules": "classic", "balls": "3-6"}),
        ("TP 2 - trois billes, grille 10 x 12", {"balls": "3", "size": "10x12"}),
        ("rules=left-turn size=9 balls=1", {"rules": "left-turn", "size": "9x9", "balls": "1"}),
        ("Colonnes : 7\nLignes : 9", {"size": "9x7"}),
        ("balls: 5 rays: 1", {"balls": "5"}),
        ("Balls: 5, 1 rays", {"balls": "5"}),
        ("Number of balls in the box: 5", {"balls": "5"}),
        ("Taille de la grille : 10", {"size": "10x10"}),
        ("Tatham's rules", {"rules": "classic"}),
        ("Nombre de billes trouvées : 3", {}),
        ("Page 1 sur 2", {}),
        ("I found 3 balls", {}),
        ("# 3 balls", {}),
    ],
)
def test_a_clause_that_holds_only_a_setting_is_obeyed(title, said):
    assert parse_shots(f"{title}\n2 23", Settings()) == ([(2, 23)], Settings.parse(said))


@pytest.mark.parametrize(
    "title",
    ["Un exercice classique de programmation", "Not the classic rules", "TP noté, salle 2x3"],
)
def test_rules_or_a_size_in_prose_get_a_note_and_no_more(title):
    notes = []
    assert parse_shots(f"{title}\n2 23", Settings(), notes.append) == ([(2, 23)], Settings())
    assert [note.key for note in notes] == ["note.not_obeyed"]


def test_shots_that_could_be_cells_get_a_note():
    notes = []
    assert len(parse_shots("5,3 8,1 8,6 8,7", Settings(), notes.append)[0]) == 4
    assert [note.key for note in notes] == ["note.like_cells"]


def test_what_a_text_says_comes_before_the_defaults():
    defaults = Settings.parse({"rules": "left-turn", "size": "9x9", "balls": "4"})
    shots, settings = parse_shots("3 balls\ntop 1 H", Settings(), id, defaults)
    assert (shots, settings.counts, settings.grid) == ([(36, None)], range(3, 4), Grid(9, 9))


def test_an_option_overrides_a_title_but_not_its_size():
    notes, asked = [], Settings.parse({"balls": "5"})
    assert parse_shots("3 balls\n2 23", asked, notes.append)[1] == asked
    assert len(notes) == 1
    with pytest.raises(InputError, match="its grid is 9x9, not 8x8"):
        parse("9x9\n2 23", size="8x8")


@pytest.mark.parametrize("language", [Language(code) for code in LANGUAGES], ids=LANGUAGES)
def test_a_ports_side_reads_back(language):
    grid = Grid(3, 5)
    names = [language(side_of(port, grid)) for port in grid.ports]
    assert [typed_port(name, grid) for name in names] == list(grid.ports)
    assert [typed_port(t, grid) for t in ("top 1", "left 1", "bas 1", "est 1")] == [16, 1, 4, 11]


@pytest.mark.parametrize(
    ("typed", "shots"),
    [("top 3", [(6, 30)]), ("est 2", [(6, 23)]), ("0", [(6, None)]), ("haut 1 R", [(32, 32)])],
)
def test_an_answer_at_a_prompt(typed, shots):
    assert answered_shots(typed, 6, Grid(8, 8)) == shots
