import os

import pytest


def missing(what):
    """CI installs everything that the tests need, so there it may not be missing."""
    stop = pytest.fail if os.environ.get("BOITE_NOIRE_NO_SKIPS") else pytest.skip
    stop(f"{what} is not installed")
