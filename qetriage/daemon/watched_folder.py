"""One watched folder as the daemon's loop sees it: whether work may start there, and if not, why."""

import functools
import logging
import time
from collections.abc import Callable, Mapping
from typing import Any

from qetriage.daemon.file_queue import FileQueue, backoff
from qetriage.daemon.heartbeat import FolderHeartbeat
from qetriage.daemon.ledger import printable
from qetriage.daemon.protocol import Failure, Job, Task, TaskResult, WarmUp
from qetriage.daemon.scan import Scan, Scanner
from qetriage.daemon.scan_thread import ScanThread

log = logging.getLogger(__name__)


class WatchedFolder:
    def __init__(
        self, file_queue: FileQueue, flags: Mapping[str, Any], post: Callable[..., None], *, events: bool
    ) -> None:
        """`post` has the daemon's loop call a function."""
        self.file_queue = file_queue
        scanner = Scanner(file_queue.folder, flags, file_queue.settle, file_queue.reopen())
        self.scan_thread = ScanThread(
            file_queue.folder, scanner, functools.partial(post, self._take), events=events
        )
        self.model_problem = ""
        self._scan = Scan(at=0.0)
        self._model_failures = 0
        self._model_due = 0.0

    @property
    def open(self) -> bool:
        return self._scan.settings_settled and not self._scan.problem

    @property
    def problem(self) -> str:
        return self._scan.problem or self.model_problem or self._scan.warning

    @property
    def strays(self) -> list[str]:
        return self._scan.strays

    def warm_up(self) -> WarmUp | None:
        if self.open and time.monotonic() >= self._model_due:
            return WarmUp(self.file_queue.folder, self._scan.settings_version)
        return None

    def conclude(self, task: Task, outcome: TaskResult) -> None:
        before = self.problem
        if isinstance(task, Job):
            if self.file_queue.end(task, outcome):
                self.scan_thread.look_again(task.name)
        elif isinstance(outcome, Failure):
            self.model_problem, self._model_failures = outcome.reason, self._model_failures + 1
            self._model_due = time.monotonic() + backoff(self._model_failures)
        elif self.model_problem:
            self.model_problem, self._model_failures = "", 0
            self.file_queue.unblock()
        self._log_change(before)

    def heartbeat(self) -> FolderHeartbeat:
        scan = self._scan
        return FolderHeartbeat(
            id=self.file_queue.id,
            problem=printable(self.problem),
            last_scan=scan.at or None,
            events=scan.events,
            ignored=scan.ignored,
            strays=list(map(printable, scan.strays)),
        )

    def _take(self, scan: Scan) -> None:
        before, settings_changed = self.problem, scan.settings_version != self._scan.settings_version
        self._scan = scan
        self.file_queue.take(scan)
        if settings_changed:
            self.file_queue.unblock()
            self._model_due = 0.0
        self._log_change(before)

    def _log_change(self, before: str) -> None:
        if self.problem != before:
            log.warning("%s: %s", self.file_queue.folder.root, self.problem or "working again")
