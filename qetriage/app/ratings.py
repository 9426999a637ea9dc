"""A job's ratings, in a sheet of their own: the results are written anew whenever a flag is dismissed."""

import math
from pathlib import Path

from qetriage.app.workspace import PRIVATE, NotFoundError, Workspace
from qetriage.errors import InputError
from qetriage.pipeline.publish import audited_paths
from qetriage.report import Report, read_report
from qetriage.report.sheets import audit_item
from qetriage.system.writing import write_files
from qetriage.tables import read_table, write_csv

_COLUMNS = ("item", "rating")


def sheet_of(workspace: Workspace, job: str) -> Path:
    return workspace.ratings / f"{job}.csv"


def read(workspace: Workspace, job: str, report: Report, report_path: Path) -> dict[int, float]:
    """By position, for the segments that are in today's sample."""
    known = _by_item(sheet_of(workspace, job), report_path)
    items = {position: audit_item(report, position) for position in report.audit_sample}
    return {position: known[item] for position, item in items.items() if item in known}


def rate(workspace: Workspace, job: str, report: Report, report_path: Path, item: str, rating: float) -> None:
    if item not in (audit_item(report, position) for position in report.audit_sample):
        raise NotFoundError("That segment has left the sample. Load the page again")
    sheet = sheet_of(workspace, job)
    known = _by_item(sheet, report_path) | {item: rating}
    rows = ((item, int(rating) if rating.is_integer() else rating) for item, rating in known.items())
    write_files({sheet: write_csv(_COLUMNS, rows)}, PRIVATE)


def _by_item(sheet: Path, report_path: Path) -> dict[str, float]:
    """Before the first rating in the app, those that `qetriage audit` was given."""
    if sheet.exists():
        table = read_table(sheet, _COLUMNS)
        rows = zip(table.column("item"), table.numbers("rating"), strict=True)
        known = {item: rating for item, rating in rows if not math.isnan(rating)}
        if not all(0 <= rating <= 100 for rating in known.values()):
            raise InputError(f"{sheet}: has a rating that is not between 0 and 100. Correct it")
        return known
    if not (audited := audited_paths(report_path)[1]).exists():
        return {}
    report = read_report(audited)
    rated = ((position, report.segments[position].rating) for position in report.audit_sample)
    return {audit_item(report, at): rating for at, rating in rated if rating is not None}
