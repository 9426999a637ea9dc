"""`audit`: reads a report and its rated sample, and writes the corrected report."""

from pathlib import Path

from qetriage.errors import InputError
from qetriage.pipeline.publish import audited_paths
from qetriage.report import files, page, sheets
from qetriage.report.audit import correct
from qetriage.report.schema import Report, read_report
from qetriage.system.writing import mode_of, write_files


def audit_files(report_path: Path, ratings_path: Path) -> tuple[Report, list[Path]]:
    """Writes the corrected report and page beside the first ones, which stay as they are."""
    report = read_report(report_path)
    if not report.audit_sample:
        raise InputError(f"{report_path}: has no audit sample: nothing was judged, or audit_size was 0")
    if report.summary.audit:
        raise InputError(f"{report_path}: is already audited. Name the NAME.qe.json that triage wrote")
    corrected = correct(report, sheets.read_ratings(ratings_path, report))
    return corrected, write_audited(corrected, report, report_path, ratings_path)


def write_audited(corrected: Report, first: Report, report_path: Path, ratings_path: Path) -> list[Path]:
    html, json, no_text = audited_paths(report_path)
    contents = {html: page.render(corrected), json: corrected.to_json()}
    if files.NO_TEXT_PAGE in first.side_files_sha256:
        contents[no_text] = page.render_without_text(corrected)
    write_files(contents, mode_of(report_path, ratings_path))
    return list(contents)
