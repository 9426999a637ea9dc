"""A client is a subfolder of the inbox. Its `qetriage.toml` is edited in place, and keeps its comments."""

import json
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

import tomlkit

from qetriage import checks
from qetriage.app.workspace import PRIVATE, NotFoundError, Workspace, checked_name, move
from qetriage.daemon.listing import why_not_a_job
from qetriage.errors import InputError, UsageError
from qetriage.memory.reading import read_units
from qetriage.pipeline.inputs import is_input_folder, is_input_name
from qetriage.settings import SETTINGS_FILE, settings_folder
from qetriage.system.writing import mode_of, write_files

Kind = Literal["glossary", "memory"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Table = MutableMapping[str, Any]


class NamedList(NamedTuple):
    file: str  # as the settings spell it
    pair: str  # empty when it serves every pair


class ExistsError(InputError):
    """The same request will succeed once the user has agreed to replace the file."""


def names(workspace: Workspace) -> list[str]:
    folders = (path for path in workspace.inbox.iterdir() if path.is_dir() and not path.is_symlink())
    return sorted((path.name for path in folders if is_input_folder(path.name)), key=str.casefold)


def folder_of(workspace: Workspace, client: str, *, create: bool = False) -> Path:
    known = {name.casefold(): name for name in names(workspace)} | {name: name for name in names(workspace)}
    if name := known.get(client) or known.get(client.strip().casefold()):
        return workspace.inbox / name
    if not create:
        raise NotFoundError("There is no such client")
    folder = workspace.inbox / checked_name(client)
    if not is_input_folder(folder.name) or folder.exists():
        raise InputError(f"“{folder.name}” cannot be a client's name. Choose another")
    folder.mkdir()
    return folder


def settings_home(workspace: Workspace, job: str) -> Path:
    """The folder whose settings may be changed on behalf of this job: never one above its client's."""
    client = workspace.inbox / job.partition("/")[0] if "/" in job else workspace.inbox
    nearest = settings_folder(workspace.inbox / job, workspace.inbox)
    return nearest if nearest.is_relative_to(client) else client


def add_job(workspace: Workspace, client: str, upload: Path, replace: bool) -> None:
    if not is_input_name(upload.name):
        raise InputError(f"{upload.name}: {why_not_a_job(upload.name)}")
    destination = folder_of(workspace, client, create=True) / upload.name
    if destination.exists():
        if destination.read_bytes() == upload.read_bytes():
            return
        if not replace:
            raise ExistsError(f"{destination.parent.name} already has another file called {upload.name}")
        workspace.set_aside(destination)
    move(upload, destination)
    with suppress(UsageError):  # the job's own line will say what is wrong with the settings
        if marker := workspace.settings_for(destination).done_marker:
            destination.with_name(f"{destination.name}.{marker.removeprefix('.')}").touch()


def lists(workspace: Workspace, folder: Path, kind: Kind) -> list[NamedList]:
    return [
        NamedList(str(file), pair)
        for pair, table in _sections(_document(_settings_in_force(workspace, folder)))
        for file in _files(table, kind)
    ]


def check_list(kind: Kind, upload: Path) -> None:
    """One that cannot be read would stop all of the client's jobs."""
    if upload.name.lower() == SETTINGS_FILE:
        raise InputError(f"{upload.name}: holds settings, and is no {kind}")
    if kind == "glossary":
        checks.load_glossary(upload)
    elif not sum(1 for _ in read_units(upload)):
        raise InputError(f"{upload.name}: holds no approved translation")


def add_list(workspace: Workspace, folder: Path, kind: Kind, upload: Path) -> None:
    """A glossary replaces the one before, and a memory joins the others."""
    # Anywhere but in a hidden folder, a bilingual file would be taken for a job.
    file = f"{'.' * is_input_name(upload.name)}{kind}/{upload.name}"
    with editing(workspace, folder) as settings:
        _refuse_link(folder / file)
        if (folder / file).exists():
            workspace.set_aside(folder / file)
        move(upload, folder / file)
        before = _files(settings, kind)
        settings[_key_in(settings, kind)] = (
            file if kind == "glossary" else list(dict.fromkeys([*before, file]))
        )
    _set_aside_unused(workspace, folder, before)


def remove_list(workspace: Workspace, folder: Path, kind: Kind, named: NamedList) -> None:
    with editing(workspace, folder) as settings:
        table = dict(_sections(settings)).get(named.pair, {})
        if named.file not in (files := _files(table, kind)):
            raise NotFoundError(f"{folder.name} has no such {kind}")
        if rest := [file for file in files if file != named.file]:
            table[_key_in(table, kind)] = rest
        else:
            del table[_key_in(table, kind)]
    _set_aside_unused(workspace, folder, [named.file])


@contextmanager
def editing(workspace: Workspace, folder: Path) -> Iterator[Table]:
    """A new file hides the one above it, so it starts as a copy of that, with its lists."""
    file, inherited = folder / SETTINGS_FILE, _settings_in_force(workspace, folder)
    settings, document = workspace.settings_for(file), _document(inherited)
    if inherited and inherited != file:
        if Path(settings.model).is_relative_to(inherited.parent) and "model" not in workspace.flags:
            raise UsageError(f"{inherited}: names a model beside it; copy both into {folder}, and try again")
        for path in settings.files:
            if path.is_relative_to(inherited.parent) and path.is_file() and path not in settings.sources:
                _copy(path, folder / path.relative_to(inherited.parent))
    yield document
    write_files({file: tomlkit.dumps(document).encode()}, mode_of(inherited) if inherited else PRIVATE)


def _key_in(table: Table, key: str) -> str:
    """As the user has spelled it."""
    return next((each for each in table if each.strip().lower() == key), key)


def _settings_in_force(workspace: Workspace, folder: Path) -> Path | None:
    sources = workspace.settings_for(folder / SETTINGS_FILE).sources[1:]  # the first is the user's own
    return next((path for path in sources if path.is_file()), None)


def _document(file: Path | None) -> tomlkit.TOMLDocument:
    data = file.read_bytes() if file else b""
    return tomlkit.parse(data.decode(json.detect_encoding(data)))


def _sections(settings: Table) -> list[tuple[str, Table]]:
    return [("", settings), *settings.get(_key_in(settings, "pairs"), {}).items()]


def _files(table: Table, kind: Kind) -> list[str]:
    value = table.get(_key_in(table, kind), [])
    return [str(value)] if isinstance(value, str) else list(map(str, value))


def _copy(path: Path, copy: Path) -> None:
    if copy.exists() and copy.read_bytes() != path.read_bytes():
        raise UsageError(f"{copy}: is in the way of the client's copy of {path}; rename it, and try again")
    _refuse_link(copy)
    write_files({copy: path.read_bytes()}, mode_of(path))


def _refuse_link(path: Path) -> None:
    if path.parent.is_symlink():
        raise InputError(f"{path.parent}: is a link, and files are kept only inside the folder. Remove it")


def _set_aside_unused(workspace: Workspace, folder: Path, files: list[str]) -> None:
    in_use = workspace.settings_for(folder / SETTINGS_FILE).files
    for path in ((folder / file.replace("\\", "/")).resolve() for file in files):
        if path not in in_use and path.is_file() and path.is_relative_to(folder):
            workspace.set_aside(path)
