"""File-system events. They only wake the scan early, so losing any or all of them loses nothing."""

import os
import threading
from collections.abc import Callable
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileAttribEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]


class EventWatcher(events.FileSystemEventHandler):
    def __init__(self, root: Path, matters: Callable[[Path], bool], wake: threading.Event) -> None:
        self._root, self._matters, self._wake = root, matters, wake
        self._observer: BaseObserver | None = None

    @property
    def armed(self) -> bool:
        """An observer whose folder was deleted lives on, deaf; only its emitter ends."""
        observer = self._observer
        return observer is not None and all(thread.is_alive() for thread in (observer, *observer.emitters))

    def arm(self) -> None:
        self.disarm()
        self._observer = Observer()
        try:
            self._observer.schedule(self, str(self._root), recursive=True, event_filter=_CHANGES)
            self._observer.start()
        except OSError:  # such as the system's limit on watches; `status` shows that scans work alone
            self.disarm()

    def disarm(self) -> None:
        if self._observer is not None:
            self._observer.stop()
            self._observer = None

    def dispatch(self, event: events.FileSystemEvent) -> None:
        paths = [Path(os.fsdecode(path)) for path in (event.src_path, event.dest_path) if path]
        if isinstance(event, events.EventsLostEvent) or any(map(self._matters, paths)):
            self._wake.set()
