"""Fingerprints of this package's source, to tell one release's compiled code from another's."""

import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]


@cache
def digest_of(*patterns: str) -> str:
    digest = hashlib.sha256()
    for pattern in patterns:
        for path in sorted(PACKAGE.glob(pattern), key=Path.as_posix):
            # As text, so that a checkout with other line ends is the same release.
            digest.update(path.read_text("utf-8").encode())
    return digest.hexdigest()


def kernels_digest() -> str:
    """Of the kernels, and of every module whose functions or constants they compile in."""
    return digest_of(
        "_table/*_kernel.py",
        "_table/jit.py",
        "_optimize/kernels/*.py",
        "_optimize/tasks.py",
        "_optimize/counting.py",
    )
