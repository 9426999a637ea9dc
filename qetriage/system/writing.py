"""Writing files that belong together: all or none, lasting, and no more open than what they were made from.

Each is first staged under a temporary name beside its place, and then committed by renaming.
"""

import errno
import hashlib
import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from qetriage.system.paths import cache_folder

OPEN_MODE = 0o666  # leaves it to the umask
SECONDS_FOR_A_LOCK = 5  # a virus scanner, an indexer or a sync client lets go sooner

Answer = TypeVar("Answer")


def mode_of(*sources: Path) -> int:
    """The permissions for what is made from these files. Its owner can always read and edit it."""
    mode = OPEN_MODE
    for source in sources:
        mode &= source.stat().st_mode
    return mode | 0o600


def restrict(path: Path, mode: int) -> None:
    if (present := stat.S_IMODE(path.stat().st_mode)) & ~mode & 0o077:
        with suppress(PermissionError):  # it is another account's, or the disk has no permissions
            path.chmod(present & mode)


def write_files(contents: Mapping[Path, bytes], mode: int) -> None:
    with alone_with(next(iter(contents))):
        replace_files(contents, mode)


def replace_files(
    contents: Mapping[Path, bytes], mode: int, last_check: Callable[[], None] = lambda: None
) -> None:
    """`write_files` for a caller that is already alone with them."""
    try:
        stage(contents, mode)
        wait_until_closed(contents)
        last_check()
        commit(list(contents))
    finally:
        discard(*contents)


def remove_leftovers(path: Path) -> None:
    """Clear what a killed `write_files` left."""
    with alone_with(path):
        discard(path)


@contextmanager
def alone_with(path: Path) -> Iterator[None]:
    """The lock is in the cache if it can be, to leave no litter among the results. Paths share 256."""
    name = f"{_short_hash(path.name.casefold())[:2]}.lock"
    with ExitStack() as held:
        try:
            locks = cache_folder() / "locks"
            locks.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(locks / name))
        except OSError:
            beside = path.with_name(f".qetriage-{name}")
            make_folder(path.parent)
            with _blaming(path):
                held.enter_context(FileLock(beside))
            held.callback(_remove_lock, beside)
        yield


def _remove_lock(path: Path) -> None:
    with suppress(OSError):  # Windows refuses, and there filelock removes it
        path.unlink()


def staged(path: Path) -> Path:
    """Always the same name, so that the next run finds what a killed one left."""
    return path.with_name(f".qetriage-{_short_hash(path.name)}.tmp")


def stage(contents: Mapping[Path, bytes], mode: int) -> None:
    for path, data in contents.items():
        make_folder(path.parent)
        discard(path)
        with _blaming(path), open(staged(path), "xb", opener=partial(os.open, mode=mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())


def discard(*paths: Path) -> None:
    for path in paths:
        with suppress(FileNotFoundError, NotADirectoryError):
            patiently(staged(path).unlink, path)


def wait_until_closed(paths: Iterable[Path]) -> None:
    """Renaming a file to its own name changes nothing, and Windows refuses it while the file is open."""
    for path in paths:
        with suppress(FileNotFoundError):
            if path.is_file():
                patiently(partial(path.replace, path), path)


def commit(paths: Sequence[Path]) -> None:
    """Put the staged files in place, in order, and remove the paths that have none. A failure undoes it."""
    undo: list[Callable[[], None]] = []
    try:
        for path in paths:
            restore = _restorer(path)
            if staged(path).exists():
                patiently(partial(staged(path).replace, path), path)
            else:
                patiently(partial(path.unlink, missing_ok=True), path)
            undo.append(restore)
    except BaseException:
        undo.insert(0, partial(discard, *reversed(paths)))
        for step in undo:
            with suppress(OSError):
                step()
        raise
    finally:
        for folder in {path.parent for path in paths}:
            sync_folder(folder)


def patiently(action: Callable[[], Answer], path: Path) -> Answer:
    """Wait out another program's brief hold on `path`."""
    deadline = time.monotonic() + SECONDS_FOR_A_LOCK
    while True:
        try:
            with _blaming(path):
                return action()
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EPERM, errno.EBUSY):
                raise
            if time.monotonic() > deadline:
                cause = "it is open in another program, or protected; close it and run again"
                raise PermissionError(errno.EBUSY, cause, str(path)) from error
        time.sleep(0.1)


def make_folder(folder: Path) -> None:
    new = [each for each in (folder, *folder.parents) if not each.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    for each in new:
        sync_folder(each.parent)


def sync_folder(folder: Path) -> None:
    """Until then, a power cut can lose a new name."""
    with suppress(OSError):  # Windows and some shares cannot
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _restorer(path: Path) -> Callable[[], None]:
    if not path.is_file():
        return partial(path.unlink, missing_ok=True)
    return partial(replace_files, {path: patiently(path.read_bytes, path)}, mode_of(path))


def _short_hash(name: str) -> str:
    return hashlib.sha256(os.fsencode(name)).hexdigest()[:16]


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """The temporary name means nothing to the user."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
