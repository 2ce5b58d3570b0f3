import pytest


def slow(*values):
    """One case of a parametrized test, left out of the quick suite."""
    return pytest.param(*values, marks=pytest.mark.slow)
