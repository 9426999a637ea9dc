"""What every engine offers."""

from collections.abc import Sequence
from typing import Protocol

from qetriage.segment import Pair


class EngineError(Exception):
    """The message goes into the report, so it holds no key, address or text of the job."""

    def __init__(self, message: str, *, lasting: bool = False, own: bool = False) -> None:
        super().__init__(message)
        self.lasting = lasting  # other requests would fail too
        self.own = own  # caused by these texts, so it says nothing about the engine's health


class Engine(Protocol):
    identity: Sequence[object]  # all that decides its answers, apart from the languages and the text
    batch_size: int
    parallel: int

    def translate(self, lines: Sequence[str], pair: Pair, deadline: float) -> list[str]:
        """One answer for each line, or an EngineError, by `deadline` on the monotonic clock."""
