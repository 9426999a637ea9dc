"""Which workers may be sent text."""

import threading
import time
from contextlib import suppress
from typing import Any

from qetriage import __version__
from qetriage.cluster.on_worker import Wanted, admit
from qetriage.messages import say

SECONDS_BETWEEN_ROLL_CALLS = 1


class Roll(threading.Thread):
    """Admits or refuses each worker as it joins."""

    def __init__(self, client: Any, wanted: Wanted) -> None:
        super().__init__(daemon=True)
        self.admitted: dict[str, int] = {}  # address -> threads
        self.only_refused = ""
        self.empty_since: float | None = None
        self.first_call = threading.Event()
        self._client, self._wanted = client, wanted
        self._refusals: dict[str, str] = {}  # by address; empty for a worker that was admitted

    def run(self) -> None:
        while self._client.status == "running":
            with suppress(Exception):  # Dask has many for a lost scheduler, which the client's status shows
                self._call()
            self.first_call.set()
            time.sleep(SECONDS_BETWEEN_ROLL_CALLS)
        self.first_call.set()

    def _call(self) -> None:
        threads = self._client.nthreads()
        self._refusals = {address: why for address, why in self._refusals.items() if address in threads}
        if joined := [address for address in threads if address not in self._refusals]:
            self.empty_since = None  # a first download may take longer than we would wait for nobody
        news = self._examine(joined)
        self._refusals |= news
        self.admitted = {address: threads[address] for address, why in self._refusals.items() if not why}
        if self.admitted:
            self.empty_since, self.only_refused = None, ""
            for why in filter(None, news.values()):
                say(f"{why}; the other workers go on")
        elif self.empty_since is None:
            self.empty_since = time.monotonic()
        # Later on, a good worker may only be restarting.
        if not self.admitted and (not self.first_call.is_set() or news):
            self.only_refused = next(iter(self._refusals.values()), "")

    def _examine(self, addresses: list[str]) -> dict[str, str]:
        answers = (
            self._client.run(admit, self._wanted, workers=addresses, on_error="return") if addresses else {}
        )
        verdicts = {}
        for address, answer in answers.items():
            if isinstance(answer, OSError):  # out of reach; it is asked again if it stays
                continue
            if not isinstance(answer, str):
                answer = f"it cannot run qetriage {__version__} ({type(answer).__name__}); install that there"
            verdicts[address] = answer and f"worker {address} is refused: {answer}"
        return verdicts
