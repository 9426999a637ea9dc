"""The life of a worker process. It ends the moment that its daemon does."""

import ctypes
import multiprocessing
import os
import queue
import signal
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from qetriage.daemon.claims import publishing_lock
from qetriage.daemon.cores import CoreShare
from qetriage.daemon.protocol import Share, Task

_PR_SET_PDEATHSIG = 1


def serve(pipe: Connection, seat: int, state: Path, flags: Mapping[str, Any], cores: int) -> None:
    # A service manager signals every process, and it is the daemon that decides when a worker may end.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: None)
    if sys.platform == "linux":  # works even while native code hangs and keeps the listener from running
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    tasks: queue.SimpleQueue[Task] = queue.SimpleQueue()
    share = CoreShare(cores)
    threading.Thread(target=_listen, args=(pipe, tasks, share), daemon=True).start()

    @contextmanager
    def publishing() -> Iterator[None]:
        with publishing_lock(state, seat):
            daemon = multiprocessing.parent_process()
            if daemon is None or not daemon.is_alive():
                os._exit(0)
            yield

    from qetriage.daemon.job_runner import JobRunner  # only in a worker: it loads the models

    runner = JobRunner(flags, share, pipe.send, publishing)
    with suppress(BrokenPipeError):
        while True:
            pipe.send(runner.run(tasks.get()))


def _listen(pipe: Connection, tasks: queue.SimpleQueue[Task], share: CoreShare) -> None:
    with suppress(EOFError, OSError):
        while True:
            message = pipe.recv()
            if isinstance(message, Share):
                share.set(message.cores)
            else:
                tasks.put(message)
    os._exit(0)
