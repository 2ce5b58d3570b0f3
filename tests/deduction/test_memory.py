import tracemalloc
import weakref

from support.reference import box_of

from boite_noire._deduction.deduce import deduce
from boite_noire._formats.files import read_text
from boite_noire._strategies.by_name import SHIPPED_FOLDER
from boite_noire._strategies.tree_file import read_plan


def test_listed_boards_are_freed_without_the_collector():
    """The program runs it rarely, so boards held by a cycle pile up with every game."""
    start = deduce(box_of(size=(3, 3)), (), 0)
    start.chances(1)
    exits = weakref.ref(start.exits)
    del start
    assert exits() is None


def test_no_reader_sets_aside_as_much_as_its_limit(tmp_path):
    """A browser's memory never shrinks."""
    (shots := tmp_path / "shots").write_text("2 23\n")
    tree = SHIPPED_FOLDER / "classic-8x8-1-mean.tree"
    # Unpacking a tree takes up to the 64 MB of LZMA's dictionary.
    for read, path, most in (read_text, shots, 10**6), (read_plan, tree, 10**8):
        read(str(path))
        tracemalloc.start()
        read(str(path))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < most
