import pytest
from support.reference import DATA, EXAMPLE_SHOTS

from boite_noire import InputError
from boite_noire._formats.settings import Settings
from boite_noire._formats.shots import parse_shots, read_shots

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
        "Résultat du lundi, partie de Paul\n2,23\n5,H\n16,R",
        "[(2, 23), (5, None), (16, 16)]",
        "[\n [\n  2,\n  23\n ],\n [5, null], [16, 16]\n]",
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
        ("5 0", "line 1: port 0 does not exist"),
        ("-2 23", "line 1: port -2 does not exist"),
        ("2 absrobed\n5 H", "line 1: cannot read '2 absrobed'"),
        ("LANCEMNT : 2 SORTIE : 23\n5 H", "line 1: cannot read"),
        ("l 23\n5 H", "line 1: cannot read"),
        ("SORTIE : 23 LANCEMENT : 2", "line 1: cannot read"),
        ("2 23\n5;\n", "line 2: cannot read '5;'"),
        ("2 23\n2.5 3", "line 2: cannot read"),
        ("2 23\n5 ?", "line 2: cannot read"),
        ("2 23\nthat was all", "line 2: cannot read"),
        ("entry,exit\n#N/A,23\n5,H", "line 2: cannot read '#N/A,23'"),
        ("entry,exit\n2,23\n###,5", "line 3: cannot read"),
        ("Shot;Position;Exit\n1;6;24", "line 1: cannot tell which columns"),
        ("Le rayon 2 sort en 23\n6 4", "line 1: cannot read"),
        ("Le rayon 5 est absorbé\n6 4", "line 1: cannot read"),
        ("Shot #1: 2 23\n6 4", "line 1: cannot read"),
        ("12/03\n6 4", "line 1: cannot read"),
        ("Dear diary", "line 1: cannot read 'Dear diary'"),
        ("x;y;z;t\n1;2;23;9", "line 2: cannot tell which columns"),
        ("n,entry,exit\n1,2", "line 2: '1,2' does not match the 3 columns"),
        ('{"shots": [[2, 23],\n[5', "line 2: the JSON is broken"),
        ('{"rays": 3}', 'no list "shots"'),
        ('{"shots": [[2, 23], [5]]}', "shot 2: a shot is a pair"),
        ('{"format": 2, "shots": []}', "format version 2 is unknown"),
        ("2 23\n# boite-noire format=2 rules=classic", "format version 2 is unknown"),
        ("Shot history\n2 23\nShot history\n2 4", "line 3: the heading"),
    ],
)
def test_what_is_unclear_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


def test_ports_are_checked_against_the_size():
    assert parse("40 1", size="10x10") == [(40, 1)]
