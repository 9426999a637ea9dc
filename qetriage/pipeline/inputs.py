"""Which files a command is given, and where each one's output goes."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from qetriage.errors import InputError, UsageError
from qetriage.formats import DEFAULT_LIMITS, SUFFIXES
from qetriage.system.places import Places
from qetriage.system.writing import mode_of

Fail = Callable[[Path, Exception], None]

# Hidden files, the lock files of office programs, and what file servers and archivers leave about.
_LITTER_PREFIXES = (".", "~$")
_LITTER_FOLDERS = frozenset(
    (
        "@eadir",
        "#recycle",
        "lost+found",
        "#snapshot",
        "$recycle.bin",
        "system volume information",
        "__macosx",
        "node_modules",
    )
)


@dataclass(frozen=True, slots=True)
class Input:
    path: Path
    root: Path  # the folder that the user named, or the file's own

    @property
    def name(self) -> Path:
        """Its path inside the output folder."""
        return self.path.relative_to(self.root)

    @property
    def mode(self) -> int:
        """The permissions for its results. Whoever may not enter its subfolder gets none."""
        mode = mode_of(self.path)
        for subfolder in self.name.parents[:-1]:
            allowed = (self.root / subfolder).stat().st_mode
            mode &= 0o700 | (0o070 if allowed & 0o010 else 0) | (0o007 if allowed & 0o001 else 0)
        return mode


def is_input_name(name: str) -> bool:
    return name.lower().endswith(tuple(SUFFIXES)) and not is_litter(name)


def is_litter(name: str) -> bool:
    return name.startswith(_LITTER_PREFIXES)


def is_input_folder(name: str) -> bool:
    return not name.startswith(".") and name.lower() not in _LITTER_FOLDERS


def find_inputs(paths: Iterable[Path], fail: Fail, leave_out: Iterable[Path | None] = ()) -> list[Input]:
    """A named file is taken whatever it is called. The folders in `leave_out` are not searched."""
    results = Places(filter(None, leave_out))
    found: dict[tuple[str, Path], Input] = {}
    for path in paths:
        if not os.path.isdir(path):  # noqa: PTH112, which unlike Path.is_dir never raises
            inputs = [Input(path, path.parent)]
        elif not (inputs := [Input(file, path) for file in _walk(path, results, fail)]):
            fail(path, InputError(f"has no file to read; those end in {', '.join(sorted(SUFFIXES))}"))
        for item in inputs:
            found.setdefault((os.path.realpath(item.path), item.name), item)
    return list(found.values())


def _walk(root: Path, results: Places, fail: Fail) -> Iterator[Path]:
    for folder, folders, files in os.walk(root, onerror=lambda error: fail(Path(error.filename), error)):
        folders[:] = sorted(
            name for name in folders if is_input_folder(name) and Path(folder, name) not in results
        )
        paths = (Path(folder, name) for name in sorted(files) if is_input_name(name))
        # A pipe would be waited on for ever. A broken link is kept, to be reported.
        yield from (path for path in paths if os.path.isfile(path) or not os.path.exists(path))  # noqa: PTH110, PTH113


def refuse_clashes(inputs: Sequence[Input], out: Path, reports: Path | None = None) -> None:
    for folder in filter(None, (out, reports)):
        if blocker := next((p for p in (folder, *folder.parents) if p.exists() and not p.is_dir()), None):
            raise UsageError(f"{blocker} is a file, and results go into a folder; name another")
    input_files = Places(item.path for item in inputs)
    # Letter case is ignored, since the results may be on, or be sent to, a disk that ignores it.
    by_name: dict[str, Input] = {}
    for item in inputs:
        output = out / item.name
        first = by_name.setdefault(item.name.as_posix().casefold(), item)
        if first is not item:
            raise UsageError(
                f"{first.path} and {item.path} would both be written to {output}; "
                "name the folder above them, or run them one at a time with another --out"
            )
        if output in input_files:
            raise UsageError(f"{output} is an input, and inputs are never changed; choose another --out")


def read_input(path: Path) -> bytes:
    with path.open("rb") as file:
        DEFAULT_LIMITS.check_size(os.fstat(file.fileno()).st_size)
        # A pipe has no size to go by. One byte too many is enough for `open_document` to refuse it.
        return file.read(DEFAULT_LIMITS.file_bytes + 1)
