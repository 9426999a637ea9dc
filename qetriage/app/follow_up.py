"""Brings a job's results in line with the decisions about it.

A decision is on disk before the user is told so, and what is left to do follows from the files alone.
So after a kill, the next look at the job takes it up again.
"""

import logging
import os
import threading
import time

from qetriage.app.job import UNDER_WAY, Job
from qetriage.app.ratings import sheet_of
from qetriage.app.workspace import Workspace
from qetriage.commands.audit import write_audited
from qetriage.daemon.ledger import State
from qetriage.errors import QetriageError
from qetriage.pipeline.publish import audited_paths
from qetriage.system.terminal import describe

PAUSE = 0.25
QUIET_SECONDS = 0.75  # a run of decisions costs one new result

log = logging.getLogger(__name__)


class FollowUp(threading.Thread):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(daemon=True)
        self._workspace = workspace
        self._lock = threading.Lock()
        self._due: dict[str, float] = {}
        self._asked: dict[str, object] = {}

    def add(self, job: str) -> None:
        with self._lock:
            self._due[job] = time.monotonic() + QUIET_SECONDS

    def is_busy(self, job: Job) -> bool:
        """Whether its results are about to change. Asking is enough to set that going."""
        if job.name not in self._due and (self._needs_triage(job) or _needs_audit(job)):
            self.add(job.name)
        return job.name in self._due or job.entry.state in UNDER_WAY

    def run(self) -> None:
        while True:
            time.sleep(PAUSE)
            for name, due in list(self._due.items()):
                if time.monotonic() >= due and self._finish(name):
                    with self._lock:
                        if self._due[name] == due:
                            del self._due[name]

    def _finish(self, name: str) -> bool:
        """False while the daemon has the job."""
        try:
            if self._workspace.entry(name).state in UNDER_WAY:
                return False
            job = Job.open(self._workspace, name)
            if self._needs_triage(job):
                self._asked[name] = self._lists_version(job)
                with self._workspace.ledger() as (ledger, _):
                    ledger.request(job.entry)
                return False
            if _needs_audit(job):
                _write_audit(job)
        except QetriageError:
            pass  # the job's page meets the same, and shows it
        except Exception as error:
            log.warning("%s", describe(error))
        return True

    def _needs_triage(self, job: Job) -> bool:
        """Once for each state of the lists, so that a decision that has no effect cannot start a loop."""
        possible = job.entry.state == State.DONE and not job.entry.gone
        return possible and job.lacks_dismissals and self._asked.get(job.name) != self._lists_version(job)

    def _lists_version(self, job: Job) -> object:
        files = self._workspace.settings_for(self._workspace.inbox / job.name).files
        return [(path.stat().st_mtime_ns, path.stat().st_size) for path in files if path.exists()]


def _needs_audit(job: Job) -> bool:
    sheet, audited = sheet_of(job.workspace, job.name), audited_paths(job.path)[1]
    if not sheet.exists() or (audited.exists() and audited.stat().st_mtime_ns == sheet.stat().st_mtime_ns):
        return False
    return bool(job.ratings)


def _write_audit(job: Job) -> None:
    """The audited report takes the date of the ratings that it has, as more may come in meanwhile."""
    sheet = sheet_of(job.workspace, job.name)
    date, job = sheet.stat().st_mtime_ns, Job.open(job.workspace, job.name)
    write_audited(job.audited, job.report, job.path, sheet)
    os.utime(audited_paths(job.path)[1], ns=(date, date))
