"""Locks on local disk. The system releases them when their process ends, however it ends."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from qetriage.errors import QetriageError
from qetriage.system.paths import cache_folder

_DAEMON_LOCK = "daemon.lock"
_PATIENCE = 3  # seconds: `status` takes the lock for a moment, and a killed daemon takes a moment to end


@contextmanager
def claim(state: Path, folders: Iterable[Path]) -> Iterator[None]:
    claims = cache_folder() / "claims"
    claims.mkdir(parents=True, exist_ok=True)
    state.mkdir(parents=True, exist_ok=True)
    locks = {state / _DAEMON_LOCK: f"{state}: another daemon is using it; stop that, or name another --state"}
    for folder in folders:
        name = hashlib.sha256(os.fsencode(os.path.normcase(folder))).hexdigest()[:32]
        locks[claims / f"{name}.lock"] = f"{folder}: another daemon is using this folder; stop that one first"
    with ExitStack() as held:
        for path, refusal in locks.items():
            try:
                held.enter_context(FileLock(path, timeout=_PATIENCE))
            except Timeout:
                raise QetriageError(refusal) from None
        yield


def is_running(state: Path) -> bool:
    try:
        with FileLock(state / _DAEMON_LOCK, timeout=0.1):
            return False
    except Timeout:
        return True


def publishing_lock(state: Path, seat: int) -> BaseFileLock:
    """Held by a worker from before it checks that its daemon lives until its result is in place."""
    return FileLock(state / f"worker-{seat}.lock")


def wait_for_earlier_workers(state: Path) -> None:
    """After this, no worker of a daemon that has died can write a result."""
    for path in state.glob("worker-*.lock"):
        with FileLock(path):
            pass
