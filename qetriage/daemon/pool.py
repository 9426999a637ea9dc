"""The daemon's side of its worker processes: who runs what, on how many cores, and for how long."""

import itertools
import multiprocessing
import signal
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from filelock import Timeout

from qetriage.daemon.claims import publishing_lock
from qetriage.daemon.layout import Folder
from qetriage.daemon.protocol import Activity, Job, Share, Task, TaskResult, WarmUp, WorkerProgress
from qetriage.daemon.worker import serve

WARM_WORKERS = 2
MOST_WORKERS = 6
BYTES_PER_SEGMENT = 200
OVERTAKING_RATIO = 4  # a file this many times smaller than all that are running gets a further worker
SMALLEST_OVERTAKEN_BYTES = 64_000
# A worker is replaced after such a file, or so many jobs, to give its memory back.
LARGE_FILE_BYTES = 5_000_000
JOBS_PER_WORKER = 250
SPARE_IDLE_SECONDS = 60
PUBLISHING_PATIENCE = 10
# A job's time limit is the base limit once, and once more for each of these.
BYTES_PER_LIMIT = 1_000_000
SEGMENTS_PER_LIMIT = 50
LONGEST_SILENCE = {Activity.STARTING: 300, Activity.LOADING: 6 * 3600}  # a first download may be that slow

Message = WorkerProgress | TaskResult | None  # None when the process has ended


class Worker:
    def __init__(
        self, seat: int, arguments: tuple[Any, ...], tell: Callable[["Worker", Message], None]
    ) -> None:
        self.seat = seat
        self.task: Task | None = None
        self.progress = WorkerProgress(Activity.STARTING)
        self.warm: dict[Folder, WarmUp] = {}
        self.cores = self.jobs_ended = 0
        self.seconds = 0.0  # that count against its job
        self.timed = False  # whether they have been counting since the last tick
        self.silence = 0.0  # seconds since its last word
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self.process = context.Process(target=serve, args=(theirs, seat, *arguments))
        # Ctrl-C reaches every process of a terminal. The child inherits this, and so starts deaf to it.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            self.process.start()
        finally:
            signal.signal(signal.SIGINT, handler)
            theirs.close()
        threading.Thread(target=self._listen, args=(self._pipe, tell), daemon=True).start()

    @property
    def at_fault(self) -> bool:
        """Whether its file can be to blame if it dies or hangs now."""
        return self.progress.activity in (Activity.READING, Activity.SCORING, Activity.WRITING)

    @property
    def weight(self) -> int:
        """Its file's size, or for a compressed package, the size that its segments suggest."""
        size = self.task.size if isinstance(self.task, Job) else 0
        return max(size, self.progress.total * BYTES_PER_SEGMENT)

    def begin(self, task: Task) -> None:
        self.task, self.seconds, self.timed, self.silence = task, 0.0, False, 0.0
        self.progress = WorkerProgress(Activity.STARTING)
        if isinstance(task, WarmUp):
            self.allow(1)
        self._send(task)

    def allow(self, cores: int) -> None:
        if cores != self.cores:
            self.cores = cores
            self._send(Share(cores))

    def is_overdue(self, base_limit: float) -> bool:
        """Segments count once they are scored, so a job that hangs runs out soon however large it is."""
        if not (self.at_fault and isinstance(self.task, Job)):
            return self.task is not None and self.silence > LONGEST_SILENCE[self.progress.activity]
        limits = 1 + self.task.size / BYTES_PER_LIMIT + self.progress.done / SEGMENTS_PER_LIMIT
        return self.seconds > base_limit * limits + self.progress.waiting_limit

    def _send(self, message: Task | Share) -> None:
        with suppress(OSError):  # it has died, and the listener is about to say so
            self._pipe.send(message)

    def _listen(self, pipe: Connection, tell: Callable[["Worker", Message], None]) -> None:
        with suppress(EOFError, OSError):
            while True:
                tell(self, pipe.recv())
        tell(self, None)


class Pool:
    def __init__(
        self,
        state: Path,
        flags: Mapping[str, Any],
        cores: int,
        tell: Callable[[Worker, Message], None],
        one_worker: bool,
    ) -> None:
        self._fewest, self._most = (1, 1) if one_worker else (WARM_WORKERS, MOST_WORKERS)
        self.workers: list[Worker] = []
        self._state, self._cores, self._tell = state, cores, tell
        self._arguments = (state, flags, cores)
        self._last_tick = time.monotonic()

    def jobs(self) -> list[Job]:
        return [worker.task for worker in self.workers if isinstance(worker.task, Job)]

    def idle(self) -> list[Worker]:
        """Starts the workers that are missing, so ask only with work in hand."""
        while len(self.workers) < self._fewest:
            self.add()
        return [worker for worker in self.workers if worker.task is None]

    def overtaking_size(self) -> int:
        """The largest file that may start although the warm workers are taken, or -1."""
        jobs = self.jobs()
        lightest = min((worker.weight for worker in self.workers if isinstance(worker.task, Job)), default=0)
        only_warming = not self.idle() and len(jobs) < len(self.workers)
        if only_warming or lightest < SMALLEST_OVERTAKEN_BYTES or len(jobs) >= self._most:
            return -1
        return min(lightest // OVERTAKING_RATIO, *(job.size // 2 for job in jobs))

    def add(self) -> Worker:
        taken = {worker.seat for worker in self.workers}
        seat = next(seat for seat in itertools.count() if seat not in taken)
        self.workers.append(Worker(seat, self._arguments, self._tell))
        return self.workers[-1]

    def release(self, worker: Worker) -> None:
        worker.jobs_ended += isinstance(worker.task, Job)
        worn = worker.weight > LARGE_FILE_BYTES or worker.jobs_ended >= JOBS_PER_WORKER
        worker.task, worker.progress, worker.silence = None, WorkerProgress(Activity.IDLE), 0.0
        if worn:
            self.remove(worker)

    def remove(self, worker: Worker) -> None:
        self.workers.remove(worker)
        worker.process.kill()
        worker.process.join(PUBLISHING_PATIENCE)

    def share_cores(self) -> None:
        """Evenly, the smallest files first. With more jobs than cores, the largest pause."""
        jobs = [
            (worker.weight, worker.seat, worker) for worker in self.workers if isinstance(worker.task, Job)
        ]
        for rank, (_, _, worker) in enumerate(sorted(jobs)):
            worker.allow(self._cores // len(jobs) + (rank < self._cores % len(jobs)))

    def overdue(self, base_limit: float) -> list[Worker]:
        """A job's clock stands while its worker loads a model or is paused, and while the machine sleeps."""
        now = time.monotonic()
        elapsed, self._last_tick = min(now - self._last_tick, 2.0), now
        for worker in list(self.workers):
            worker.silence += elapsed
            worker.seconds += elapsed if worker.timed else 0
            worker.timed = worker.at_fault and worker.cores > 0
            if worker.task is None and worker.silence > SPARE_IDLE_SECONDS and worker.seat >= WARM_WORKERS:
                self.remove(worker)
        return [worker for worker in self.workers if worker.is_overdue(base_limit)]

    def is_writing(self) -> bool:
        return any(worker.progress.activity == Activity.WRITING for worker in self.workers)

    def stop(self) -> None:
        """A result that is being written is finished. All other work waits for the next start."""
        for worker in list(self.workers):
            lock = publishing_lock(self._state, worker.seat)
            with suppress(Timeout, OSError):
                lock.acquire(timeout=PUBLISHING_PATIENCE)
            self.remove(worker)
            lock.release()
