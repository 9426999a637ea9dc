"""What a running daemon keeps in the ledger about itself, for `status`."""

from pydantic import BaseModel

from qetriage.daemon.ledger import Ledger

SECONDS_BETWEEN_HEARTBEATS = 10


class FolderHeartbeat(BaseModel):
    id: int
    problem: str = ""
    last_scan: float | None = None
    events: bool = False
    ignored: int = 0
    strays: list[str] = []


class WorkerHeartbeat(BaseModel):
    pid: int | None
    activity: str
    file: str | None
    cores: int
    done: int
    total: int


class Heartbeat(BaseModel):
    pid: int = 0
    started: float = 0.0
    at: float = 0.0
    stopped: bool = False
    problem: str = ""
    folders: list[FolderHeartbeat] = []
    workers: list[WorkerHeartbeat] = []


def read_heartbeat(ledger: Ledger) -> Heartbeat:
    return Heartbeat.model_validate_json(ledger.fact("pulse") or "{}")


def write_heartbeat(ledger: Ledger, heartbeat: Heartbeat) -> None:
    ledger.set_fact("pulse", heartbeat.model_dump_json())
