"""What the daemon and its worker processes say to each other. None of it holds a segment's text."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from qetriage.daemon.layout import Folder
from qetriage.pipeline.inputs import Input


@dataclass(frozen=True, slots=True)
class WarmUp:
    """Load the model that this folder's settings name."""

    folder: Folder
    settings_version: int


@dataclass(frozen=True, slots=True)
class Job:
    folder: Folder
    name: str
    stamp: str
    size: int
    digest: str  # of the content that has a result already
    interrupted: bool
    requested: bool
    twin: str  # another input whose name differs only in letter case

    @property
    def path(self) -> Path:
        return self.folder.root / self.name

    @property
    def mode(self) -> int:
        return Input(self.path, self.folder.root).mode


Task = WarmUp | Job


@dataclass(frozen=True, slots=True)
class Share:
    """How many cores the worker may use from now on."""

    cores: int


class Activity(StrEnum):
    IDLE = "idle"
    STARTING = "starting"
    LOADING = "loading the model"
    READING = "reading"
    SCORING = "scoring"
    WRITING = "writing"


@dataclass(frozen=True, slots=True)
class WorkerProgress:
    activity: Activity
    done: int = 0
    total: int = 0
    waiting_limit: float = 0.0  # the seconds that an engine and a second opinion may take


@dataclass(frozen=True, slots=True)
class Done:
    digest: str
    signature: str
    output: str
    page: str
    notice: str
    segments: int
    judged: int
    flagged: int
    expected_bad: float | None


class Cause(StrEnum):
    BAD_FILE = "bad file"
    UNREADABLE = "unreadable"
    UNWRITABLE = "unwritable"
    SETUP = "setup"  # settings, model or cluster: not the file's fault
    CRASH = "crash"


@dataclass(frozen=True, slots=True)
class Failure:
    cause: Cause
    reason: str  # may quote the file when the cause is BAD_FILE, so that one is never logged


class Plain(StrEnum):
    WARM = "warm"
    SAME_CONTENT = "same content"
    CHANGED = "changed while it was being done"


TaskResult = Done | Failure | Plain
