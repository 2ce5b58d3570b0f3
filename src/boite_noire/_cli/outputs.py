"""Where a result may go: never over an input, nor under a name that promises another format."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePath
from stat import S_ISREG

from boite_noire._base.errors import bad_input
from boite_noire._formats.files import descriptor_named

FORMATS = (
    *(".csv", ".json", ".html", ".htm"),
    *(".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf"),
    *(".doc", ".docx", ".odt", ".xls", ".xlsx", ".ods"),
)


def ending_of(output: str | None) -> str:
    return PurePath(output or "").suffix.lower()


def require_format(output: str | None, writes: Iterable[str]) -> None:
    if (suffix := ending_of(output)) in FORMATS and suffix not in writes:
        raise bad_input("output_format", file=output, suffix=suffix)


def require_not_input(output: str, inputs: Iterable[str]) -> None:
    """Standard input counts, and so does the source of a user's strategy with all it imports."""
    if not os.path.isfile(output) or descriptor_named(output) is not None:  # noqa: PTH113
        return
    modules = (getattr(module, "__dict__", {}).get("__file__") for module in sys.modules.values())
    sources: list[str | int] = [0, *inputs, *(file for file in modules if isinstance(file, str))]
    if any(is_same_file(source, output) for source in sources):
        raise bad_input("overwrites_input", file=output)


def is_same_file(source: str | int, output: str) -> bool:
    with suppress(OSError, ValueError):
        status = os.stat(source)  # noqa: PTH116
        return S_ISREG(status.st_mode) and os.path.samestat(status, os.stat(output))  # noqa: PTH116
    return False
