"""Within Pyodide: turn each folder of /work/in, the standard library and each tree into an archive.

Compiling is most of the time that Python takes to start. So the modules that the page loads are
shipped compiled, and the others as source, which is smaller.
"""

import json
import marshal
import pkgutil
import re
import sys
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

WORK = Path("/work")
LEFT_OUT = re.compile(
    r"(^|/)(tests|examples|include|f2py|_pyinstaller)/|\.(pyi|pxd|a|h|c)$|\.(dist-info|data)/"
    r"|^(unittest|xml|xmlrpc|_pyrepl|wsgiref|multiprocessing)/|^(pdb|doctest|pydoc)\.py"
    r"|^boite_noire/(_cli|_optimize/kernels|_web/server)/|\.tree$"
)
LOADED_LATER = "numpy.random", "chardet", "pysat.solvers", "encodings.cp437"


def compiled(name: str, source: bytes) -> bytes:
    """A .pyc that is never checked against its source."""
    code = compile(source, name, "exec", dont_inherit=True)
    return MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8) + marshal.dumps(code)


def archive(part: str, files: dict[str, bytes]) -> None:
    """The same files give the same bytes, so a new release fetches only what has changed."""
    with ZipFile(WORK / "out" / f"{part}.zip", "w") as out:
        for name, data in sorted(files.items()):
            module = name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            if name.endswith(".py") and (module in loaded or part == "boite_noire"):
                name, data = f"{name}c", compiled(name, data)
            out.writestr(ZipInfo(name), data, ZIP_DEFLATED, 9)


folders = sorted((WORK / "in").iterdir())
sys.path += map(str, folders)
sys.dont_write_bytecode = True
web = import_module("boite_noire._web")
for module in pkgutil.iter_modules(web.__path__, "boite_noire._web."):
    import_module(module.name)
for name in LOADED_LATER:
    import_module(name)
sys.modules["chardet"].detect("é".encode("cp1252"))
loaded = set(sys.modules)

(WORK / "out").mkdir()
for folder in folders:
    paths = {str(path.relative_to(folder)): path for path in folder.rglob("*") if path.is_file()}
    files = {name: path.read_bytes() for name, path in paths.items() if not LEFT_OUT.search(name)}
    # The page always plays `best`. An empty file stands for each tree, and opening it fetches it.
    for name, path in paths.items():
        if name.endswith("-mean.tree"):
            archive(path.name, {name: path.read_bytes()})
            files[name] = b""
    archive(folder.name, files)
with ZipFile(WORK / "python_stdlib.zip") as library:
    archive("stdlib", {n: library.read(n) for n in library.namelist() if not LEFT_OUT.search(n)})

setups = {
    code: web.setup.setup_scene(web.requests.PageLanguage(code)) for code in web.setup.LANGUAGES
}
(WORK / "out" / "setup.json").write_text(json.dumps(setups))
