"""Estimates already made, so that a new threshold or a new version of a job costs only what changed.

Keys are hashes and values are numbers, so the file holds no readable text. It is only a saving: when
it is busy, full or damaged, scoring goes on without it.
"""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import astuple

from qetriage.folders import cache_folder
from qetriage.segment import Estimate, Span, Translation

MOST_ESTIMATES = 2_000_000
FILE = "scores-v1.sqlite"


class ScoreCache:
    def __init__(self, model: str) -> None:
        self._model = model
        self._path = cache_folder() / FILE

    def fetch(self, translations: Iterable[Translation]) -> dict[Translation, Estimate]:
        found = {}
        with suppress(sqlite3.Error, OSError), self._database() as database:
            database.execute("BEGIN")
            for translation in translations:
                for (value,) in database.execute(
                    "SELECT value FROM estimates WHERE key = ?", [self._key(translation)]
                ):
                    found[translation] = _decoded(value)
        return found

    def store(self, estimates: Mapping[Translation, Estimate]) -> None:
        rows = [(self._key(key), json.dumps(astuple(estimate))) for key, estimate in estimates.items()]
        with suppress(sqlite3.Error, OSError), self._database() as database:
            database.executemany("INSERT OR IGNORE INTO estimates VALUES (?, ?)", rows)
            database.execute(
                "DELETE FROM estimates WHERE rowid <= (SELECT max(rowid) FROM estimates) - ?",
                [MOST_ESTIMATES],
            )

    def _key(self, translation: Translation) -> bytes:
        return hashlib.blake2b(json.dumps([self._model, *translation]).encode(), digest_size=16).digest()

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.touch(mode=0o600)
        try:
            with closing(sqlite3.connect(self._path, timeout=2)) as database, database:
                database.execute("PRAGMA journal_mode = WAL")
                database.execute("PRAGMA synchronous = NORMAL")
                database.execute("CREATE TABLE IF NOT EXISTS estimates (key BLOB UNIQUE, value TEXT)")
                yield database
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                self._path.unlink()
            raise


def _decoded(value: str) -> Estimate:
    score, risk, worthless_risk, spans, omitted, kind, novelty, predicted = json.loads(value)
    spans, omitted = (tuple(Span(*span) for span in side) for side in (spans, omitted))
    return Estimate(score, risk, worthless_risk, spans, omitted, kind, novelty, predicted)
