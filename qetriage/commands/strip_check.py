"""`strip --check`: lists whatever of ours would reach the client."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from qetriage.commands.exit_status import ExitStatus
from qetriage.errors import InputError
from qetriage.formats import DEFAULT_LIMITS, open_document
from qetriage.formats.package import NoJobError
from qetriage.formats.traces import Trace, find_traces
from qetriage.pipeline.cleaning import stray_states, traces_beside_flags
from qetriage.pipeline.inputs import find_inputs, is_input_folder, is_input_name, read_input


def check_stripped(paths: Sequence[Path]) -> int:
    """Returns the exit code."""
    status = ExitStatus()
    others = {path: list(_other_files(path)) for path in paths}

    def fail(path: Path, error: Exception) -> None:
        # A folder of target documents has no bilingual file, and is searched all the same.
        if not (isinstance(error, InputError) and others.get(path)):
            status.fail(path, error)

    for item in find_inputs(paths, fail):
        with status.handling(item.path):
            _check(item.path, status)
    for path in chain.from_iterable(others.values()):
        with status.handling(path):
            if path.stat().st_size <= DEFAULT_LIMITS.file_bytes:
                _list(find_traces(read_input(path), path.name), path, status)
    return status.exit_code


def _check(path: Path, status: ExitStatus) -> None:
    data = read_input(path)
    try:
        document = open_document(data)
    except InputError as error:
        if not (traces := find_traces(data, path.name)) and not isinstance(error, NoJobError):
            raise
        _list(traces, path, status)
        return
    listed = [
        (document.segments[at], f"still has a flag; its text {'is unchanged' if same else 'was edited'}")
        for at, same in sorted(document.old_flags.items())
    ]
    listed += stray_states(document)
    for segment, message in listed:
        status.found(path, segment, f"segment {segment.number or segment.id} {message}")
    if document.has_flags and not listed:
        status.found(path, None, "a note or state of qetriage is still in the file")
    _list(traces_beside_flags(document.write({}), data), path, status)


def _list(traces: Iterable[Trace], path: Path, status: ExitStatus) -> None:
    for trace in traces:
        status.found(path, trace.line, f"{trace.what} is still here{trace.where}")


def _other_files(root: Path) -> Iterator[Path]:
    """A folder is delivered whole, with any report or target document that lies in it."""
    for folder, folders, files in os.walk(root):
        folders[:] = sorted(filter(is_input_folder, folders))
        others = (name for name in sorted(files) if not is_input_name(name) and not name.startswith("."))
        yield from filter(Path.is_file, (Path(folder, name) for name in others))
