"""The life of each file of one watched folder: from what scans and workers say to what the ledger holds."""

import logging
import time
from dataclasses import asdict

from qetriage.daemon.error_file import explain_os_error, remove_error_file, write_error_file
from qetriage.daemon.layout import Folder
from qetriage.daemon.ledger import FINISHED, UNFINISHED, Ledger, LedgerEntry, State
from qetriage.daemon.protocol import Cause, Done, Failure, Job, Plain, TaskResult
from qetriage.daemon.scan import STILL_ARRIVING, Scan, size_of
from qetriage.pipeline.publish import recover
from qetriage.system.writing import remove_leftovers

MAX_CRASHES = 3
ATTEMPTS_BEFORE_TELLING = 3
LONGEST_BACKOFF = 300
# A copy that has stalled looks like a broken file, so that is believed only after this many quiet periods.
QUIET_PERIODS_BEFORE_FAILING = 5

log = logging.getLogger(__name__)


def backoff(attempts: int) -> float:
    return min(2.0 ** min(attempts - 1, 16), LONGEST_BACKOFF)


class FileQueue:
    def __init__(self, folder: Folder, ledger: Ledger, settle: float) -> None:
        self.folder, self._ledger, self.settle = folder, ledger, settle
        self.id = ledger.folder_id(folder.root, folder.out)
        self.revision = 0  # rises whenever the list of jobs would look different

    def reopen(self) -> dict[str, str]:
        """Tidy up after the last run. Returns the stamps that a first scan need not report."""
        unfinished = list(self._ledger.entries(self.id, UNFINISHED))
        for entry in unfinished:
            if entry.interrupted:
                self.tidy(entry.name)
            entry.state, entry.reason = State.SETTLING, STILL_ARRIVING
        self._ledger.save(*unfinished)
        finished = self._ledger.entries(self.id, FINISHED)
        return {entry.name: entry.stamp for entry in finished if not entry.gone} | {
            entry.name: "" for entry in unfinished
        }

    def tidy(self, name: str) -> None:
        """Finish or remove what a killed process was writing. If that fails, the next attempt does it."""
        try:
            recover(self.folder.output(name), self.folder.reports_folder(name))
            remove_leftovers(self.folder.error_file(name))
        except OSError as error:
            log.warning("%s: cannot tidy up: %s", self.folder.output(name), error.strerror)

    def take(self, scan: Scan) -> None:
        self._ledger.save(*(self._arrive(name, stamp) for name, stamp in scan.arrived.items()))
        waiting = []
        for name in (*scan.complete, *scan.held):
            entry = self._ledger.get(self.id, name)
            if entry is None or entry.state != State.SETTLING:
                continue
            if name in scan.held:
                entry.reason = scan.held[name]
            elif scan.complete[name] == entry.stamp:
                entry.state, entry.reason, entry.due = State.QUEUED, "waiting for a worker", scan.at
            waiting.append(entry)
        self._ledger.save(*waiting)
        self._lose([entry for name in scan.missing if (entry := self._ledger.get(self.id, name))], scan)
        self.revision += bool(scan.arrived or scan.missing or scan.held)

    def _arrive(self, name: str, stamp: str) -> LedgerEntry:
        entry = self._ledger.get(self.id, name) or LedgerEntry(self.id, name)
        was_gone, entry.gone = entry.gone, False
        if entry.stamp == stamp and entry.state in FINISHED:
            return entry
        if entry.stamp != stamp:
            if entry.interrupted and entry.state != State.WORKING:
                entry.digest = ""  # the result in place may be that of a version that was never recorded
            if entry.state != State.SETTLING or not entry.arrived:
                entry.arrived = time.time()
            entry.stamp, entry.size, entry.attempts, entry.crashes = stamp, size_of(stamp), 0, 0
            entry.requested |= was_gone  # taking a file out and putting it back asks for its result again
        if entry.state != State.WORKING:
            entry.state, entry.reason = State.SETTLING, STILL_ARRIVING
        return entry

    def _lose(self, entries: list[LedgerEntry], scan: Scan) -> None:
        kept, dropped = [], []
        for entry in entries:
            if entry.state in (State.RETRYING, State.BLOCKED):
                remove_error_file(self.folder, entry.name)  # it says that we keep trying
            if entry.state != State.DONE:
                entry.stamp = ""
            if entry.state == State.WORKING:
                kept.append(entry)
            elif entry.digest:
                # Files that a restore has yet to bring back were not taken out by anyone.
                entry.state, entry.reason, entry.gone = State.DONE, "", not scan.replaced
                kept.append(entry)
            else:
                dropped.append(entry)
        self._ledger.save(*kept)
        self._ledger.delete(*dropped)

    def unblock(self) -> None:
        blocked = list(self._ledger.entries(self.id, [State.BLOCKED]))
        for entry in blocked:
            entry.due = 0.0
        self._ledger.save(*blocked)

    def candidates(self) -> list[LedgerEntry]:
        """Files that could start now, among them the one that has waited longest and the smallest."""
        now, first = time.time(), self._ledger.first
        # A time further off than any backoff means that the clock was set back.
        horizon = now + LONGEST_BACKOFF + self._grace
        again = first(self.id, State.RETRYING, "due") + first(self.id, State.BLOCKED, "due")
        queued = first(self.id, State.QUEUED, "due, size") + first(self.id, State.QUEUED, "size")
        return queued + [entry for entry in again if not now < entry.due <= horizon]

    def begin(self, entry: LedgerEntry) -> Job:
        digest = "" if entry.requested else entry.digest
        job = Job(
            self.folder,
            entry.name,
            entry.stamp,
            entry.size,
            digest,
            entry.interrupted,
            entry.requested,
            self._ledger.twin_of(entry),
        )
        entry.state, entry.interrupted = State.WORKING, True
        self._ledger.save(entry)
        return job

    def end(self, job: Job, outcome: TaskResult) -> bool:
        """Returns whether the file has changed meanwhile, and so must be found by the scans again."""
        entry = self._ledger.get(self.id, job.name)
        assert entry is not None
        changed = outcome is Plain.CHANGED or entry.stamp != job.stamp
        may_have_published = isinstance(outcome, Failure) and outcome.cause in (Cause.CRASH, Cause.UNWRITABLE)
        entry.interrupted = job.interrupted or may_have_published
        if may_have_published:
            self.tidy(job.name)
        if isinstance(outcome, Done):
            self._record(entry, job, outcome)
        elif outcome is Plain.SAME_CONTENT:
            entry.state, entry.reason, entry.interrupted = State.DONE, "", False
        elif isinstance(outcome, Failure) and not changed:
            self._fail(entry, job, outcome)
        if changed:
            entry.state, entry.reason = State.SETTLING, STILL_ARRIVING
        self._ledger.save(entry)
        self.revision += 1
        return changed

    def _record(self, entry: LedgerEntry, job: Job, done: Done) -> None:
        for key, value in asdict(done).items():
            setattr(entry, "reason" if key == "notice" else key, value)
        entry.state, entry.finished = State.DONE, time.time()
        entry.interrupted = entry.requested = False
        log.info("%s: done; segments flagged: %d, judged: %d", job.path, done.flagged, done.judged)
        if done.notice:
            log.warning("%s", done.notice)

    @property
    def _grace(self) -> float:
        return QUIET_PERIODS_BEFORE_FAILING * self.settle

    def _fail(self, entry: LedgerEntry, job: Job, failure: Failure) -> None:
        cause, news = failure.cause, failure.reason != entry.reason
        entry.attempts += 1
        entry.crashes += cause == Cause.CRASH
        entry.reason, entry.due = failure.reason, time.time() + backoff(entry.attempts)
        entry.state = State.BLOCKED if cause in (Cause.UNWRITABLE, Cause.SETUP) else State.RETRYING
        if cause == Cause.BAD_FILE and entry.attempts == 1:
            entry.due = time.time() + self._grace - self.settle
            return
        final = cause == Cause.BAD_FILE or entry.crashes >= MAX_CRASHES
        if cause == Cause.BAD_FILE:
            log.warning("%s: failed; the reason is in %s", job.path, self.folder.error_file(job.name))
        elif news or final:
            log.warning("%s: %s; %s", job.path, failure.reason, "giving up" if final else "will try again")
        if final:
            entry.state, entry.finished = State.FAILED, time.time()
        if final or entry.attempts >= ATTEMPTS_BEFORE_TELLING:
            try:
                write_error_file(job, failure, final=final)
            except OSError as error:
                if final:
                    entry.state, entry.reason = State.BLOCKED, explain_os_error(error, writing=True)
