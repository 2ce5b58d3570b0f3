import re
from pathlib import Path

import boite_noire

PACKAGE = Path(boite_noire.__file__).parent
TOUR = (Path(__file__).parent.parent / "docs" / "architecture.md").read_text("utf-8")


def test_imports_run_down_the_layers_of_the_architecture_page():
    rows = (line.split("|")[2] for line in TOUR.splitlines() if line.startswith("| "))
    order = ["__main__", "__init__", *re.findall(r"`(_\w+)`", "".join(rows))]
    for path in PACKAGE.rglob("*.py"):
        layer = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for imported in re.findall(r"from boite_noire\.(\w+)", path.read_text("utf-8")):
            assert order.index(imported) >= order.index(layer), f"{path.name} imports {imported}"
