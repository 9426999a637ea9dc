"""One memory's index, in a database of its own that only its owner can read."""

import hashlib
import json
import os
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from qetriage import __version__
from qetriage.checks.glossary import ANY_SOURCE, ANY_TARGET
from qetriage.errors import InputError
from qetriage.memory.reading import read_units
from qetriage.memory.units import Unit, Variant, exact_key, near_keys, words_of
from qetriage.segment import Pair
from qetriage.system.paths import cache_folder
from qetriage.text import languages

VERSION = 1
FOLDER = "memories"
MOST_UNITS_A_KEY = 200
MOST_NEAR_UNITS = 5
_BATCH = 5000

_TABLES = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE about (path BLOB, languages TEXT);
CREATE TABLE texts (unit INT, key INT, context TEXT, language TEXT, text TEXT, prose TEXT, replaced TEXT);
CREATE TABLE near (key INT, unit INT, PRIMARY KEY (key, unit)) WITHOUT ROWID;
CREATE TEMP TABLE unsorted (key INT, unit INT);
"""
_FINISH = f"""
INSERT OR IGNORE INTO near SELECT * FROM unsorted ORDER BY key, unit;
DROP TABLE unsorted;
CREATE INDEX by_key ON texts (key, unit);
CREATE INDEX by_unit ON texts (unit);
PRAGMA user_version = {VERSION};
"""


class Entry(NamedTuple):
    source: Variant
    target: Variant
    context: str


class Index:
    def __init__(self, path: Path, keep: bool) -> None:
        """Without `keep`, the index is a temporary file that goes with the process."""
        self.path = path
        try:
            self._database = _kept(path) if keep else _filled(_connect(""), path)
        except (OSError, sqlite3.Error) as error:
            raise InputError(
                f"{path}: its index cannot be written ({error}). "
                f"Make room in {cache_folder()}, or give --no-cache"
            ) from error
        (listed,) = self._database.execute("SELECT languages FROM about").fetchone()
        self._languages: list[tuple[list[str], int]] = json.loads(listed)

    @property
    def languages(self) -> list[str]:
        return [tag for tags, _ in self._languages for tag in tags if languages.is_known(tag)]

    def size(self, pair: Pair) -> int:
        return sum(count for tags, count in self._languages if _sides(tags, pair))

    def exact(self, source_words: Sequence[str], pair: Pair) -> Iterator[Entry]:
        """The last in the file first."""
        key = exact_key(source_words)
        for unit in self._units("texts", key):
            yield from (entry for source_key, entry in self._entries(unit, pair) if source_key == key)

    def near(self, source_words: Sequence[str], pair: Pair) -> Iterator[Entry]:
        shared = Counter(unit for key in near_keys(source_words) for unit in self._units("near", key))
        for unit, _ in shared.most_common(MOST_NEAR_UNITS):
            yield from (entry for _, entry in self._entries(unit, pair))

    def _units(self, table: str, key: int) -> list[int]:
        query = f"SELECT DISTINCT unit FROM {table} WHERE key = ? ORDER BY unit DESC LIMIT {MOST_UNITS_A_KEY}"
        return [unit for (unit,) in self._database.execute(query, [key])]

    def _entries(self, unit: int, pair: Pair) -> Iterator[tuple[int, Entry]]:
        query = (
            "SELECT key, context, language, coalesce(text, prose), prose, replaced FROM texts WHERE unit = ?"
        )
        rows = self._database.execute(query, [unit]).fetchall()
        for source, target in _sides([row[2] for row in rows], pair):
            key, context, *variant = rows[source]
            yield key, Entry(Variant(*variant), Variant(*rows[target][2:]), context)


def _sides(tags: Sequence[str], pair: Pair) -> list[tuple[int, int]]:
    """The source may be of any region. A target for Brazil approves nothing for Portugal."""
    sources = [at for at, tag in enumerate(tags) if tag == ANY_SOURCE or _is_language(tag, pair.source)]
    targets = [
        at
        for at, tag in enumerate(tags)
        if tag == ANY_TARGET or (_is_language(tag, pair.target) and len(_regions(tag, pair.target)) < 2)
    ]
    return [(source, target) for source in sources for target in targets if source != target]


def _is_language(tag: str, wanted: str) -> bool:
    same = languages.primary(tag) == languages.primary(wanted) != ""
    return same and languages.script(tag) == languages.script(wanted)


def _regions(*tags: str) -> set[str]:
    return {subtag for tag in tags for subtag in tag.split("-")[1:] if len(subtag) < 4}


def _kept(path: Path) -> sqlite3.Connection:
    real = path.resolve()
    try:
        status = real.stat()
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path") from error
    folder = cache_folder() / FOLDER
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    name = _digest(os.fsencode(real))
    state = _digest(VERSION, __version__, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    file = folder / f"{name}-{state}.sqlite"
    with FileLock(folder / f"{name}.lock"):
        if _memory_of(file) is None:
            for earlier in folder.glob(f"{name}-*"):
                with suppress(PermissionError):  # Windows, while another process reads it
                    earlier.unlink()
            _write(file, path)
        database = _reader(file)
    _forget_deleted(folder)
    return database


def _write(file: Path, path: Path) -> None:
    unfinished = file.with_suffix(".tmp")
    unfinished.touch(mode=0o600)
    try:
        with closing(_connect(str(unfinished))) as database:
            _filled(database, path)
        with unfinished.open("r+b") as written:
            os.fsync(written.fileno())
        unfinished.replace(file)
    finally:
        unfinished.unlink(missing_ok=True)


def _filled(database: sqlite3.Connection, path: Path) -> sqlite3.Connection:
    database.executescript(_TABLES)
    counts: Counter[tuple[str, ...]] = Counter()
    units = enumerate(read_units(path))
    while batch := list(islice(units, _BATCH)):
        counts.update(tuple(variant.language for variant in unit.variants) for _, unit in batch)
        _insert(database, batch)
    about = os.fsencode(path.resolve()), json.dumps(list(counts.items()))
    database.execute("INSERT INTO about VALUES (?, ?)", about)
    database.executescript(_FINISH)
    return database


def _insert(database: sqlite3.Connection, units: Iterable[tuple[int, Unit]]) -> None:
    texts, near = [], []
    for number, (variants, context) in units:
        for place, (language, text, prose, replaced) in enumerate(variants):
            words = words_of(prose)
            texts.append(
                (
                    number,
                    exact_key(words),
                    context,
                    language,
                    None if text == prose else text,
                    prose,
                    replaced,
                )
            )
            if place == 0:
                near += [(key, number) for key in near_keys(words)]
    database.executemany("INSERT INTO texts VALUES (?, ?, ?, ?, ?, ?, ?)", texts)
    database.executemany("INSERT INTO unsorted VALUES (?, ?)", near)


def _forget_deleted(folder: Path) -> None:
    """A client's text does not outlive its memory."""
    for file in folder.glob("*.sqlite"):
        with suppress(OSError):
            if (memory := _memory_of(file)) and not memory.exists():
                file.unlink()


def _memory_of(file: Path) -> Path | None:
    """None for an index that is missing, damaged or of another version."""
    with suppress(sqlite3.Error), closing(_reader(file)) as database:
        if database.execute("PRAGMA user_version").fetchone() == (VERSION,):
            return Path(os.fsdecode(database.execute("SELECT path FROM about").fetchone()[0]))
    return None


def _reader(file: Path) -> sqlite3.Connection:
    return _connect(f"{file.absolute().as_uri()}?mode=ro&immutable=1", uri=True)


def _connect(name: str, uri: bool = False) -> sqlite3.Connection:
    # `serve` asks from several threads, which cannot share a prepared statement.
    return sqlite3.connect(name, uri=uri, check_same_thread=False, cached_statements=0)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]
