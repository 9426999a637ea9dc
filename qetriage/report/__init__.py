"""The summary of a job: as JSON, as a page, as spreadsheets and in the terminal."""

from qetriage.report.build import build_report, segment_fields
from qetriage.report.options import ReportOptions
from qetriage.report.rendering import side_files
from qetriage.report.schema import Report, read_report

__all__ = ["Report", "ReportOptions", "build_report", "read_report", "segment_fields", "side_files"]
