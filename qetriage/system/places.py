"""Whether two paths lead to one file or folder, despite links, second mounts and disks that ignore case."""

import os
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


class Places:
    """A set of files or folders as they are now. They need not exist."""

    def __init__(self, paths: Iterable[Path] = ()) -> None:
        self._identities: set[tuple[int, int] | None] = set()
        self._by_folded: dict[str, list[Path]] = {}
        for path in paths:
            self.add(path)

    def add(self, path: Path) -> None:
        self._identities.add(_identity(path))
        self._by_folded.setdefault(_folded(real(path)), []).append(real(path))

    def __contains__(self, path: Path) -> bool:
        if (identity := _identity(path)) and identity in self._identities:
            return True
        # Some disks number no files, or give each spelling a number of its own.
        path = real(path)
        return any(_as_listed(path) == _as_listed(other) for other in self._by_folded.get(_folded(path), ()))


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def path_inside(path: Path, folder: Path) -> Path | None:
    """The way from `folder` down to `path`, which is given by its real parents."""
    places = Places([folder])
    return next((path.relative_to(above) for above in (path, *path.parents) if above in places), None)


def overlap(one: Path, other: Path) -> bool:
    return bool(path_inside(one, other) or path_inside(other, one))


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if status.st_ino else None


def _folded(path: Path | str) -> str:
    return unicodedata.normalize("NFC", str(path)).casefold()


def _as_listed(path: Path) -> Path:
    """With each name spelled as its folder lists it."""
    if path == path.parent:
        return path
    name = path.name
    with suppress(OSError):
        if path.exists() and name not in (names := [entry.name for entry in path.parent.iterdir()]):
            name = next((listed for listed in names if _folded(listed) == _folded(name)), name)
    return _as_listed(path.parent) / name
