"""One watched folder as the daemon's loop sees it: whether work may start there, and if not, why."""

import functools
import logging
import time
from collections.abc import Callable, Mapping
from typing import Any

from qetriage.daemon.desk import Desk, backoff
from qetriage.daemon.ledger import printable
from qetriage.daemon.lookout import Lookout
from qetriage.daemon.protocol import Failure, Job, Outcome, Task, WarmUp
from qetriage.daemon.pulse import FolderPulse
from qetriage.daemon.scan import Scan, Scanner

log = logging.getLogger(__name__)


class WatchedFolder:
    def __init__(
        self, desk: Desk, flags: Mapping[str, Any], post: Callable[..., None], *, events: bool
    ) -> None:
        """`post` has the daemon's loop call a function."""
        self.desk = desk
        scanner = Scanner(desk.folder, flags, desk.settle, desk.reopen())
        self.lookout = Lookout(desk.folder, scanner, functools.partial(post, self._take), events=events)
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

    def warm_up(self) -> WarmUp | None:
        if self.open and time.monotonic() >= self._model_due:
            return WarmUp(self.desk.folder, self._scan.settings_version)
        return None

    def conclude(self, task: Task, outcome: Outcome) -> None:
        before = self.problem
        if isinstance(task, Job):
            if self.desk.end(task, outcome):
                self.lookout.look_again(task.name)
        elif isinstance(outcome, Failure):
            self.model_problem, self._model_failures = outcome.reason, self._model_failures + 1
            self._model_due = time.monotonic() + backoff(self._model_failures)
        elif self.model_problem:
            self.model_problem, self._model_failures = "", 0
            self.desk.unblock()
        self._log_change(before)

    def pulse(self) -> FolderPulse:
        scan = self._scan
        return FolderPulse(
            id=self.desk.id,
            problem=printable(self.problem),
            last_scan=scan.at or None,
            events=scan.events,
            ignored=scan.ignored,
        )

    def _take(self, scan: Scan) -> None:
        before, settings_changed = self.problem, scan.settings_version != self._scan.settings_version
        self._scan = scan
        self.desk.take(scan)
        if settings_changed:
            self.desk.unblock()
            self._model_due = 0.0
        self._log_change(before)

    def _log_change(self, before: str) -> None:
        if self.problem != before:
            log.warning("%s: %s", self.desk.folder.root, self.problem or "working again")
