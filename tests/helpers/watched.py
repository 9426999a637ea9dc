"""A real `qetriage watch` process on scratch folders, for the daemon's tests and the soak benchmark."""

import os
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from qetriage.daemon.status import Status, read_status
from qetriage.errors import QetriageError
from tests.helpers.waiting import Found, wait_until

QETRIAGE = (sys.executable, "-m", "qetriage")


def has_ended(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def files_below(folder: Path) -> dict[str, bytes]:
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


class Watched:
    def __init__(self, home: Path, *options: object) -> None:
        self.home, self.options = home, options
        self.inbox, self.out, self.state = home / "in", home / "out", home / "state"
        self.log = home / "log.txt"
        self.process: subprocess.Popen[bytes]
        self.inbox.mkdir(parents=True, exist_ok=True)

    def command(self, *options: object, folders: Sequence[Path] = ()) -> list[str]:
        places = (*(folders or [self.inbox]), "--out", self.out, "--state", self.state)
        return list(map(str, (*QETRIAGE, "watch", *places, *self.options, *options)))

    def start(
        self, *options: object, folders: Sequence[Path] = (), env: Mapping[str, str] | None = None
    ) -> None:
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command(*options, folders=folders),
                stdout=log,
                stderr=log,
                cwd=self.home,
                env={**os.environ, **(env or {})},
                start_new_session=True,
            )

    def stop(self) -> int:
        self.process.terminate()
        return self.process.wait(180)

    def kill(self) -> None:
        if hasattr(self, "process"):
            self.process.kill()
            self.process.wait()

    def family(self) -> list[psutil.Process]:
        daemon = psutil.Process(self.process.pid)
        return [daemon, *daemon.children(recursive=True)]

    def until(self, condition: Callable[[Status], Found], *paths: Path, seconds: float = 180) -> Found:
        """Waits for something in the status of the process that was started last."""

        def check() -> Any:
            if self.process.poll() is not None:
                raise RuntimeError(f"the daemon has ended:\n{self.log.read_text(encoding='utf-8')}")
            with suppress(QetriageError):
                status = read_status(self.state, paths)
                return status["pid"] == self.process.pid and condition(status)

        return wait_until(check, seconds)

    def until_state(self, path: Path, state: str) -> Status:
        return self.until(lambda status: status["files"][0]["state"] == state and status["files"][0], path)

    def until_done(self, count: int, seconds: float = 180) -> None:
        self.until(
            lambda status: status["counts"]["done"] == count and not status["backlog"], seconds=seconds
        )

    def until_warm(self) -> None:
        self.until(lambda status: [worker["activity"] for worker in status["workers"]] == ["idle", "idle"])
