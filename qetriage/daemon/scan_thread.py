"""The thread that scans one folder, so that a share that hangs holds up no other."""

import queue
import threading
import time
from collections.abc import Callable
from pathlib import Path

from qetriage.daemon.event_watcher import EventWatcher
from qetriage.daemon.layout import Folder
from qetriage.daemon.scan import Scan, Scanner

SHORTEST_IDLE_PAUSE = 1.0
LONGEST_IDLE_PAUSE = 120.0
SHORTEST_PAUSE = 0.1
# Scans take these shares of one core, however many files there are.
IDLE_SHARE = 0.01
BUSY_SHARE = 0.2
SECONDS_BETWEEN_ARMINGS = 60


class ScanThread(threading.Thread):
    def __init__(
        self, folder: Folder, scanner: Scanner, tell: Callable[[Scan], None], *, events: bool
    ) -> None:
        super().__init__(daemon=True)
        self._folder, self._scanner, self._tell = folder, scanner, tell
        self._wake = threading.Event()
        self._events = EventWatcher(folder.root, self._matters, self._wake) if events else None
        self._next_arming = 0.0
        self._to_forget: queue.SimpleQueue[str] = queue.SimpleQueue()

    def look_again(self, name: str) -> None:
        self._to_forget.put(name)
        self._wake.set()

    def run(self) -> None:
        while True:
            self._wake.clear()
            while not self._to_forget.empty():
                self._scanner.forget(self._to_forget.get())
            cpu_before = time.thread_time()
            scan = self._scanner.scan()
            cost = time.thread_time() - cpu_before
            scan.events = self._keep_armed(scan)
            self._tell(scan)
            self._pause(cost)

    def _pause(self, cost: float) -> None:
        idle = min(max(SHORTEST_IDLE_PAUSE, cost / IDLE_SHARE), LONGEST_IDLE_PAUSE)
        wake_at = min(time.monotonic() + idle, self._scanner.next_due())
        time.sleep(max(SHORTEST_PAUSE, cost / BUSY_SHARE))
        self._wake.wait(max(0, wake_at - time.monotonic()))

    def _keep_armed(self, scan: Scan) -> bool:
        if self._events is None:
            return False
        if scan.replaced or (not self._events.armed and time.monotonic() >= self._next_arming):
            self._next_arming = time.monotonic() + SECONDS_BETWEEN_ARMINGS
            self._events.arm()
            self._wake.set()  # for what arrived between the scan and now
        return self._events.armed

    def _matters(self, path: Path) -> bool:
        return not path.name.startswith(".") and self._folder.ours.isdisjoint(path.parents)
