"""The daemon's durable memory and its queue: one SQLite file on local disk."""

import os
import sqlite3
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, fields
from enum import StrEnum
from pathlib import Path
from typing import Any

from qetriage.errors import QetriageError, UsageError
from qetriage.system.places import Places

SCHEMA_VERSION = 1
LEDGER_FILE = "ledger.sqlite"
INCIDENTS_KEPT = 20

# Paths are blobs because a file name need not be valid Unicode.
_SCHEMA = f"""
BEGIN;
CREATE TABLE facts (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE folders (id INTEGER PRIMARY KEY, root BLOB NOT NULL, out BLOB NOT NULL, UNIQUE (root, out));
CREATE TABLE incidents (id INTEGER PRIMARY KEY, at REAL NOT NULL, message TEXT NOT NULL);
CREATE TABLE files (
    folder INTEGER NOT NULL, name BLOB NOT NULL, state TEXT NOT NULL, reason TEXT, stamp TEXT, size INTEGER,
    arrived REAL, due REAL, attempts INTEGER, crashes INTEGER, interrupted INTEGER, requested INTEGER,
    gone INTEGER, digest TEXT, signature TEXT, finished REAL, output BLOB, page BLOB,
    segments INTEGER, judged INTEGER, flagged INTEGER, expected_bad REAL, folded BLOB,
    PRIMARY KEY (folder, name)
);
CREATE INDEX by_folded_name ON files (folder, folded);
CREATE INDEX by_size ON files (state, folder, size);
CREATE INDEX by_finish ON files (state, folder, finished);
CREATE INDEX by_due ON files (state, folder, due, size);
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""
_PATH_COLUMNS = ("name", "output", "page")


class State(StrEnum):
    SETTLING = "settling"
    QUEUED = "queued"
    WORKING = "working"
    RETRYING = "retrying"  # the file could not be read, or it stopped a worker
    BLOCKED = "blocked"  # by no fault of its own: the disk, the settings, the model or the cluster
    DONE = "done"
    FAILED = "failed"


FINISHED = (State.DONE, State.FAILED)
UNFINISHED = tuple(state for state in State if state not in FINISHED)


@dataclass(slots=True)
class LedgerEntry:
    folder: int
    name: str  # below the watched folder, with forward slashes
    state: State = State.SETTLING
    reason: str = ""
    stamp: str = ""
    size: int = 0
    arrived: float = 0.0
    due: float = 0.0  # from when it may start; the queue is in this order
    attempts: int = 0
    crashes: int = 0
    interrupted: bool = False  # an attempt may have published without saying so
    requested: bool = False  # someone asked for the result again
    gone: bool = False  # the input was taken away
    # The rest describes the last result, and outlives later attempts.
    digest: str = ""
    signature: str = ""
    finished: float = 0.0
    output: str = ""
    page: str = ""
    segments: int = 0
    judged: int = 0
    flagged: int = 0
    expected_bad: float | None = None


_COLUMNS = [field.name for field in fields(LedgerEntry)]
_SAVE = f"REPLACE INTO files (folded, {', '.join(_COLUMNS)}) VALUES (:folded, :{', :'.join(_COLUMNS)})"
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM files"


def _give_up(error: sqlite3.OperationalError) -> None:
    raise QetriageError(f"the ledger cannot be written ({error}); check the disk of the state folder")


class Ledger:
    """A write that fails is tried again for as long as `on_write_error` returns."""

    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.path = folder / LEDGER_FILE
        self.on_write_error: Callable[[sqlite3.OperationalError], None] = _give_up
        missing = QetriageError(f"{folder}: no daemon has run here; name its state folder with --state")
        if not create and not self.path.is_file():
            raise missing
        try:
            self._database = sqlite3.connect(self.path, timeout=30)
            self._database.row_factory = sqlite3.Row
            version = self._database.execute("PRAGMA user_version").fetchone()[0]
            if version == 0 and create:
                self._database.executescript(_SCHEMA)
        except sqlite3.OperationalError as error:
            raise QetriageError(f"{self.path}: {error}; check its rights and its disk") from error
        except sqlite3.DatabaseError as error:
            raise UsageError(f"{self.path}: {error}; restore it, or delete it to start afresh") from error
        if version == 0 and not create:
            raise missing
        if version > SCHEMA_VERSION:
            raise UsageError(f"{self.path}: written by a newer qetriage; upgrade, or name another --state")

    def close(self) -> None:
        self._database.close()

    def identity(self) -> str:
        if not self.fact("identity"):
            self.set_fact("identity", uuid.uuid4().hex)
        return self.fact("identity")

    def fact(self, key: str) -> str:
        row = self._database.execute("SELECT value FROM facts WHERE key = ?", (key,)).fetchone()
        return row[0] if row else ""

    def set_fact(self, key: str, value: str) -> None:
        self._write("REPLACE INTO facts VALUES (?, ?)", [(key, value)])

    def knows(self, root: Path) -> bool:
        query = "SELECT 1 FROM folders WHERE root = ?"
        return self._database.execute(query, (os.fsencode(root),)).fetchone() is not None

    def folder_id(self, root: Path, out: Path) -> int:
        """The same folder with another output folder is new work, but not under another spelling."""
        key = (os.fsencode(root), os.fsencode(out))
        known = {
            (row[0], row[1]): row[2] for row in self._database.execute("SELECT root, out, id FROM folders")
        }
        if key in known:
            return known[key]
        for spellings, folder in known.items():
            old_root, old_out = (Path(os.fsdecode(spelling)) for spelling in spellings)
            if old_root in Places([root]) and old_out in Places([out]):
                self._write("UPDATE folders SET root = ?, out = ? WHERE id = ?", [(*key, folder)])
                return folder
        self._write("INSERT INTO folders (root, out) VALUES (?, ?)", [key])
        return self._database.execute("SELECT id FROM folders WHERE root = ? AND out = ?", key).fetchone()[0]

    def roots(self) -> dict[int, Path]:
        rows = self._database.execute("SELECT id, root FROM folders")
        return {folder: Path(os.fsdecode(root)) for folder, root in rows}

    def get(self, folder: int, name: str) -> LedgerEntry | None:
        return next(self._select("folder = ? AND name = ?", folder, os.fsencode(name)), None)

    def twin_of(self, entry: LedgerEntry) -> str:
        """Another name, differing only in letter case, that has or is about to have a result."""
        condition = (
            "folder = ? AND folded = ? AND name != ? AND NOT gone AND (digest != '' OR state = 'working')"
        )
        names = map(os.fsencode, (entry.name.casefold(), entry.name))
        return next((twin.name for twin in self._select(condition, entry.folder, *names)), "")

    def entries(self, folder: int, states: Iterable[State] = State) -> Iterator[LedgerEntry]:
        for state in states:
            yield from self._select("state = ? AND folder = ?", state, folder)

    def first(self, folder: int, state: State, order: str, count: int = 1) -> list[LedgerEntry]:
        return list(self._select(f"state = ? AND folder = ? ORDER BY {order} LIMIT ?", state, folder, count))

    def count(self, folder: int, state: State) -> int:
        query = "SELECT count(*) FROM files WHERE state = ? AND folder = ?"
        return self._database.execute(query, (state, folder)).fetchone()[0]

    def save(self, *entries: LedgerEntry) -> None:
        self._write(_SAVE, [_row(entry) for entry in entries])

    def delete(self, *entries: LedgerEntry) -> None:
        keys = [(entry.folder, os.fsencode(entry.name)) for entry in entries]
        self._write("DELETE FROM files WHERE folder = ? AND name = ?", keys)

    def request(self, *entries: LedgerEntry) -> None:
        """For other processes than the daemon: it changes only files that are still finished."""
        self._write(
            "UPDATE files SET state = 'queued', reason = 'asked for again', requested = 1, attempts = 0,"
            " crashes = 0, arrived = ?1, due = ?1"
            " WHERE folder = ?2 AND name = ?3 AND state IN ('done', 'failed')",
            [(time.time(), entry.folder, os.fsencode(entry.name)) for entry in entries],
        )

    def forget_gone(self, before: float) -> None:
        self._write("DELETE FROM files WHERE gone AND finished < ?", [(before,)])

    def note_incident(self, message: str) -> None:
        self._write("INSERT INTO incidents (at, message) VALUES (?, ?)", [(time.time(), printable(message))])
        self._write(
            "DELETE FROM incidents WHERE id <= (SELECT max(id) FROM incidents) - ?", [(INCIDENTS_KEPT,)]
        )

    def incidents(self) -> list[tuple[float, str]]:
        return [tuple(row) for row in self._database.execute("SELECT at, message FROM incidents ORDER BY id")]

    def _select(self, condition: str, *values: object) -> Iterator[LedgerEntry]:
        for row in self._database.execute(f"{_SELECT} WHERE {condition}", values):
            paths = {column: os.fsdecode(row[column]) for column in _PATH_COLUMNS}
            columns: dict[str, Any] = {**dict(row), **paths, "state": State(row["state"])}
            yield LedgerEntry(**columns)

    def _write(self, statement: str, rows: Sequence[Any]) -> None:
        while rows:
            try:
                with self._database:
                    self._database.executemany(statement, rows)
                return
            except sqlite3.OperationalError as error:
                self.on_write_error(error)


def _row(entry: LedgerEntry) -> dict[str, object]:
    paths = {column: os.fsencode(getattr(entry, column)) for column in _PATH_COLUMNS}
    return (
        asdict(entry)
        | paths
        | {"reason": printable(entry.reason), "folded": os.fsencode(entry.name.casefold())}
    )


def printable(text: object) -> str:
    """Without the stand-ins for a file name's invalid bytes, which no text file can hold."""
    return str(text).encode("utf-8", "replace").decode("utf-8")
