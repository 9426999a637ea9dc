"""Keeps an engine's answers, so that a rerun does not pay twice."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from qetriage.engines.engine import EngineError
from qetriage.segment import Pair

FORMAT_VERSION = 1


class KeptAnswers:
    """The engine and the source are stored only as a hash. `path` None keeps nothing."""

    def __init__(self, path: Path | None, identity: Sequence[object]) -> None:
        self._path = path
        self._identity = identity

    def find(self, lines: Iterable[str], pair: Pair) -> dict[str, str]:
        query = "SELECT answer FROM answers WHERE question = ?"
        with self._database() as database:
            rows = {line: database.execute(query, [self._hash(line, pair)]).fetchone() for line in lines}
        return {line: json.loads(row[0]) for line, row in rows.items() if row}

    def keep(self, answers: Mapping[str, str], pair: Pair) -> None:
        rows = [(self._hash(line, pair), json.dumps(answer)) for line, answer in answers.items()]
        with self._database() as database:
            database.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?)", rows)

    def _hash(self, line: str, pair: Pair) -> str:
        return hashlib.sha256(json.dumps([self._identity, pair, line]).encode("ascii")).hexdigest()

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            if self._path:
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                if not self._path.exists():
                    self._path.touch(mode=0o600)
            with closing(sqlite3.connect(self._path or ":memory:", timeout=30)) as database, database:
                _prepare(database)
                yield database
        except (OSError, sqlite3.Error):
            raise EngineError(
                "its answers cannot be kept; delete the cache's `answers` folder or set keep_answers = false",
                lasting=True,
            ) from None


def _prepare(database: sqlite3.Connection) -> None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise EngineError("its kept answers are from a newer qetriage; upgrade to use them", lasting=True)
    if version == 0:
        database.execute(
            "CREATE TABLE IF NOT EXISTS answers (question TEXT PRIMARY KEY, answer TEXT NOT NULL)"
        )
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
