"""Real documents in human translation, as jobs. Half of each set was kept out of all tuning."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import django

from benchmarks.data import grouped, read_set, segment_of
from qetriage.formats import open_document
from qetriage.segment import Pair, Segment
from qetriage.text import languages, prose

Job = list[Segment]

JOB_SIZE = 150
NEWS_PAIRS = ("en-de", "en-fr", "en-es", "en-ru", "en-zh", "en-ja", "en-it", "en-nl")
LOCALES = ("de", "fr", "es", "it", "nl", "pt", "ru", "ja")
DEVELOPED_ON = ("conf", "auth", "humanize", "sessions", "sites")


def documents(data: Path, name: str, develop: bool) -> Iterator[Job]:
    """One job for each language pair, of whole documents."""
    rows = [row for row in read_set(data, name) if row.get("system", "ref").startswith("ref")]
    for (pair,), of_pair in grouped(rows, "pair").items():
        if name == "ntrex" and pair not in NEWS_PAIRS:
            continue
        job: Job = []
        by_document = grouped(of_pair, "doc")
        for key in sorted(by_document, key=lambda key: zlib.crc32(f"{key}{pair}".encode())):
            if (zlib.crc32(key[0].encode()) % 2 == 0) == develop and len(job) < JOB_SIZE:
                first = by_document[key][0].get("system")
                job += [segment_of(row) for row in by_document[key] if row.get("system") == first]
        if job:
            yield job


def catalogues(develop: bool) -> Iterator[Job]:
    """One job for each language, of Django's catalogues."""
    for locale in LOCALES:
        pair, job = Pair("en", languages.normalise(locale)), []
        for path in sorted(Path(django.__file__).parent.glob(f"**/locale/{locale}/LC_MESSAGES/*.po")):
            if (path.parts[-5] in DEVELOPED_ON) == develop:
                segments = open_document(path.read_bytes(), pair).segments
                job += [prose.in_syntax(segment) for segment in segments if segment.target.raw]
        yield job


def reworded(segment: Segment, *, source: str = "", target: str = "") -> Segment:
    return replace(
        segment,
        source=prose.extract(source) if source else segment.source,
        target=prose.extract(target) if target else segment.target,
    )
