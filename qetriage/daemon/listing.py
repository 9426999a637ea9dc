"""The jobs as a page lists them: what the ledger says, and what has become of each report since."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path, PurePosixPath

from pydantic import BaseModel

from qetriage.daemon.ledger import LedgerEntry, State
from qetriage.pipeline.publish import audited_paths
from qetriage.report.schema import Summary

JOBS_LISTED = 1000
OTHERS_LISTED = 100
MOVED = "Its report has been moved or deleted."


@dataclass(frozen=True, slots=True)
class Listed:
    name: str
    remark: str
    moment: float = 0.0
    entry: LedgerEntry | None = None
    page: Path | None = None  # the audited one, if there is one
    expected_bad: float = 0.0
    audited: bool = False

    @property
    def file(self) -> str:
        return PurePosixPath(self.name).name

    @property
    def folder(self) -> str:
        return self.name.rpartition("/")[0]

    def reworded(self, reword: Callable[[str], str]) -> "Listed":
        return replace(self, remark=reword(self.remark))


class _OnlySummary(BaseModel):
    summary: Summary


def report_path(entry: LedgerEntry) -> Path:
    return Path(entry.page).with_suffix(".json")


def unfinished(name: str, entry: LedgerEntry) -> Listed:
    return Listed(
        name, "being checked" if entry.state == State.WORKING else entry.reason, entry.arrived, entry
    )


def finished(name: str, entry: LedgerEntry) -> Listed:
    audited_page, audited_report, _ = audited_paths(report_path(entry))
    with suppress(OSError, ValueError):
        if audited_page.is_file():
            bad = _audited_bad(audited_report, audited_report.stat().st_mtime_ns)
            return Listed(name, entry.reason, entry.finished, entry, audited_page, bad, audited=True)
    page = None
    with suppress(OSError):
        page = Path(entry.page) if Path(entry.page).is_file() else None
    return Listed(name, entry.reason if page else MOVED, entry.finished, entry, page, entry.expected_bad or 0)


def stray(name: str) -> Listed:
    return Listed(name, why_not_a_job(name))


def why_not_a_job(name: str) -> str:
    if name.lower().endswith(".xml"):
        return "its name ends in .xml; if it is XLIFF, rename it to end in .xlf"
    return "qetriage does not read this type of file; export the job from the CAT tool as XLIFF or a package"


def worst_first(jobs: Iterable[Listed]) -> list[Listed]:
    return sorted(jobs, key=_badness, reverse=True)


def _badness(job: Listed) -> tuple[float, float]:
    """A job of which nothing was judged is not known to be good, so it is not put last."""
    if not (job.entry and job.entry.judged):
        return 0.0, 1.0
    flagged, bad = job.entry.flagged / job.entry.judged, job.expected_bad / job.entry.judged
    return max(flagged, bad) if job.audited else flagged, bad


@lru_cache(maxsize=2 * JOBS_LISTED)
def _audited_bad(path: Path, _changed: int) -> float:
    bad = _OnlySummary.model_validate_json(path.read_bytes()).summary.bad
    return bad.expected if bad else 0.0
