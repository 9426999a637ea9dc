"""Real documents and catalogues in human translation, as jobs."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.data import grouped, read_set, segment_of
from qetriage.formats import open_document
from qetriage.segment import Pair, Segment
from qetriage.text import keys, languages, prose

Job = list[Segment]

HALF_OF_FIRST = 150
JOB_SIZE = 400
NEWS_PAIRS = ("en-de", "en-fr", "en-es", "en-ru", "en-zh", "en-ja", "en-it", "en-nl", "en-pt")


def documents(data: Path, name: str, part: int) -> Iterator[Job]:
    """One job for each language pair, of whole documents. No two parts have the same translation."""
    rows = [row for row in read_set(data, name) if row.get("system", "ref").startswith("ref")]
    for (pair,), of_pair in grouped(rows, "pair").items():
        if name == "ntrex" and pair not in NEWS_PAIRS:
            continue
        halves: tuple[Job, Job] = ([], [])
        later: list[Job] = [[]]
        by_document = grouped(of_pair, "doc")
        for key in sorted(by_document, key=lambda key: zlib.crc32(f"{key}{pair}".encode())):
            half, first = halves[zlib.crc32(key[0].encode()) % 2], by_document[key][0].get("system")
            if len(later[-1]) >= JOB_SIZE:
                later.append([])
            job = half if len(half) < HALF_OF_FIRST else later[-1]
            job += [segment_of(row) for row in by_document[key] if row.get("system") == first]
        yield from filter(None, [halves[0] + halves[1], *later][part - 1 : part])


def catalogues(folder: Path) -> Iterator[Job]:
    """Each `NAME.LANGUAGE.po` is a job. It may hold several catalogues, one after another."""
    for path in sorted(folder.glob("*.po")):
        pair = Pair("en", languages.normalise(path.suffixes[-2][1:]))
        segments = map(prose.in_syntax, open_document(path.read_bytes(), pair).segments)
        yield [each for each in segments if each.target.raw and not keys.is_credits(each)]


def reworded(segment: Segment, *, source: str = "", target: str = "") -> Segment:
    return replace(
        segment,
        source=prose.extract(source) if source else segment.source,
        target=prose.extract(target) if target else segment.target,
    )
