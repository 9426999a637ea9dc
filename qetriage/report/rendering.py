"""From a report to its files. The same report always gives the same bytes."""

import hashlib

from qetriage.report.files import AUDIT_SHEET, JSON, NO_TEXT_PAGE, PAGE, WORKLIST
from qetriage.report.options import ReportOptions
from qetriage.report.schema import Report


def side_files(report: Report, options: ReportOptions) -> dict[str, bytes]:
    """By suffix. The JSON comes last, and holds the hashes of the others."""
    from qetriage.report import page, sheets

    files = {PAGE: page.render(report), WORKLIST: sheets.worklist(report)}
    if report.audit_sample:
        files[AUDIT_SHEET] = sheets.audit_sheet(report)
    if options.no_text_page:
        files[NO_TEXT_PAGE] = page.render_without_text(report)
    hashes = {suffix: hashlib.sha256(data).hexdigest() for suffix, data in files.items()}
    return {**files, JSON: report.model_copy(update={"side_files_sha256": hashes}).to_json()}
