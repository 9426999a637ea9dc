"""Results already worked out, so that a new threshold or a new version of a job costs only what changed.

Keys are hashes and values are numbers, so the file holds no readable text. It is only a saving: when
it is busy, full or damaged, the work goes on without it.
"""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress

from qetriage.system.paths import cache_folder

MOST_RESULTS = 4_000_000
FILE = "results-v1.sqlite"


def key(*parts: object) -> bytes:
    return hashlib.blake2b(repr(parts).encode(), digest_size=16).digest()


def fetch(keys: Iterable[bytes]) -> dict[bytes, str]:
    found: dict[bytes, str] = {}
    with suppress(sqlite3.Error, OSError), _database() as database:
        database.execute("BEGIN")
        for each in keys:
            found.update(database.execute("SELECT key, value FROM results WHERE key = ?", [each]))
    return found


def store(results: Mapping[bytes, str]) -> None:
    with suppress(sqlite3.Error, OSError), _database() as database:
        database.executemany("INSERT OR IGNORE INTO results VALUES (?, ?)", results.items())
        database.execute(
            "DELETE FROM results WHERE rowid <= (SELECT max(rowid) FROM results) - ?", [MOST_RESULTS]
        )


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    path = cache_folder() / FILE
    path.parent.mkdir(parents=True, exist_ok=True)
    # Closing a file that exists would drop the locks that another thread's connection holds on it.
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)
    try:
        with closing(sqlite3.connect(path, timeout=2)) as database, database:
            database.execute("PRAGMA journal_mode = WAL")
            database.execute("PRAGMA synchronous = NORMAL")
            database.execute("CREATE TABLE IF NOT EXISTS results (key BLOB UNIQUE, value TEXT)")
            yield database
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            path.unlink()
        raise
