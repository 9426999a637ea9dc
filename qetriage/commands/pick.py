"""`pick` over the files that a user names."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from qetriage.commands.batch import deliver
from qetriage.commands.exit_status import ExitStatus
from qetriage.errors import InputError, UsageError
from qetriage.formats import Document
from qetriage.pick.merging import Version, merge
from qetriage.pick.versions import engine_names, first_difference
from qetriage.pipeline.factory import make_triage
from qetriage.pipeline.inputs import Input, read_input, refuse_clashes
from qetriage.settings import load_settings, settings_folder
from qetriage.system.places import Places
from qetriage.system.terminal import progress_bar
from qetriage.system.writing import mode_of

MOST_VERSIONS = 32  # each is compared with every other


def pick_paths(paths: Sequence[Path], out: Path, flags: Mapping[str, Any]) -> int:
    """Returns the exit code."""
    _check_paths(paths)
    first = paths[0]
    reports = load_settings(None, flags).reports
    refuse_clashes([Input(first, first.parent)], out, reports)
    output = out / first.name
    if output in Places(paths):
        raise UsageError(f"{output} is an input, and inputs are never changed; choose another --out")
    settings = load_settings(settings_folder(first, first.parent), flags)
    triage = make_triage(settings.without_engine())

    status = ExitStatus()
    names = engine_names(paths)
    with status.handling(first):
        data = read_input(first)
        document = triage.open(data)
        others = []
        for engine, path in zip(names[1:], paths[1:], strict=True):
            with status.handling(path):
                others.append(_version(engine, triage.open(read_input(path)), document, first))
        if not status.exit_code:
            with progress_bar(first.name) as progress:
                result = merge(triage, data, first.name, names[0], others, progress)
            deliver(result, output, reports, mode_of(*paths))
    return status.exit_code


def _check_paths(paths: Sequence[Path]) -> None:
    if not 2 <= len(paths) <= MOST_VERSIONS:
        raise UsageError(f"pick takes from 2 to {MOST_VERSIONS} files, each one engine's version of the job")
    seen = Places()
    for path in paths:
        if os.path.isdir(path):  # noqa: PTH112, which unlike Path.is_dir never raises
            raise UsageError(f"{path} is a folder; name each engine's version of one file")
        if path in seen:
            raise UsageError(f"{path} is named twice; name each engine's version once")
        seen.add(path)


def _version(engine: str, other: Document, first: Document, first_path: Path) -> Version:
    if difference := first_difference(first.segments, other.segments):
        raise InputError(f"not the same job as {first_path}: {difference}. Give versions of one source file")
    return Version(engine, other.segments)
