"""The worklist and the audit sheet, and the ratings that come back in the latter."""

import hashlib
import math
from pathlib import Path

from qetriage.errors import InputError
from qetriage.report import wording
from qetriage.report.schema import Report, ReportEntry, worst_first
from qetriage.segment import BAD_RATING
from qetriage.tables import read_table, write_csv

_GUIDE = (
    f"Rate each target from 0 to 100. {BAD_RATING} or less: the meaning is wrong or lost. "
    "51 to 69: understandable, with errors. 70 to 90: close to the source. Over 90: perfect. "
    "Tags and placeholders are not shown; do not count their absence."
)
_SMALL_SCALE = 10
_LONGEST_ITEM = 30


def worklist(report: Report) -> bytes:
    """Every segment, worst first. Columns that the job has no use for are left out."""
    rows = [_work_cells(report.segments[position], position) for position in worst_first(report.segments)]
    optional = ("file", "engine", "old target")
    header = ["segment", "file", "verdict", "work", "risk", "score", "words", "reasons", "source", "target"]
    header += ["engine", "old target", "order"]
    header = [name for name in header if name not in optional or any(row[name] for row in rows)]
    return write_csv(header, ([row[name] for name in header] for row in rows))


def _work_cells(entry: ReportEntry, position: int) -> dict[str, object]:
    # Whole numbers, because a spreadsheet with a decimal comma reads 31.5 as a date.
    return {
        "segment": entry.number,
        "file": entry.member,
        "verdict": entry.verdict.value,
        "work": entry.work,
        "risk": None if entry.risk is None else f"{entry.risk:.0%}",
        "score": None if entry.score is None else round(entry.score),
        "words": entry.words,
        "reasons": " | ".join(wording.reasons(entry)),
        "source": entry.source,
        "target": entry.target,
        "engine": entry.engine,
        "old target": entry.replacement and entry.replacement.old_target,
        "order": position + 1,
    }


def audit_sheet(report: Report) -> bytes:
    """It shows no verdict, which would sway the rater."""
    rows: list[list[str]] = []
    for position in report.audit_sample:
        entry = report.segments[position]
        rows.append([audit_item(report, position), entry.source, entry.target, "", "" if rows else _GUIDE])
    return write_csv(["item", "source", "target", "rating", "guide"], rows)


def audit_item(report: Report, position: int) -> str:
    """Ties a row to its segment even when a spreadsheet has spoilt the text, and never reads as a number."""
    entry = report.segments[position]
    return (
        f"S{position + 1}-"
        + hashlib.sha256(f"{entry.source}\n{entry.target}".encode()).hexdigest()[:6].upper()
    )


def read_ratings(path: Path, report: Report) -> dict[int, float]:
    """By position in the report. Rows left blank are not counted."""
    table = read_table(path, required=("item", "rating"))
    positions = {audit_item(report, position): position for position in report.audit_sample}
    ratings: dict[int, float] = {}
    for item, rating, line in zip(table.column("item"), table.numbers("rating"), table.lines, strict=True):
        if math.isnan(rating):
            continue
        where, position = f"{path}: line {line}", positions.get(item.strip().upper())
        if position is None:
            raise InputError(
                f"{where}: item {item[:_LONGEST_ITEM]!r} is not in the sample of {report.name}. "
                "Use the sheet that was written with this report, and add no rated rows"
            )
        if not 0 <= rating <= 100:
            raise InputError(f"{where}: the rating {rating:g} is not between 0 and 100")
        if ratings.setdefault(position, rating) != rating:
            raise InputError(f"{where}: item {item} has two different ratings. Keep one")
    if not ratings:
        raise InputError(f"{path}: holds no ratings. Fill in its 'rating' column, from 0 to 100")
    if len(ratings) >= _SMALL_SCALE and 0 < max(ratings.values()) <= _SMALL_SCALE:
        raise InputError(
            f"{path}: no rating is above {max(ratings.values()):g}, which looks like another scale. "
            "Rate from 0 to 100, and give a worthless translation 0"
        )
    return ratings
