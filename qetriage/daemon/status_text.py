"""`status` for people."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from qetriage.daemon.status import Status
from qetriage.system.terminal import one_line

FILES_SHOWN = 10  # of each state
INCIDENTS_SHOWN = 5


def render(status: Status, *, every_file: bool) -> str:
    return "\n".join(map(one_line, _lines(status, every_file)))


def _lines(status: Status, every_file: bool) -> Iterator[str]:
    health = "Healthy" if status["healthy"] else "Needs attention"
    since = f"running since {_local(status['started'])}, process {status['pid']}"
    yield f"{health}: {since if status['running'] else 'not running'}"
    yield from (f"  ! {problem}" for problem in status["problems"])
    for folder in status["folders"]:
        details = [f"last scan {_local(folder['last_scan'])}", *([] if folder["events"] else ["no events"])]
        details += [f"{folder['ignored']} other files ignored"] if folder["ignored"] else []
        yield f"Folder {folder['path']}: {', '.join(details)}"
    wait = status["oldest_wait_seconds"]
    oldest = "" if wait is None else f" (oldest wait {timedelta(seconds=max(0, round(wait)))})"
    counts = status["counts"]
    yield f"Backlog {status['backlog']}{oldest}, done {counts['done']}, failed {counts['failed']}"
    for worker in status["workers"]:
        scored = f", {worker['done']:,} of {worker['total']:,} segments" if worker["total"] else ""
        paused = ", paused for smaller files" if worker["file"] and not worker["cores"] else ""
        yield (
            f"Worker {worker['pid']}: {worker['activity']} {worker['file'] or ''}".rstrip() + scored + paused
        )
    for incident in status["incidents"][-INCIDENTS_SHOWN:]:
        yield f"Incident {_local(incident['at'])}: {incident['message']}"
    for state in dict.fromkeys(file["state"] for file in status["files"]):
        files = [file for file in status["files"] if file["state"] == state]
        yield ""
        yield f"{state.capitalize()}:"
        yield from map(_file_line, files if every_file else files[:FILES_SHOWN])
        if not every_file and counts[state] > FILES_SHOWN:
            yield f"  and {counts[state] - FILES_SHOWN:,} more; name a file or folder to see all"


def _file_line(file: Status) -> str:
    details = [file["reason"]]
    if file["state"] == "done":
        result = file["result"]
        flagged = f"segments flagged: {result['flagged']}, judged: {result['judged']}"
        details.insert(0, f"{flagged}, {_local(file['finished'])}, in {result['output']}")
    if file.get("next_attempt"):
        details.append(f"next attempt {_local(file['next_attempt'])}")
    return f"  {file['path']}: {'; '.join(filter(None, details))}".removesuffix(": ")


def _local(moment: str | None) -> str:
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M:%S}" if moment else "never"
