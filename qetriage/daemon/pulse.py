"""What a running daemon keeps in the ledger about itself, for `status`."""

from pydantic import BaseModel

from qetriage.daemon.ledger import Ledger

SECONDS_BETWEEN_PULSES = 10


class FolderPulse(BaseModel):
    id: int
    problem: str = ""
    last_scan: float | None = None
    events: bool = False
    ignored: int = 0


class WorkerPulse(BaseModel):
    pid: int | None
    activity: str
    file: str | None
    cores: int
    done: int
    total: int


class Pulse(BaseModel):
    pid: int = 0
    started: float = 0.0
    at: float = 0.0
    stopped: bool = False
    problem: str = ""
    folders: list[FolderPulse] = []
    workers: list[WorkerPulse] = []


def read_pulse(ledger: Ledger) -> Pulse:
    return Pulse.model_validate_json(ledger.fact("pulse") or "{}")


def write_pulse(ledger: Ledger, pulse: Pulse) -> None:
    ledger.set_fact("pulse", pulse.model_dump_json())
