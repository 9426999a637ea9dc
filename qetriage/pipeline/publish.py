"""Putting results on disk: whole or not at all, and never over someone's edits.

Every file of a result is first written under a temporary name, the output first and the JSON report
last. They are then renamed in the same order. So a staged report without a staged output means that a
run was killed while renaming, and the next run finishes that before it looks for edits.
"""

import hashlib
import itertools
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from filelock import FileLock

from qetriage.report import files
from qetriage.system.paths import cache_folder

SIDE_SUFFIXES = (files.PAGE, files.NO_TEXT_PAGE, files.WORKLIST, files.AUDIT_SHEET, files.JSON)
STAGED_PATTERN = ".qetriage-*.tmp"


class Publishable(Protocol):
    @property
    def data(self) -> bytes: ...

    @property
    def side_files(self) -> Mapping[str, bytes]: ...


@dataclass(frozen=True, slots=True)
class Published:
    output: Path
    side_files: Mapping[str, Path]  # by suffix
    edited: Path | None = None  # the file that was left alone, so that the result went beside it

    @property
    def notice(self) -> str:
        if self.edited is None:
            return ""
        return f"{self.edited}: kept, since someone may have edited it; the new result is {self.output}"


def publish(result: Publishable, destination: Path, reports: Path | None = None) -> Published:
    """The side files go into the folder `reports`, or else beside the output."""
    first_edited = None
    with _alone_with(destination):
        for output in _names_beside(destination):
            sides = _side_paths(output, reports) if result.side_files else {}
            edited = _publish_as(result, output, sides)
            if edited is None:
                break
            first_edited = first_edited or edited
    return Published(output, {suffix: sides[suffix] for suffix in result.side_files}, first_edited)


def write_atomically(path: Path, data: bytes) -> None:
    with _alone_with(path):
        _replace(path, data)


def remove_leftovers(path: Path) -> None:
    """Clear what a killed `write_atomically` left."""
    with _alone_with(path):
        _discard(path)


def recover(destination: Path, reports: Path | None = None) -> None:
    """Finish or undo what a killed run began for `destination`, when nothing new is to be published."""
    with _alone_with(destination):
        for output in _names_in_use(destination, reports):
            _finish_interrupted(output, _side_paths(output, reports))


def already_published(
    result: Publishable, destination: Path, reports: Path | None = None
) -> Published | None:
    """Where this very result went, whatever has become of the output since."""
    for output in _names_in_use(destination, reports):
        sides = _side_paths(output, reports)
        if _has(sides[files.JSON], result.side_files[files.JSON]):
            written = {suffix: sides[suffix] for suffix in result.side_files}
            return Published(output, written, None if output == destination else destination)
    return None


def _publish_as(result: Publishable, output: Path, sides: Mapping[str, Path]) -> Path | None:
    """Write the result under these names, unless that would lose the edited file that is returned."""
    _finish_interrupted(output, sides)
    contents = {output: result.data} | {
        path: result.side_files[suffix] for suffix, path in sides.items() if suffix in result.side_files
    }
    if sides and _has(sides[files.JSON], result.side_files[files.JSON]):
        # The same result again, so a sheet that someone filled in still belongs to it.
        if not _replaceable(output, _hash(result.data)):
            return output
        for path, data in contents.items():
            if not path.exists():
                _replace(path, data)
        return None
    if edited := _edited(result, output, sides):
        return edited
    try:
        for path, data in contents.items():
            _stage(path, data)
        # Staging a large result on a share takes long enough for someone to press Save.
        if edited := _edited(result, output, sides):
            return edited
        _commit(output)
    finally:
        if _staged(output).exists():
            _discard(*reversed(contents))
    _commit_sides(sides)
    return None


def _finish_interrupted(output: Path, sides: Mapping[str, Path]) -> None:
    if sides and not _staged(output).exists() and _recorded_hashes(_staged(sides[files.JSON])):
        _commit_sides(sides)
    _discard(*reversed([output, *sides.values()]))


def _commit_sides(sides: Mapping[str, Path]) -> None:
    """A side file of the earlier result that the new one lacks would mislead, so it goes."""
    if not sides:
        return
    old, new = _recorded_hashes(sides[files.JSON]), _recorded_hashes(_staged(sides[files.JSON]))
    for suffix, path in sides.items():
        if _is_sheet(path) and not _replaceable(path, old.get(suffix), new.get(suffix)):
            _discard(path)
        elif _staged(path).exists():
            _commit(path)
        elif suffix not in new and _replaceable(path, old.get(suffix)):
            path.unlink(missing_ok=True)


def _edited(result: Publishable, output: Path, sides: Mapping[str, Path]) -> Path | None:
    recorded = _recorded_hashes(sides[files.JSON]) if sides else {}
    if not _replaceable(output, _hash(result.data), recorded.get("")):
        return output
    for suffix, path in sides.items():
        if _is_sheet(path) and not _replaceable(
            path, _hash(result.side_files.get(suffix, b"")), recorded.get(suffix)
        ):
            return path
    return None


def _replaceable(path: Path, *ours: object) -> bool:
    if not path.is_file():
        return not os.path.lexists(path)
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() in ours


def _has(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def _is_sheet(path: Path) -> bool:
    """People type ratings and ticks into these side files. The others are only read."""
    return path.suffix == ".csv"


def _recorded_hashes(report: Path) -> dict[str, object]:
    """By suffix, the output's being empty. A report that is missing or broken vouches for no file."""
    if report.is_file():
        with suppress(ValueError, RecursionError, LookupError, TypeError):
            content = json.loads(report.read_bytes())
            return {"": content["output_sha256"], **content.get("side_files_sha256", {})}
    return {}


def _names_beside(path: Path) -> Iterator[Path]:
    yield path
    yield path.with_stem(f"{path.stem}.qe-new")
    for number in itertools.count(2):
        yield path.with_stem(f"{path.stem}.qe-new-{number}")


def _names_in_use(destination: Path, reports: Path | None) -> Iterator[Path]:
    """Up to the first name that has neither an output nor a report."""
    for output in _names_beside(destination):
        yield output
        if not (os.path.lexists(output) or os.path.lexists(_side_paths(output, reports)[files.JSON])):
            return


def _side_paths(output: Path, reports: Path | None) -> dict[str, Path]:
    return {suffix: (reports or output.parent) / (output.name + suffix) for suffix in SIDE_SUFFIXES}


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _staged(path: Path) -> Path:
    """Always the same name, so that the next run finds what a killed one left."""
    return path.with_name(STAGED_PATTERN.replace("*", _hash(os.fsencode(path.name))[:16]))


@contextmanager
def _alone_with(path: Path) -> Iterator[None]:
    """The lock is on the local disk, to leave no litter among the results. Outputs share 256 of them."""
    locks = cache_folder() / "locks"
    locks.mkdir(parents=True, exist_ok=True)
    with FileLock(locks / f"{_hash(os.fsencode(path.name.casefold()))[:2]}.lock"):
        yield


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """The temporary name means nothing to the user."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


def _replace(path: Path, data: bytes) -> None:
    try:
        _stage(path, data)
        _commit(path)
    finally:
        _discard(path)


def _stage(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    _discard(path)
    with _blaming(path), _staged(path).open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _commit(path: Path) -> None:
    with _blaming(path):
        _staged(path).replace(path)


def _discard(*paths: Path) -> None:
    for path in paths:
        with suppress(FileNotFoundError, NotADirectoryError):
            _staged(path).unlink()
