import ast
import re
from pathlib import Path

import boite_noire

PACKAGE = Path(boite_noire.__file__).parent
TOUR = (Path(__file__).parent.parent / "docs" / "architecture.md").read_text("utf-8")


def test_imports_run_down_the_layers_of_the_architecture_page():
    table = [line.split("|")[1] for line in TOUR.splitlines() if line.startswith("| `_")]
    rows = [["__main__"], ["__init__"], *(re.findall(r"`(_\w+)`", cell) for cell in table)]
    depth = {layer: number for number, row in enumerate(rows) for layer in row}
    for path in PACKAGE.rglob("*.py"):
        layer = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        pattern = r"(?:from|import) boite_noire(?:\.| import )(\w+)"
        for imported in set(re.findall(pattern, path.read_text("utf-8"))) - {layer}:
            assert depth[imported] > depth[layer], f"{path} imports {imported}"


def test_every_module_is_in_a_folder():
    assert {path.stem for path in PACKAGE.glob("*.py")} == {"__init__", "__main__", "_api"}


def test_importing_a_folder_loads_nothing():
    for path in set(PACKAGE.glob("*/**/__init__.py")) - {PACKAGE / "_cli" / "__init__.py"}:
        module = ast.parse(path.read_text("utf-8"))
        assert (bool(ast.get_docstring(module)), len(module.body)) == (True, 1), path
