"""Whatever answers questions: a command or an endpoint that translates, or an endpoint that finds errors."""

from collections.abc import Sequence
from typing import Protocol

from qetriage.segment import Pair


class NoAnswer(Exception):
    """The message goes into the report, so it holds no key, address or text of the job."""

    def __init__(self, message: str, *, lasting: bool = False, own: bool = False) -> None:
        super().__init__(message)
        self.lasting = lasting  # other requests would fail too
        self.own = own  # may be caused by these texts, so it says nothing about the respondent's health


class Respondent(Protocol):
    identity: Sequence[object]  # all that decides its answers, apart from the languages and the text
    batch_size: int
    parallel: int
    patience: int  # the failures in a row after which it is given up

    async def answer(self, texts: Sequence[str], pair: Pair) -> list[str]:
        """One answer for each text, or NoAnswer."""

    async def aclose(self) -> None: ...
