"""Text in whatever encoding it was saved in, and files that are written whole or not at all."""

import errno
import os
import re
import sys
import time
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Literal, TypeVar

from boite_noire._base.errors import InputError, bad_input, message_of
from boite_noire._base.language import Message
from boite_noire._base.time_limit import TimeLimit, time_limit

T = TypeVar("T")

MOST_BYTES = 8_000_000
PIECE = 1 << 16
LEAST_SECONDS = 2
"""However short the limit on thinking, there is time to read an ordinary file."""
ENCODINGS = "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"
"""Left to choose among all, chardet misreads a few words of Windows-1252."""
AS_PROSE = re.sub(rb"[!-~\x1a\x1b]", b"x", bytes(range(256)))
"""It is shown ASCII as letters, or it takes figures, colours or "OTTO" for binary data."""
# Terminal colours, zero-width marks, and the end-of-file byte of DOS.
INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\u200b-\u200f\u202a-\u202e\u2060\ufeff\x1a]")
ACCENT = re.compile("[\u0300-\u036f]")
REASONS = {
    errno.ENOENT: "missing",
    errno.ENOTDIR: "missing",
    errno.EISDIR: "folder",
    errno.EACCES: "forbidden",
    errno.EPERM: "forbidden",
    errno.EROFS: "forbidden",
    errno.ENOSPC: "full",
    errno.EADDRINUSE: "in_use",
}
PATIENCE = 2
"""Seconds to wait for a file that another program holds."""
HELD = (PermissionError,) if os.name == "nt" else ()
"""Windows can neither replace a file that is being read, nor read one that is being replaced."""
MOST_LINKS = 40


def patiently(action: Callable[[], T], busy: tuple[type[OSError], ...]) -> T:
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            return action()
        except busy:
            if time.monotonic() >= deadline:
                raise
            time.sleep(0.005)


def reason(error: OSError) -> object:
    known = REASONS.get(error.errno or 0)
    return Message(f"reason.{known}") if known else error.strerror or str(error)


def source_name(source: str) -> object:
    return Message("place.stdin") if source == "-" else source


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put a place, unless it is None, in front of any complaint about input."""
    try:
        yield
    except InputError as error:
        if place is None:
            raise
        raise bad_input("located", place=place, cause=message_of(error)) from None


@contextmanager
def reading(source: str, seconds: float) -> Iterator[None]:
    """Name the file in any complaint, and give up on it once time is up."""
    with located(source_name(source)), time_limit(TimeLimit(max(seconds, LEAST_SECONDS))):
        yield


def line_name(number: int) -> Message:
    return Message("place.line", line=number)


def read_up_to(stream: IO[bytes], most: int) -> bytes:
    """In pieces, since `read` sets aside all that it is asked for."""
    data = bytearray()
    while piece := stream.read(min(PIECE, most - len(data))):
        data += piece
        if len(piece) < PIECE:
            # A terminal would wait for a second Ctrl-D.
            break
    return bytes(data)


def read_text(source: str) -> str:
    """The text of a file, or of standard input for `-`, with plain spaces and line ends."""
    try:
        if source != "-":
            with patiently(lambda: Path(source).open("rb"), HELD) as file:
                data = read_up_to(file, MOST_BYTES + 1)
        else:
            data = read_up_to(sys.stdin.buffer, MOST_BYTES + 1) if sys.stdin else b""
    except OSError as error:
        raise bad_input("unreadable", file=source_name(source), reason=reason(error)) from None
    with located(source_name(source)):
        if len(data) > MOST_BYTES:
            raise bad_input("too_large", most=MOST_BYTES // 10**6)
        return tidy(decode(data))


def encoding_of(data: bytes) -> str | None:
    """None if it is not text."""
    # Loaded here because a default game reads nothing.
    from chardet import detect

    sample = data.translate(AS_PROSE)
    return detect(sample, max_bytes=MOST_BYTES, include_encodings=ENCODINGS)["encoding"]


def decode(data: bytes) -> str:
    encoding = encoding_of(data)
    # Almost any short run of bytes decodes as UTF-16.
    if not encoding or "\0" in (text := data.decode(encoding, "replace")).rstrip("\0"):
        raise bad_input("not_text")
    return text


def normalized(form: Literal["NFD", "NFKC"], text: str) -> str:
    """A few characters at a time, since sorting a long run of accents is quadratic."""
    if text.isascii():
        return text
    return re.sub(r".?[^\0-\x7f]{1,32}", lambda run: unicodedata.normalize(form, run[0]), text)


def tidy(text: str) -> str:
    return "\n".join(normalized("NFKC", INVISIBLE.sub("", text)).splitlines())


def folded(text: str) -> str:
    """In lower case and without accents, for matching words."""
    return ACCENT.sub("", normalized("NFD", text.casefold()))


def write_file(target: str, data: bytes) -> None:
    try:
        if target.endswith(("/", os.sep)):
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
        if (descriptor := descriptor_named(target)) is None:
            replace(Path(target), data)
        else:
            # Opening it again would empty a file that the shell is appending to.
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
    except OSError as error:
        raise bad_input("unwritable", file=target or '""', reason=reason(error)) from None


def descriptor_named(name: str) -> int | None:
    """The open file that a name such as `/dev/stdout` or `/dev/fd/3` stands for."""
    path, descriptors = Path(name), os.path.realpath("/dev/fd")
    for _ in range(MOST_LINKS):
        if re.fullmatch("[0-9]{1,9}", path.name) and os.path.realpath(path.parent) == descriptors:
            return int(path.name)
        if not os.path.islink(path):  # noqa: PTH114
            break
        path = path.parent / path.readlink()
    return None


def replace(path: Path, data: bytes) -> None:
    if path.exists() and not path.is_file():
        # A device or a pipe must be written to, not replaced.
        path.write_bytes(data)
        return
    path = Path(os.path.realpath(path))
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    draft = path.with_name(f".boite-noire-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        # The file may be new, and some network shares refuse to set a mode.
        with suppress(OSError):
            draft.chmod(path.stat().st_mode)
        patiently(lambda: draft.replace(path), HELD)
    finally:
        if draft.exists():
            draft.unlink()
