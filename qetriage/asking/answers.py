"""Keeps answers, so that a rerun does not pay twice."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from qetriage.asking.respondent import NoAnswer
from qetriage.segment import Pair

FORMAT_VERSION = 1


class KeptAnswers:
    """The respondent and the question are stored only as a hash. `path` None keeps nothing."""

    def __init__(self, path: Path | None, identity: Sequence[object]) -> None:
        self._path = path
        self._identity = identity

    def find(self, texts: Iterable[str], pair: Pair) -> dict[str, str]:
        query = "SELECT answer FROM answers WHERE question = ?"
        with self._database() as database:
            rows = {text: database.execute(query, [self._hash(text, pair)]).fetchone() for text in texts}
        return {text: json.loads(row[0]) for text, row in rows.items() if row}

    def keep(self, answers: Mapping[str, str], pair: Pair) -> None:
        rows = [(self._hash(text, pair), json.dumps(answer)) for text, answer in answers.items()]
        with self._database() as database:
            database.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?)", rows)

    def _hash(self, text: str, pair: Pair) -> str:
        return hashlib.sha256(json.dumps([self._identity, pair, text]).encode("ascii")).hexdigest()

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
            raise NoAnswer(
                "its answers cannot be kept; delete the cache's `answers` folder or set keep_answers = false",
                lasting=True,
            ) from None


def _prepare(database: sqlite3.Connection) -> None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise NoAnswer("its kept answers are from a newer qetriage; upgrade to use them", lasting=True)
    if version == 0:
        database.execute(
            "CREATE TABLE IF NOT EXISTS answers (question TEXT PRIMARY KEY, answer TEXT NOT NULL)"
        )
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
