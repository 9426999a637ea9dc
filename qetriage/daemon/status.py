"""What a daemon did, is doing and is waiting for, from its ledger alone."""

import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from qetriage.daemon.claims import is_running
from qetriage.daemon.heartbeat import FolderHeartbeat, Heartbeat, read_heartbeat
from qetriage.daemon.ledger import FINISHED, UNFINISHED, Ledger, LedgerEntry, State, printable
from qetriage.errors import InputError
from qetriage.pipeline.inputs import is_input_folder, is_input_name
from qetriage.system.places import path_inside, real

FILES_LISTED = 200  # of each state in each folder
SILENT_SECONDS = 60
UNSCANNED_SECONDS = 600
LEDGER_NEEDS_BYTES = 200_000

Status = dict[str, Any]


def read_status(state: Path, paths: Sequence[Path] = ()) -> Status:
    """With `paths`, the files listed are those, and all that the ledger has below those that are folders."""
    with closing(Ledger(state)) as ledger:
        heartbeat, roots = read_heartbeat(ledger), ledger.roots()
        running = is_running(state) and not heartbeat.stopped
        watched = {folder.id: roots[folder.id] for folder in heartbeat.folders}
        counts = {kind.value: sum(ledger.count(folder, kind) for folder in watched) for kind in State}
        oldest = [
            entry
            for folder in watched
            for kind in UNFINISHED
            for entry in ledger.first(folder, kind, "arrived")
        ]
        problems = list(_problems(state, ledger, heartbeat, watched, running))
        return {
            "schema": 1,
            "healthy": not problems,
            "running": running,
            "problems": problems,
            "pid": heartbeat.pid if running else None,
            "started": _moment(heartbeat.started),
            "last_scan": _moment(min((folder.last_scan or 0 for folder in heartbeat.folders), default=0)),
            "backlog": sum(counts[kind] for kind in UNFINISHED),
            "oldest_wait_seconds": max(
                (round(time.time() - entry.arrived, 1) for entry in oldest), default=None
            ),
            "counts": counts,
            "folders": [_folder(folder, watched[folder.id]) for folder in heartbeat.folders],
            "workers": [worker.model_dump() for worker in heartbeat.workers] if running else [],
            "incidents": [{"at": _moment(at), "message": message} for at, message in ledger.incidents()],
            "files": list(_named(ledger, watched, paths) if paths else _latest(ledger, watched)),
        }


def request_again(state: Path, paths: Sequence[Path]) -> int:
    """Queue the finished files at or below `paths`. Returns how many there are."""
    with closing(Ledger(state)) as ledger:
        roots = ledger.roots()
        watched = {folder.id: roots[folder.id] for folder in read_heartbeat(ledger).folders}
        entries: dict[tuple[int, str], LedgerEntry] = {}
        for path in paths:
            found = [entry for entry in _entries_at(ledger, watched, _place(path)) if not entry.gone]
            if not found:
                raise InputError(f"{path}: the daemon knows no such input; name a file in a watched folder")
            entries |= {(entry.folder, entry.name): entry for entry in found if entry.state in FINISHED}
        ledger.request(*entries.values())
        return len(entries)


def _problems(
    state: Path, ledger: Ledger, heartbeat: Heartbeat, watched: dict[int, Path], running: bool
) -> Iterator[str]:
    now = time.time()
    if not running:
        yield (
            "the daemon was stopped"
            if heartbeat.stopped
            else "the daemon is not running, and did not stop cleanly"
        )
    elif not heartbeat.at:
        yield "the daemon is starting"
    elif now - heartbeat.at > SILENT_SECONDS:
        yield f"the daemon has been silent for {now - heartbeat.at:.0f} seconds; check its log and its disks"
    # The daemon cannot record this one.
    if shutil.disk_usage(state).free < LEDGER_NEEDS_BYTES:
        yield f"{printable(state)}: the disk is full, so the ledger cannot be written; free some space"
    if heartbeat.problem:
        yield heartbeat.problem
    for folder in heartbeat.folders:
        root = printable(watched[folder.id])
        if folder.problem:
            yield f"{root}: {folder.problem}"
        elif running and now - (folder.last_scan or heartbeat.started) > UNSCANNED_SECONDS:
            yield f"{root}: no scan has ended for {UNSCANNED_SECONDS // 60} minutes; its share may hang"
        if (count := ledger.count(folder.id, State.BLOCKED)) and (
            first := ledger.first(folder.id, State.BLOCKED, "due")
        ):
            yield f"{root}: {count} blocked, such as {printable(first[0].name)}: {first[0].reason}"


def _moment(seconds: float | None) -> str | None:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds") if seconds else None


def _folder(folder: FolderHeartbeat, root: Path) -> Status:
    return {
        "path": printable(root),
        "problem": folder.problem or None,
        "last_scan": _moment(folder.last_scan),
        "events": folder.events,
        "ignored": folder.ignored,
    }


def _file(entry: LedgerEntry, root: Path) -> Status:
    result = {
        "output": printable(entry.output),
        "report": printable(entry.page),
        "input_sha256": entry.digest,
        "signature": entry.signature,
        "segments": entry.segments,
        "judged": entry.judged,
        "flagged": entry.flagged,
    }
    return {
        "path": printable(root / entry.name),
        "state": entry.state.value,
        "reason": "" if entry.state == State.WORKING else entry.reason,
        "arrived": _moment(entry.arrived),
        "finished": _moment(entry.finished) if entry.state in FINISHED else None,
        "failed_attempts": entry.attempts,
        "next_attempt": _moment(entry.due) if entry.state in (State.RETRYING, State.BLOCKED) else None,
        "result": result if entry.digest else None,
    }


def _latest(ledger: Ledger, watched: dict[int, Path]) -> Iterator[Status]:
    for kind in State:
        for folder, root in watched.items():
            for entry in ledger.first(
                folder, kind, "finished DESC" if kind in FINISHED else "due", FILES_LISTED
            ):
                yield _file(entry, root)


def _named(ledger: Ledger, watched: dict[int, Path], paths: Sequence[Path]) -> Iterator[Status]:
    for path in map(_place, paths):
        entries = _entries_at(ledger, watched, path)
        yield from (_file(entry, watched[entry.folder]) for entry in entries)
        if not entries:
            yield {"path": printable(path), "state": "unknown", "reason": _why_unknown(path, watched)}


def _place(path: Path) -> Path:
    """A link to a file stays a link, since the scan does not follow it."""
    return real(path) if path.is_dir() else real(path.parent) / path.name


def _entries_at(ledger: Ledger, watched: dict[int, Path], path: Path) -> list[LedgerEntry]:
    for folder, root in watched.items():
        if inside := path_inside(path, root):
            name = inside.as_posix()
            if entry := ledger.get(folder, name):
                return [entry]
            prefix = f"{name}/" if inside.parts else ""
            return [entry for entry in ledger.entries(folder) if entry.name.startswith(prefix)]
    return []


def _why_unknown(path: Path, watched: dict[int, Path]) -> str:
    inside = next(filter(None, (path_inside(path, root) for root in watched.values())), None)
    if inside is None:
        return "it is not in a watched folder"
    if path.is_symlink():
        return "links are not followed; copy the file itself"
    if not path.exists():
        return "there is no such file"
    if path.is_dir():
        return "no input has been seen in this folder"
    if not path.is_file():
        return "it is not an ordinary file"
    if not is_input_name(path.name):
        return "by its name it is hidden, temporary or of a type that qetriage does not read"
    if not all(map(is_input_folder, inside.parts[:-1])):
        return "it is in a hidden or system folder"
    return "no scan has seen it yet, or it is in the daemon's own output"
