"""What the shipped models were not trained on, in sets that have no usable split of their own."""

import importlib.util
import zlib
from pathlib import Path
from typing import cast

from translate.storage import po

from benchmarks.data import Row, read_set
from qetriage.segment import Severity, Span
from qetriage.text import languages


def is_held_out(name: str) -> bool:
    """For a `wmt21-mqm` document or a Django source string: one in five."""
    return zlib.crc32(name.encode()) % 5 == 0


def wmt21_rows(data: Path, held_out: bool) -> list[Row]:
    return [row for row in read_set(data, "wmt21-mqm") if is_held_out(row["doc"]) == held_out]


def django_rows() -> list[Row]:
    """The human translations in the installed Django's catalogues, as rows of a set."""
    package = importlib.util.find_spec("django")
    if package is None or package.origin is None:
        raise SystemExit("Django's catalogues are needed: pip install 'django>=5.2,<5.3'")
    found = {}
    for path in sorted(Path(package.origin).parent.rglob("*.po")):
        language = languages.normalise(path.parents[1].name)
        if languages.primary(language) == "en":
            continue
        for unit in po.pofile.parsestring(path.read_bytes()).units:
            if unit.istranslated() and not unit.hasplural():
                found[f"en-{language}", str(unit.source)] = str(unit.target)
    return [
        {"pair": pair, "split": "dev" if is_held_out(source) else "train", "source": source, "target": target}
        for (pair, source), target in found.items()
    ]


def parse_spans(cell: str) -> tuple[Span, ...] | None:
    if cell in ("", "-"):
        return () if cell else None
    spans = []
    for written in cell.split():
        places, _, severity = written.partition(":")
        start, end = places.split("-")
        spans.append(Span(int(start), int(end), cast(Severity, severity or "minor")))
    return tuple(spans)
