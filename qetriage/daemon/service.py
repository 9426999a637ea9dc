"""The daemon's one loop. Scans and workers report to it, and only it starts work."""

import functools
import logging
import os
import queue
import signal
import sqlite3
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qetriage.daemon import claims
from qetriage.daemon.file_queue import FileQueue
from qetriage.daemon.heartbeat import SECONDS_BETWEEN_HEARTBEATS, Heartbeat, WorkerHeartbeat, write_heartbeat
from qetriage.daemon.index import Index
from qetriage.daemon.layout import Folder, lay_out
from qetriage.daemon.ledger import Ledger, printable
from qetriage.daemon.pool import PUBLISHING_PATIENCE, WARM_WORKERS, Message, Pool, Worker
from qetriage.daemon.protocol import Cause, Failure, Job, Plain, TaskResult, WarmUp, WorkerProgress
from qetriage.daemon.watched_folder import WatchedFolder
from qetriage.errors import QetriageError, UsageError
from qetriage.pipeline.factory import own_settings
from qetriage.system.cpu import allowed_cores

TICK = 0.5
GONE_FILES_KEPT_SECONDS = 90 * 24 * 3600

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Options:
    state: Path
    flags: Mapping[str, Any]
    settle: float
    time_limit: float
    events: bool
    one_worker: bool = False  # and so one copy of the model


def watch(
    named: Sequence[Path],
    out: Path,
    options: Options,
    beside: Callable[[], AbstractContextManager[None]] = nullcontext,
) -> None:
    """Returns on SIGTERM or Ctrl-C. `beside` is entered once the folders are ours."""
    own = own_settings(options.flags)
    folders = lay_out(named, out, own.reports, options.state)
    destinations = {folders[0].out, folders[0].reports}
    with (
        claims.claim(options.state, {*(folder.root for folder in folders), *destinations}),
        closing(Ledger(options.state, create=True)) as ledger,
    ):
        # A folder that has been watched before may be on a share that is not back yet.
        if new := [folder.root for folder in folders if not ledger.knows(folder.root)]:
            for root in new:
                if not root.is_dir():
                    raise UsageError(f"{root}: not a folder; create it, or correct the name")
            for destination in destinations:
                destination.mkdir(parents=True, exist_ok=True)
        claims.wait_for_earlier_workers(options.state)
        daemon = Daemon(folders, ledger, options, min(own.workers or allowed_cores(), allowed_cores()))
        with beside():
            daemon.run()


class Daemon:
    def __init__(self, folders: list[Folder], ledger: Ledger, options: Options, cores: int) -> None:
        self._ledger, self._options = ledger, options
        self._inbox: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._stopping = False
        self._last_ledger_complaint = self._last_pruning = -float("inf")
        file_queues = [FileQueue(folder, ledger, options.settle) for folder in folders]
        self._index = Index(ledger, file_queues)
        self._index.refresh({}, {})  # first, since it finds out whether another daemon writes there
        self._watched = {
            file_queue.folder: WatchedFolder(file_queue, options.flags, self._post, events=options.events)
            for file_queue in file_queues
        }
        tell = functools.partial(self._post, self._hear)
        self._pool = Pool(options.state, options.flags, cores, tell, options.one_worker)
        self._heartbeat = Heartbeat(pid=os.getpid(), started=time.time())
        ledger.on_write_error = self._wait_for_ledger

    def run(self) -> None:
        for name in ("SIGINT", "SIGTERM", "SIGBREAK"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), self._ask_to_stop)
        for folder, watched in self._watched.items():
            watched.scan_thread.start()
            log.info("watching %s; results go to %s", folder.root, folder.output(""))
        try:
            while not self._stopping:
                self._read_inbox(TICK)
                self._tick()
            self._let_writers_finish()
        finally:
            jobs = self._pool.jobs()
            self._pool.stop()
        for job in jobs:
            self._watched[job.folder].file_queue.tidy(job.name)
        self._index.close()
        self._beat(stopped=True)
        log.info("stopped")

    def _let_writers_finish(self) -> None:
        deadline = time.monotonic() + PUBLISHING_PATIENCE
        while time.monotonic() < deadline and self._pool.is_writing():
            self._read_inbox(TICK)

    def _ask_to_stop(self, *_: object) -> None:
        self._stopping = True

    def _post(self, handler: Callable[..., None], *arguments: object) -> None:
        self._inbox.put(functools.partial(handler, *arguments))

    def _read_inbox(self, timeout: float) -> None:
        with suppress(queue.Empty):
            self._inbox.get(timeout=timeout)()
            for _ in range(self._inbox.qsize()):
                self._inbox.get()()

    def _tick(self) -> None:
        for folder, watched in self._watched.items():
            if not watched.scan_thread.is_alive():
                raise QetriageError(f"{folder.root}: its scans have ended on the error above; start again")
        for worker in self._pool.overdue(self._options.time_limit):
            self._lose(worker, f"it was stopped at its time limit, while {worker.progress.activity}")
        if not self._stopping:
            while self._start_a_job():
                pass
            self._pool.share_cores()
            self._warm_up()
        if time.monotonic() - self._last_pruning > 24 * 3600:
            self._last_pruning = time.monotonic()
            self._ledger.forget_gone(before=time.time() - GONE_FILES_KEPT_SECONDS)
        self._index.refresh(
            {folder: watched.problem for folder, watched in self._watched.items()},
            {folder: watched.strays for folder, watched in self._watched.items()},
        )
        self._beat()

    def _start_a_job(self) -> bool:
        file_queues = [watched.file_queue for watched in self._watched.values() if watched.open]
        candidates = [(entry, file_queue) for file_queue in file_queues for entry in file_queue.candidates()]
        if not candidates:
            return False
        idle = self._pool.idle()
        if idle and len(self._pool.jobs()) < WARM_WORKERS:
            candidates.sort(key=lambda candidate: (candidate[0].due, candidate[0].size))
        else:
            largest = self._pool.overtaking_size()
            candidates = [candidate for candidate in candidates if candidate[0].size <= largest]
        if candidates:
            entry, file_queue = candidates[0]
            worker = idle[0] if idle else self._pool.add()
            worker.begin(file_queue.begin(entry))
        return bool(candidates)

    def _warm_up(self) -> None:
        for folder, watched in self._watched.items():
            if task := watched.warm_up():
                for worker in self._pool.idle():
                    if worker.warm.get(folder) != task or watched.model_problem:
                        worker.begin(task)

    def _hear(self, worker: Worker, message: Message) -> None:
        if worker not in self._pool.workers:
            return
        if message is None:
            worker.process.join(1)
            self._lose(worker, f"its worker ended unexpectedly, with exit code {worker.process.exitcode}")
        elif isinstance(message, WorkerProgress):
            worker.progress, worker.silence = message, 0.0
        else:
            self._conclude(worker, message)
            self._pool.release(worker)

    def _lose(self, worker: Worker, reason: str) -> None:
        self._pool.remove(worker)
        if isinstance(worker.task, Job):
            incident = f"{worker.task.path}: {reason}"
        else:
            incident = (
                f"a worker ended with exit code {worker.process.exitcode} while {worker.progress.activity}"
            )
        log.warning("%s", incident)
        self._ledger.note_incident(incident)
        if worker.at_fault:
            self._conclude(worker, Failure(Cause.CRASH, reason))
        else:
            self._conclude(worker, Failure(Cause.SETUP, f"a worker ended while {worker.progress.activity}"))

    def _conclude(self, worker: Worker, outcome: TaskResult) -> None:
        if (task := worker.task) is not None:
            self._watched[task.folder].conclude(task, outcome)
        if isinstance(task, WarmUp) and outcome is Plain.WARM:
            worker.warm[task.folder] = task

    def _beat(self, *, stopped: bool = False) -> None:
        """Write the heartbeat at once for news, each second for progress, and otherwise seldom."""
        now, last = time.time(), self._heartbeat
        heartbeat = Heartbeat(
            pid=last.pid,
            started=last.started,
            at=now,
            stopped=stopped,
            problem=printable(self._index.problem),
            folders=[watched.heartbeat() for watched in self._watched.values()],
            workers=[_worker_heartbeat(worker) for worker in self._pool.workers],
        )
        patience = 1 if heartbeat.workers != last.workers else SECONDS_BETWEEN_HEARTBEATS
        if _news(heartbeat) != _news(last) or not 0 <= now - last.at < patience:
            self._heartbeat = heartbeat
            write_heartbeat(self._ledger, heartbeat)

    def _wait_for_ledger(self, error: sqlite3.OperationalError) -> None:
        """Work that cannot be recorded is not started, so everything waits here."""
        message = f"{self._ledger.path} cannot be written: {error}"
        if self._stopping:
            raise QetriageError(f"{message}; unfinished files will be done at the next start")
        if time.monotonic() - self._last_ledger_complaint > 60:
            self._last_ledger_complaint = time.monotonic()
            log.warning("%s; waiting until it can", message)
        time.sleep(1)


def _worker_heartbeat(worker: Worker) -> WorkerHeartbeat:
    job = worker.task if isinstance(worker.task, Job) else None
    return WorkerHeartbeat(
        pid=worker.process.pid,
        activity=worker.progress.activity,
        file=printable(job.path) if job else None,
        cores=worker.cores if job else 0,
        done=worker.progress.done,
        total=worker.progress.total,
    )


def _news(heartbeat: Heartbeat) -> object:
    folders = [
        (folder.problem, folder.events, folder.ignored, folder.strays, not folder.last_scan)
        for folder in heartbeat.folders
    ]
    return heartbeat.stopped, heartbeat.problem, folders, [worker.pid for worker in heartbeat.workers]
