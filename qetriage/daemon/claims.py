"""Locks on local disk. The system releases them when their process ends, however it ends."""

import hashlib
import itertools
import json
import os
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from qetriage.errors import QetriageError
from qetriage.system.paths import cache_folder
from qetriage.system.places import overlap
from qetriage.system.writing import replace_files

_DAEMON_LOCK = "daemon.lock"
_PATIENCE = 3  # seconds: `status` takes the lock for a moment, and a killed daemon takes a moment to end


@contextmanager
def claim(state: Path, folders: Collection[Path]) -> Iterator[None]:
    """Each daemon lists its folders in the cache, and the list counts while the lock beside it is held."""
    claims = cache_folder() / "claims"
    claims.mkdir(parents=True, exist_ok=True)
    state.mkdir(mode=0o700, parents=True, exist_ok=True)  # the ledger's reasons may quote a file
    own = claims / f"{hashlib.sha256(os.fsencode(state)).hexdigest()[:32]}.json"
    with ExitStack() as held:
        for lock in (state / _DAEMON_LOCK, own.with_suffix(".lock")):
            held.enter_context(
                _taken(lock, f"{state}: another daemon is using it; stop that, or name another --state")
            )
        with FileLock(claims / "starting.lock"):
            for other in set(claims.glob("*.json")) - {own}:
                _refuse_overlap(folders, other)
            replace_files({own: json.dumps(list(map(str, folders))).encode()}, 0o644)
        yield


def _refuse_overlap(folders: Collection[Path], other: Path) -> None:
    lock = other.with_suffix(".lock")
    if _is_held(lock):
        for ours, theirs in itertools.product(folders, map(Path, json.loads(other.read_bytes()))):
            if overlap(ours, theirs):
                through = "" if ours == theirs else f", as it has {theirs}"
                with _taken(
                    lock, f"{ours}: another daemon is using this folder{through}; stop that one first"
                ):
                    return


@contextmanager
def _taken(path: Path, refusal: str) -> Iterator[None]:
    try:
        lock = FileLock(path).acquire(timeout=_PATIENCE)
    except Timeout:
        raise QetriageError(refusal) from None
    with lock:
        yield


def is_running(state: Path) -> bool:
    return _is_held(state / _DAEMON_LOCK)


def _is_held(lock: Path) -> bool:
    try:
        with FileLock(lock, timeout=0.1):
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
