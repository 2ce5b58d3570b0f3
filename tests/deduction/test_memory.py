import weakref

from support.reference import box_of

from boite_noire._deduction.deduce import deduce


def test_listed_boards_are_freed_without_the_collector():
    """The program runs it rarely, so boards held by a cycle pile up with every game."""
    start = deduce(box_of(size=(3, 3)), (), 0)
    start.chances(1)
    exits = weakref.ref(start.exits)
    del start
    assert exits() is None
