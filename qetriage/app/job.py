"""A finished job as it stands now: its last report, and the decisions taken since."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from qetriage.app import dismissals, ratings
from qetriage.app.workspace import NotFoundError, Workspace
from qetriage.daemon.ledger import LedgerEntry, State
from qetriage.daemon.listing import report_path
from qetriage.daemon.scan import stamp_of
from qetriage.report import Report, read_report
from qetriage.report.audit import correct

UNDER_WAY = (State.SETTLING, State.QUEUED, State.WORKING)


@dataclass
class Job:
    workspace: Workspace
    entry: LedgerEntry
    path: Path  # of its JSON report
    report: Report

    @classmethod
    def open(cls, workspace: Workspace, name: str) -> "Job":
        entry = workspace.entry(name)
        if not entry.page:
            raise NotFoundError(f"{name} has not been checked: {entry.reason}")
        if not (path := report_path(entry)).is_file():
            raise NotFoundError(f"The report of {name} has been moved or deleted. Check the job again")
        return cls(workspace, entry, path, _read(path, stamp_of(path.stat())))

    @property
    def name(self) -> str:
        return self.entry.name

    @cached_property
    def dismissed(self) -> dict[int, bool]:
        return dismissals.dismissed(self.workspace, self.name, self.report)

    @property
    def lacks_dismissals(self) -> bool:
        return not dismissals.are_in(self.report, self.dismissed)

    @cached_property
    def ratings(self) -> dict[int, float]:
        return ratings.read(self.workspace, self.name, self.report, self.path)

    @cached_property
    def audited(self) -> Report:
        """The report itself while nothing is rated."""
        return correct(self.report, self.ratings) if self.ratings else self.report

    def rate(self, item: str, rating: float) -> None:
        ratings.rate(self.workspace, self.name, self.report, self.path, item, rating)


@lru_cache(maxsize=2)
def _read(path: Path, _stamp: str) -> Report:
    return read_report(path)
