"""The bound that comes from a group's size alone. The kernels compile it too."""


def size_bound(size: int, most_parts: int, most_removed: int) -> int:
    """A lower bound on the total for `size` classes, given what one ray can do at best.

    Each term counts the classes that still need a ray after k of them, in two ways:

    Branching: if no port makes more than b parts, k rays make at most b^k, so at most b^k - 1
    classes are finished while any others are left.
    Peeling: if no port has more than r classes outside its largest part, a box that always gives
    the commonest outcome still has `size - k * r` of them together.

    Both limits hold in every subgroup. A class counts as one board, which only lowers the bound.
    """
    total, together, reach = 0, size, 1
    while together > 1 or size > reach:
        total += max(together, size - reach + 1)
        together -= most_removed
        reach *= most_parts if reach < size else 1
    return total
