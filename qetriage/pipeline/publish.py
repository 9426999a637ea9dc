"""Putting results on disk: whole or not at all, and never over someone's edits or another job's result.

Every file of a result is first staged, the output first and the JSON report last. They are then
committed in the same order. So a staged report without a staged output means that a run was killed
while committing, and the next run finishes that before it looks for edits.
"""

import hashlib
import itertools
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from qetriage.pipeline.same_job import Line, is_same_job
from qetriage.pipeline.triage import TriageResult
from qetriage.report import files
from qetriage.system.writing import (
    alone_with,
    commit,
    discard,
    patiently,
    replace_files,
    restrict,
    stage,
    staged,
    wait_until_closed,
)

SIDE_SUFFIXES = (files.PAGE, files.NO_TEXT_PAGE, files.WORKLIST, files.AUDIT_SHEET, files.JSON)
_EDITED = "someone may have edited it"
_ANOTHER_JOB = "it belongs to another job"


class Kept(NamedTuple):
    """A file that was left alone, so that the result went beside it."""

    path: Path
    why: str


@dataclass(frozen=True, slots=True)
class Published:
    output: Path
    side_files: Mapping[str, Path]  # by suffix
    kept: Kept | None = None

    @property
    def notice(self) -> str:
        if self.kept is None:
            return ""
        return f"{self.kept.path}: kept, since {self.kept.why}; the new result is {self.output}"


class _Record(NamedTuple):
    """What a JSON report on disk says of its result."""

    hashes: Mapping[str, object]  # by suffix, the output's being empty
    lines: set[Line]


def publish(result: TriageResult, destination: Path, reports: Path | None, mode: int) -> Published:
    """The side files go into the folder `reports`, or else beside the output."""
    first_kept = None
    with alone_with(destination):
        for output in _names_beside(destination):
            sides = _side_paths(output, reports)
            kept = _publish_as(result, output, sides, mode)
            if kept is None:
                break
            first_kept = first_kept or kept
    return Published(output, {suffix: sides[suffix] for suffix in result.side_files}, first_kept)


def recover(destination: Path, reports: Path | None) -> None:
    """Finish or undo what a killed run began for `destination`, when nothing new is to be published."""
    with alone_with(destination):
        for output in _names_in_use(destination, reports):
            _finish_interrupted(output, _side_paths(output, reports))


def already_published(result: TriageResult, destination: Path, reports: Path | None) -> Published | None:
    """Where this very result went, whatever has become of the output since."""
    for output in _names_in_use(destination, reports):
        sides = _side_paths(output, reports)
        if _has(sides[files.JSON], result.side_files[files.JSON]):
            written = {suffix: sides[suffix] for suffix in result.side_files}
            kept = None if output == destination else Kept(destination, "it was there first")
            return Published(output, written, kept)
    return None


def audited_paths(report: Path) -> list[Path]:
    """Where `audit` puts the page, the JSON and the page without text for this JSON report."""
    return [report.with_suffix(f".audited{suffix}") for suffix in (".html", ".json", ".no-text.html")]


def _publish_as(result: TriageResult, output: Path, sides: Mapping[str, Path], mode: int) -> Kept | None:
    """Write the result under these names, unless that would lose the file that is returned."""
    _finish_interrupted(output, sides)
    report = sides[files.JSON]
    contents = {output: result.data} | {
        path: result.side_files[suffix] for suffix, path in sides.items() if suffix in result.side_files
    }
    if _has(report, contents[report]):
        # The same result again, so a sheet that someone filled in still belongs to it, as does an audit.
        if not _replaceable(output, _hash(result.data)):
            return Kept(output, _EDITED)
        replace_files({path: data for path, data in contents.items() if not path.exists()}, mode)
        for path in contents:
            restrict(path, mode)
        return None
    earlier = _read_record(report)
    lines = (Line(entry.source, entry.target, entry.target_language) for entry in result.report.segments)
    if not is_same_job(earlier.lines, lines):
        return Kept(output if output.exists() else report, _ANOTHER_JOB)
    if edited := _edited(result, output, sides, earlier):
        return edited
    try:
        stage(contents, mode)
        wait_until_closed([output, *sides.values(), *audited_paths(report)])
        # Staging a large result on a share, or waiting, takes long enough for someone to press Save.
        if edited := _edited(result, output, sides, earlier):
            return edited
        commit([output, *_changing_sides(sides, earlier)])
    finally:
        discard(*reversed(contents))
    return None


def _finish_interrupted(output: Path, sides: Mapping[str, Path]) -> None:
    report = sides[files.JSON]
    if not staged(output).exists() and _read_record(staged(report)).hashes:
        changing = _changing_sides(sides, _read_record(report))
        wait_until_closed(changing)
        commit(changing)
    discard(*reversed([output, *sides.values()]))


def _changing_sides(sides: Mapping[str, Path], earlier: _Record) -> list[Path]:
    """A side file that the new result lacks would mislead, so it goes, and so does the earlier audit."""
    report = sides[files.JSON]
    old, new = earlier.hashes, _read_record(staged(report)).hashes
    changing = [path for path in audited_paths(report) if path.is_file()]
    for suffix, path in sides.items():
        if _is_sheet(path) and not _replaceable(path, old.get(suffix), new.get(suffix)):
            continue
        if staged(path).exists() or (suffix not in new and _replaceable(path, old.get(suffix))):
            changing.append(path)
    return changing


def _edited(result: TriageResult, output: Path, sides: Mapping[str, Path], earlier: _Record) -> Kept | None:
    if not _replaceable(output, _hash(result.data), earlier.hashes.get("")):
        return Kept(output, _EDITED)
    for suffix, path in sides.items():
        if _is_sheet(path) and not _replaceable(
            path, _hash(result.side_files.get(suffix, b"")), earlier.hashes.get(suffix)
        ):
            return Kept(path, _EDITED)
    return None


def _replaceable(path: Path, *ours: object) -> bool:
    if not path.is_file():
        return not os.path.lexists(path)
    return _hash(patiently(path.read_bytes, path)) in ours


def _has(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and patiently(path.read_bytes, path) == data


def _is_sheet(path: Path) -> bool:
    """People type ratings and ticks into these side files. The others are only read."""
    return path.suffix == ".csv"


def _read_record(report: Path) -> _Record:
    """A report that is missing or broken vouches for no file."""
    if report.is_file():
        with suppress(ValueError, RecursionError, LookupError, TypeError):
            content = json.loads(patiently(report.read_bytes, report))
            return _Record(
                {"": content["output_sha256"], **content.get("side_files_sha256", {})},
                {Line(*(str(entry[field]) for field in Line._fields)) for entry in content["segments"]},
            )
    return _Record({}, set())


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
