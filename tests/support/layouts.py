"""A game printed as a student's program might print it, in a layout drawn at random."""

SYMBOLS = [
    ("BI", "0"), ("O", "."), ("X", "-"), ("1", "0"), ("*", "."), ("o", "_"), ("●", "·"),
    ("B", "."), ("@", "."), ("#", "."), ("BI", ".."), ("True", "False"),
]  # fmt: skip
HEADINGS = [
    ("Grille réelle", "Grille supposée", "Historique des tirs"),
    ("Voici la vraie grille", "Votre proposition", "Liste des coups"),
    ("GRILLE REELLE", "GRILLE DU JOUEUR", "HISTORIQUE"),
    ("Grille rÚelle", "Grille supposÚe", "RÚcapitulatif"),
    ("Billes cachées", "Billes trouvées", "Tirs"),
    ("Actual grid", "My guess", "Shot log"),
    ("Hidden board", "Your answer", "Moves"),
    ("Solution", "Player grid", ""),
]
DECORATIONS = ["{}", "{} :", "=== {} ===", "## {}", "[ {} ]", "{}\n------------", "*** {} ***"]
COUNTS = [
    "Nombre de rayons tirés : {}", "Rays fired: {}", "Vous avez tiré {} rayons.", "{} tirs",
    "Number of shots\n{}", "nb_rayons = {}", "Total : {} coups", "You used {} rays in all.",
]  # fmt: skip
HISTORIES = [
    # A header, then the lines for a ray that comes out, is absorbed, and is reflected.
    ("", "LANCEMENT : {p} SORTIE : {e}", "LANCEMENT : {p} ABSORBTION ( ou boucle!! )", ""),
    ("", "{p} -> {e}", "{p} -> absorbé", "{p} -> réfléchi"),
    ("", "{p} {e}", "{p} H", "{p} R"),
    ("", "{p:02} => {e:02}", "{p:02} => 0", ""),
    ("", "{n}. {p} → {e}", "{n}. {p} → absorbed", "{n}. {p} → {p} (reflected)"),
    ("", "Tir {n} : entrée {p}, sortie {e}", "Tir {n} : entrée {p}, absorbé", ""),
    ("", "#{n}: in {p}, out {e}", "#{n}: in {p}, hit", "#{n}: in {p}, bounced back"),
    ("", "coup {z} : depart {p} arrivee {e}", "coup {z} : depart {p} arrivee -1", ""),
    ("", "Le rayon lancé en {p} est sorti en {e}.", "Le rayon lancé en {p} a été absorbé.", ""),
    ("", "Ray from {p} exits at {e}", "Ray from {p} did not come out", "Ray from {p} came back"),
    ("", "({p}, {e})", "({p}, None)", ""),
    ("", "{{'origine': {p}, 'issue': {e}}}", "{{'origine': {p}, 'issue': 'absorbé'}}", ""),
    ("", "Port (1-32) ? {p}\nSortie : {e}", "Port (1-32) ? {p}\nAbsorbé !", ""),
    ("", "Shot {n}/{t}: {p} --> {e} (2 points)", "Shot {n}/{t}: {p} --> X (1 point)", ""),
    ("Origine\tIssue", "{p}\t{e}", "{p}\tAbsorbé", ""),
    ("sortie;entrée", "{e};{p}", "A;{p}", "R;{p}"),
    ("| # | Entry | Exit |\n|---|---|---|", "| {n} | {p} | {e} |", "| {n} | {p} | - |", ""),
    ("N°  Départ  Arrivée  Résultat", "{n}  {p}  {e}  sorti", "{n}  {p}  -  absorbé", ""),
]
PROSE = [
    "TP 4 - groupe 3", "Un exercice classique de programmation", "Bravo, vous avez gagné !",
    "3 billes sur 4", "Score: 4/4", "Appuyez sur une touche pour continuer...", "$ ./blackbox",
    "Student 07, 2025-03-12 10:30", "Process finished with exit code 0", "Temps : 0.25 s",
    "Rejouer (o/n) ? n", "Légende : B = bille, . = case vide", "Thanks for playing!",
]  # fmt: skip


def drawer(random, grid):
    """A function from a board to the lines of its drawing."""
    ball, empty = random.choice(SYMBOLS)
    frame = random.choice(["", "", "+", "**", "┌", "cells", "list", "compact"])
    rulers = random.choice(["", "ports", "counted", "from 0", "letters"])
    if frame == "cells" and random.random() < 0.5:
        ball, empty = ball[0], " "
    width = max(2, len(empty))
    columns, rows = range(1, grid.columns + 1), range(1, grid.rows + 1)
    top = {
        "ports": [grid.port_at[0, c] for c in columns],
        "counted": columns,
        "from 0": range(grid.columns),
        "letters": [chr(64 + c) for c in columns],
    }.get(rulers)

    def spaced(marks):
        return (" | " if frame == "cells" else " ").join(f"{m:>{width}}" for m in marks)

    def draw(board):
        marks = [[ball if (r, c) in board else empty for c in columns] for r in rows]
        if frame == "list":
            return [str(row).replace("'", "" if empty in "0False" else "'") for row in marks]
        if frame == "compact" and len(ball) == 1:
            return ["".join(row) for row in marks]
        wall = {"+": "|", "cells": "|", "**": "**", "┌": "│"}.get(frame, "")
        inside = len(spaced(marks[0])) + 2
        rule = {
            "+": ["   +" + "-" * inside + "+"],
            "cells": ["   +" + ("-" * (width + 2) + "+") * grid.columns],
            "**": ["   " + spaced(["**"] * (grid.columns + 2))],
            "┌": ["   ┌" + "─" * inside + "┐"],
        }.get(frame, [])
        lines = ["     " + spaced(top).replace("|", " ")] if top else []
        for r, row in zip(rows, marks, strict=True):
            left = r - (rulers == "from 0") if top else ""
            right = grid.port_at[r, grid.columns + 1] if rulers == "ports" else ""
            lines += rule * (r == 1 or frame == "cells")
            lines.append(f"{left:>2} {wall} {spaced(row)} {wall} {right:>2}")
        bottom = [grid.port_at[grid.rows + 1, c] for c in columns]
        return [*lines, *rule, *["     " + spaced(bottom).replace("|", " ")] * (rulers == "ports")]

    return draw


def lister(random):
    cell, between = random.choice(
        [
            ("({r}, {c})", " "),
            ("[{r},{c}]", ", "),
            ("Bille {n} : ligne {r}, colonne {c}", "\n"),
            ("- col {c} row {r}", "\n"),
            ("{r} {c}", "\n"),
        ]
    )
    first = random.choice([1, 1, 0])

    def listed(board):
        cells = enumerate(sorted(board), 1)
        texts = (cell.format(n=n, r=r - 1 + first, c=c - 1 + first) for n, (r, c) in cells)
        return between.join(texts).split("\n")

    return listed


def layout(random, grid):
    """A function from the four parts of a game to its report."""
    is_listed = random.random() < 0.2
    draw = lister(random) if is_listed else drawer(random, grid)
    names, decoration = random.choice(HEADINGS), random.choice(DECORATIONS)
    has_headings = is_listed or random.random() < 0.9
    is_beside = not is_listed and random.random() < 0.15
    counted, (header, *forms) = random.choice(COUNTS), random.choice(HISTORIES)
    between = ", " if not header and "\n" not in forms[0] and random.random() < 0.1 else "\n"
    order = random.sample(range(4), 4) if has_headings and random.random() < 0.4 else range(4)
    before, after = (random.sample(PROSE, random.randint(0, 3)) for _ in range(2))
    gap = random.choice(["\n", "\n\n"]) if has_headings else "\n\n"

    def headed(name, lines):
        return [*[decoration.format(name)] * bool(name and has_headings), *lines]

    def shot(n, port, end, total):
        form = forms[1] if end is None else (end == port and forms[2]) or forms[0]
        return form.format(n=n, z=n - 1, p=port, e=end, t=total)

    def report(real, guess, count, shots):
        history = between.join(shot(n, *each, len(shots)) for n, each in enumerate(shots, 1))
        parts = [headed(names[0], draw(real)), headed(names[1], draw(guess))]
        if is_beside:
            width = max(map(len, draw(real))) + 8
            lines = [a.ljust(width) + b for a, b in zip(draw(real), draw(guess), strict=True)]
            parts = [[names[0].ljust(width) + names[1]] * has_headings + lines, []]
        parts += [[counted.format(count)], headed(names[2], [*filter(None, [header]), history])]
        blocks = [before, *(parts[i] for i in order), after]
        return gap.join("\n".join(block) for block in blocks if block) + "\n"

    return report
