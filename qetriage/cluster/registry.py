"""Which workers may be sent text."""

import threading
import time
from contextlib import suppress
from typing import Any, NamedTuple

from qetriage import __version__
from qetriage.cluster.on_worker import ModelRequirement, admit
from qetriage.system.terminal import say

SECONDS_BETWEEN_POLLS = 1


class WorkerId(NamedTuple):
    address: str
    scratch_folder: str  # new at each start, so it tells a restarted worker from the one before
    threads: int


class WorkerRegistry(threading.Thread):
    """Admits or refuses each worker as it joins."""

    def __init__(self, client: Any, required: ModelRequirement) -> None:
        super().__init__(daemon=True)
        self.admitted: frozenset[WorkerId] = frozenset()
        self.only_refused = ""
        self.empty_since: float | None = None
        self.first_poll = threading.Event()
        self._client, self._required = client, required
        self._present: set[WorkerId] = set()
        self._refusals: dict[WorkerId, str] = {}  # empty for a worker that was admitted

    def run(self) -> None:
        while self._client.status == "running":
            with suppress(Exception):  # Dask has many for a lost scheduler, which the client's status shows
                self._poll()
            self.first_poll.set()
            time.sleep(SECONDS_BETWEEN_POLLS)
        self.first_poll.set()

    def _poll(self) -> None:
        listed = self._client.sync(self._client.scheduler.identity, n_workers=-1)["workers"]
        present = {WorkerId(address, w["local_directory"], w["nthreads"]) for address, w in listed.items()}
        if present - self._present:
            self.empty_since = None  # a first download may take longer than we would wait for nobody
        self._present = present
        news = self._examine(present - self._refusals.keys())
        self._refusals = {worker: why for worker, why in self._refusals.items() if worker in present} | news
        self.admitted = frozenset(worker for worker, why in self._refusals.items() if not why)
        if self.admitted:
            self.empty_since, self.only_refused = None, ""
            for why in filter(None, news.values()):
                say(f"{why}; the other workers go on")
            return
        self.empty_since = self.empty_since or time.monotonic()
        if news:  # not when the last good worker has left, which may only be restarting
            self.only_refused = next(iter(news.values()))

    def _examine(self, workers: set[WorkerId]) -> dict[WorkerId, str]:
        if not workers:
            return {}
        addresses = [worker.address for worker in workers]
        answers = self._client.run(admit, self._required, workers=addresses, on_error="return")
        verdicts = {}
        for worker in workers:
            answer = answers[worker.address]
            if isinstance(answer, OSError):  # out of reach; it is asked again if it stays
                continue
            if not isinstance(answer, str):
                answer = f"it cannot run qetriage {__version__} ({type(answer).__name__}); install that there"
            verdicts[worker] = answer and f"worker {worker.address} is refused: {answer}"
        return verdicts
