"""Folders and zips as one kind of tree, which is read in memory and within limits."""

import io
import os
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path, PurePath
from typing import NamedTuple

from boite_noire._base.errors import InputError, bad_input
from boite_noire._base.language import Amount
from boite_noire._formats.files import read_up_to, reason

MOST_FILES = 10_000
MOST_UNPACKED = 1_000_000_000
LARGEST_INNER_ZIP = 100_000_000
MOST_ZIPS_DEEP = 3
DEEPEST = 32
"""Folders in folders."""
LITTER = {"__macosx", "desktop.ini", "thumbs.db", "__pycache__", "node_modules"}
UTF_8_NAMES = 0x800


Entry = tuple[list[str], zipfile.ZipInfo | None]
"""The path of a file in a zip, or of a folder."""


class Node(NamedTuple):
    name: str
    place: str
    """Its path, as it is shown."""
    size: int = 0
    read: Callable[[], bytes] | None = None
    children: Callable[[], list["Node"]] | None = None
    """A folder's, or a zip's. Both functions raise InputError."""


def is_litter(name: str) -> bool:
    """Hidden, or left by a system or an editor."""
    return name.startswith((".", "~$")) or name.lower() in LITTER


@contextmanager
def opening(place: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except OSError as error:
        raise bad_input("unreadable", file=place, reason=reason(error)) from None
    except Exception:
        # Each of a zip's codecs has its own error for damaged data, and so has a password.
        raise bad_input("zip_damaged", file=place) from None


def on_disk(place: str, above: frozenset[str] = frozenset()) -> Node:
    """Links are followed, except back to a folder `above`. Pipes and devices are left out."""
    path, real = Path(place), os.path.realpath(place)

    def children() -> list[Node]:
        with opening(place):
            names = sorted(name for name in os.listdir(place) if not is_litter(name))  # noqa: PTH208
        paths, seen = [str(path / name) for name in names], above | {real}
        kept = (p for p in paths if os.path.isfile(p) or os.path.isdir(p) or not os.path.exists(p))  # noqa: PTH110, PTH112, PTH113
        return [on_disk(p, seen) for p in kept if os.path.realpath(p) not in seen]

    def read() -> bytes:
        with opening(place):
            return path.read_bytes()

    def unzip() -> list[Node]:
        with opening(place):
            return in_zip(place, io.BytesIO(read()) if size < LARGEST_INNER_ZIP else path, 1)

    name, size = Path(os.path.abspath(place)).name, 0  # noqa: PTH100
    if os.path.isdir(place):  # noqa: PTH112
        return Node(name, place, children=children)
    with suppress(OSError):
        size = path.stat().st_size
    return Node(name, place, size, read, unzip if is_zip(name) else None)


def is_zip(name: str) -> bool:
    return PurePath(name).suffix.lower() == ".zip"


def name_in_zip(entry: zipfile.ZipInfo) -> str:
    # macOS writes UTF-8 without saying so.
    with suppress(UnicodeError):
        if not entry.flag_bits & UTF_8_NAMES:
            return entry.filename.encode("cp437").decode()
    return entry.filename


def in_zip(place: str, source: io.BytesIO | Path, depth: int) -> list[Node]:
    if depth > MOST_ZIPS_DEEP:
        raise bad_input("zip_deep", file=place, most=MOST_ZIPS_DEEP)
    archive, entries = zipfile.ZipFile(source), list[Entry]()
    for entry in archive.infolist():
        name = unicodedata.normalize("NFC", name_in_zip(entry)).replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".", "..")]
        # A folder is kept even if it holds only litter, since it may be a student's.
        kept = next((parts[:i] for i, part in enumerate(parts) if is_litter(part)), None)
        if (kept is None and parts) or (kept and len(entries) < MOST_FILES):
            entries.append((kept or parts, None if kept or name.endswith("/") else entry))
        if len(entries) > MOST_FILES * 2:
            break
    files = [entry for _, entry in entries if entry]
    if len(files) > MOST_FILES or len(entries) > MOST_FILES * 2:
        raise bad_input("many_files", file=place, most=Amount(MOST_FILES))
    if sum(entry.file_size for entry in files) > MOST_UNPACKED:
        raise bad_input("zip_large", file=place, most=Amount(MOST_UNPACKED // 10**6))

    def file(name: str, place: str, entry: zipfile.ZipInfo) -> Node:
        def read() -> bytes:
            # Reading stops at the size that the zip declares.
            with opening(place), archive.open(entry) as opened:
                return read_up_to(opened, entry.file_size + 1)

        def unzip() -> list[Node]:
            if entry.file_size > LARGEST_INNER_ZIP:
                raise bad_input("zip_large", file=place, most=Amount(LARGEST_INNER_ZIP // 10**6))
            with opening(place):
                return in_zip(place, io.BytesIO(read()), depth + 1)

        return Node(name, place, entry.file_size, read, unzip if is_zip(name) else None)

    def folder(place: str, inside: list[Entry]) -> list[Node]:
        nodes, below = list[Node](), defaultdict[str, list[Entry]](list)
        for (name, *rest), entry in inside:
            if entry and not rest:
                nodes.append(file(name, f"{place}/{name}", entry))
            else:
                below[name] += [(rest, entry)] if rest else []
        for name, held in below.items():
            path = f"{place}/{name}"
            nodes.append(Node(name, path, children=partial(folder, path, held)))
        return sorted(nodes, key=lambda node: node.name)

    return folder(place, entries)


def files_in(node: Node, most: int, unzip: bool = True) -> Iterator[Node | tuple[Node, InputError]]:
    """With the cause for a folder that cannot be opened. Raises InputError past `most` nodes."""
    waiting, met, unpacked = [(node, 0)], 0, 0
    while waiting:
        each, depth = waiting.pop()
        met, unpacked = met + 1, unpacked + each.size * bool(each.children and unzip)
        if met > most + 1 or depth > DEEPEST:
            raise bad_input("many_files", file=node.place, most=Amount(most))
        if unpacked > MOST_UNPACKED:
            raise bad_input("zip_large", file=node.place, most=Amount(MOST_UNPACKED // 10**6))
        if not each.children or (each.read and not unzip):
            yield each
            continue
        try:
            waiting += [(child, depth + 1) for child in reversed(each.children())]
        except InputError as error:
            yield each, error
