"""The suffixes of the files that go beside a flagged copy."""

PAGE = ".qe.html"
NO_TEXT_PAGE = ".qe.no-text.html"
WORKLIST = ".qe.csv"
AUDIT_SHEET = ".qe.audit.csv"
JSON = ".qe.json"
