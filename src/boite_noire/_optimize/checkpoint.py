"""The results of finished tasks, in an SQLite file, so that a kill loses at most a moment's work.

The search is a fixed program over its tasks' results. To resume, it simply runs again and finds
them here.
"""

import hashlib
import json
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from boite_noire._base.errors import bad_input
from boite_noire._box.box import Box
from boite_noire._optimize.tasks import KERNELS, SOUND_SINCE, Result, Task

FORMAT = 2
"""Version 1 had no column for the kernels, which were of edition 1."""
APPLICATION = int.from_bytes(b"BNck")
COMMIT_EVERY = 1.0
"""Seconds."""


def subject_of(box: Box, objective: str) -> str:
    return f"{box.rules.name} {box.grid} {box.balls} {objective}"


def name_of(task: Task) -> str:
    return json.dumps(task, separators=(",", ":"))


class Checkpoint:
    def __init__(self, path: Path, box: Box, objective: str) -> None:
        """Read and check the file if there is one; it is not touched unless it passes."""
        self._path, self._subject = path, subject_of(box, objective)
        self._results: dict[str, Result] = {}
        self._unsaved: list[str] = []
        self._saved_at = time.monotonic()
        if not path.exists():
            self._create()
        if self._load() < FORMAT:
            with self._writing(path) as database:
                database.execute("BEGIN")
                database.execute("ALTER TABLE results ADD COLUMN kernels INTEGER DEFAULT 1")
                database.execute(f"PRAGMA user_version = {FORMAT}")

    def __len__(self) -> int:
        return len(self._results)

    def get(self, task: Task) -> Result | None:
        return self._results.get(name_of(task))

    def put(self, task: Task, result: Result) -> None:
        self._results[name_of(task)] = result
        self._unsaved.append(name_of(task))

    def save(self, *, now: bool = False) -> None:
        if self._unsaved and (now or time.monotonic() > self._saved_at + COMMIT_EVERY):
            results = [(name, self._results[name]) for name in self._unsaved]
            rows = [(name, *r, self._seal(name, r, KERNELS), KERNELS) for name, r in results]
            with self._writing(self._path) as database:
                database.executemany(
                    "INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?)", rows
                )
            self._unsaved, self._saved_at = [], time.monotonic()

    def _seal(self, name: str, result: Result, kernels: int) -> bytes:
        text = f"{self._subject} {name} {result.value} {result.seconds}"
        text += f" {kernels}" if kernels > 1 else ""
        return hashlib.sha256(text.encode() + result.tree).digest()[:8]

    @contextmanager
    def _writing(self, path: Path) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(path)) as database, database:
                yield database
        except (sqlite3.Error, OSError) as error:
            raise bad_input("unwritable", file=self._path, reason=error) from None

    def _create(self) -> None:
        """In version 1, so that every checkpoint comes by its columns in the same way."""
        draft = self._path.with_name(f".boite-noire-{os.urandom(6).hex()}.tmp")
        try:
            with self._writing(draft) as database:
                database.execute(f"PRAGMA application_id = {APPLICATION}")
                database.execute("PRAGMA user_version = 1")
                database.execute("CREATE TABLE subject (name TEXT)")
                database.execute(
                    "CREATE TABLE results"
                    " (task TEXT PRIMARY KEY, value INTEGER, seconds REAL, tree BLOB, seal BLOB)"
                )
                database.execute("INSERT INTO subject VALUES (?)", [self._subject])
            draft.replace(self._path)
        finally:
            if draft.exists():
                draft.unlink()

    def _load(self) -> int:
        """Returns the format version."""
        damaged = bad_input("checkpoint_damaged", file=self._path)
        try:
            # Not read-only: after a kill, SQLite must be able to undo a half-made commit.
            with closing(sqlite3.connect(self._path)) as database:

                def first(query: str) -> Any:
                    return database.execute(query).fetchone()[0]

                if first("PRAGMA application_id") != APPLICATION:
                    raise damaged
                if not 1 <= (version := int(first("PRAGMA user_version"))) <= FORMAT:
                    raise bad_input(
                        "checkpoint_format", file=self._path, version=version, known=FORMAT
                    )
                pages = database.execute(
                    "SELECT * FROM pragma_page_count, pragma_page_size"
                ).fetchone()
                if (
                    first("PRAGMA integrity_check") != "ok"
                    or self._path.stat().st_size != pages[0] * pages[1]
                ):
                    raise damaged
                if (found := first("SELECT name FROM subject")) != self._subject:
                    raise bad_input(
                        "checkpoint_other", file=self._path, found=found, asked=self._subject
                    )
                columns = "*" if version > 1 else "*, 1"
                for name, *fields, seal, kernels in database.execute(
                    f"SELECT {columns} FROM results"
                ):
                    if seal != self._seal(name, result := Result(*fields), kernels):
                        raise damaged
                    if kernels >= SOUND_SINCE:
                        self._results[name] = result
                return version
        except (sqlite3.Error, TypeError, UnicodeError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 255
            if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
                raise bad_input("checkpoint_locked", file=self._path) from None
            if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY):
                raise bad_input("unreadable", file=self._path, reason=error) from None
            raise damaged from None
