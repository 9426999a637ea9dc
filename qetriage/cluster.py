"""Scoring on a Dask cluster. Batches of text go out, estimates come back, and all else stays here.

Each worker loads its own copy of the model. One that has our version and our model is given a Dask
resource named after both, and every task asks for that resource, so no other worker is ever sent text.
"""

import asyncio
import logging
import os
import threading
import time
import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Executor, Future, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from qetriage import __version__
from qetriage.errors import InputError, ModelError, UsageError
from qetriage.estimator import SHIPPED, load_estimator, model_folder
from qetriage.estimator.estimating import Batch, Estimator
from qetriage.messages import say
from qetriage.segment import Estimate

CONNECT_SECONDS = 10
SECONDS_WITHOUT_WORKERS = 60
SECONDS_BETWEEN_ROLL_CALLS = 1
BATCHES_PER_THREAD = 3  # in flight: enough that no worker waits for us, and memory stays bounded


class ClusterError(ModelError):
    """The cluster cannot do the work, by no fault of the input."""


def connect(address: str, estimator: Estimator) -> Estimator:
    return estimator.using(Cluster(address, estimator).run)


@dataclass(frozen=True, slots=True)
class Wanted:
    version: str
    identity: str
    model: str

    @property
    def resource(self) -> str:
        return f"qetriage-{self.version}-{self.identity}"


class Cluster:
    def __init__(self, address: str, estimator: Estimator) -> None:
        shipped = {model_folder(name): name for name in SHIPPED}
        model = shipped.get(estimator.folder) or str(estimator.folder.absolute())
        self._address, self._wanted = address, Wanted(__version__, estimator.identity, model)
        self._open()

    def run(self, batches: Sequence[Batch]) -> Iterator[list[Estimate]]:
        if self._client.status != "running":
            self._client.close()
            self._open()
        in_flight: deque[Future[list[Estimate]]] = deque()
        for batch in batches:
            while len(in_flight) >= BATCHES_PER_THREAD * max(1, self._roll.threads):
                yield self._result(in_flight.popleft())
            self._check()
            # As one callable, or Dask would search the text for keys of its own.
            in_flight.append(self._executor.submit(partial(_estimate, self._wanted, batch)))
        while in_flight:
            yield self._result(in_flight.popleft())

    def _open(self) -> None:
        self._client = _client(self._address)
        self._executor: Executor = self._client.get_executor(pure=False, resources={self._wanted.resource: 1})
        self._roll = _Roll(self._client, self._wanted)
        self._roll.start()
        self._roll.first_call.wait()
        self._check()

    def _result(self, future: Future[list[Estimate]]) -> list[Estimate]:
        from distributed import KilledWorker

        while not wait([future], timeout=SECONDS_BETWEEN_ROLL_CALLS).done:
            self._check()
        try:
            return future.result()
        except KilledWorker:
            raise InputError(
                "its text ended several cluster workers; give them more memory, or split it"
            ) from None
        except CancelledError:
            raise self._failure("the scheduler dropped the work; run again when it is back") from None
        except Exception as error:
            raise self._failure(f"a worker failed with {type(error).__name__}; see its log") from None

    def _check(self) -> None:
        roll = self._roll
        if self._client.status != "running":
            raise self._failure("the connection to the scheduler was lost; run again when it is back")
        if roll.only_refused:
            raise self._failure(roll.only_refused)
        if roll.empty_since and time.monotonic() - roll.empty_since > SECONDS_WITHOUT_WORKERS:
            raise self._failure(f"it has had no workers for {SECONDS_WITHOUT_WORKERS} seconds; start some")

    def _failure(self, cause: str) -> ClusterError:
        self._client.close()
        return ClusterError(f"cluster {self._address}: {cause}")


class _Roll(threading.Thread):
    """Admits or refuses each worker as it joins."""

    def __init__(self, client: Any, wanted: Wanted) -> None:
        super().__init__(daemon=True)
        self.threads = 0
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
        news = self._examine([address for address in threads if address not in self._refusals])
        self._refusals |= news
        self.threads = sum(threads[address] for address, why in self._refusals.items() if not why)
        if self.threads:
            self.empty_since = None
            for why in filter(None, news.values()):
                say(f"{why}; the other workers go on")
        elif self.empty_since is None:
            self.empty_since = time.monotonic()
        # Later on, a good worker may only be restarting.
        if not self.threads and (not self.first_call.is_set() or news):
            self.only_refused = next(iter(self._refusals.values()), "")

    def _examine(self, addresses: list[str]) -> dict[str, str]:
        answers = (
            self._client.run(_admit, self._wanted, workers=addresses, on_error="return") if addresses else {}
        )
        verdicts = {}
        for address, answer in answers.items():
            if isinstance(answer, OSError):  # out of reach; it is asked again if it stays
                continue
            if not isinstance(answer, str):
                answer = f"it cannot run qetriage {__version__} ({type(answer).__name__}); install that there"
            verdicts[address] = answer and f"worker {address} is refused: {answer}"
        return verdicts


def _client(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.versions import VersionMismatchWarning
    except ImportError:
        raise UsageError("--cluster needs Dask; install it with: pip install 'qetriage[cluster]'") from None
    # Failures reach the user as one line of ours.
    for name in ("distributed", "tornado"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    warnings.simplefilter("ignore", VersionMismatchWarning)
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError:
        raise ClusterError(
            f"cluster {address}: no scheduler answers; check the address, and that it runs"
        ) from None
    except (ValueError, TypeError, RuntimeError) as error:
        raise UsageError(
            f"cluster {address}: {error}; give it as tcp://HOST:PORT or tls://HOST:PORT"
        ) from None


# The rest runs on the workers.


async def _admit(wanted: Wanted, dask_worker: Any) -> str:
    """Why not, or nothing."""
    if wanted.version != __version__:
        return f"it has qetriage {__version__}, not {wanted.version}; install the same version on both"
    try:
        await asyncio.to_thread(_own_estimator, wanted)
    except (ModelError, OSError) as error:
        return str(error)
    await dask_worker.set_resources(**{wanted.resource: dask_worker.state.nthreads})
    return ""


@lru_cache(maxsize=3)
def _own_estimator(wanted: Wanted) -> Estimator:
    model, encoder = os.environ.get("QETRIAGE_MODEL", wanted.model), os.environ.get("QETRIAGE_ENCODER")
    estimator = load_estimator(model, encoder=Path(encoder) if encoder else None, cache=False)
    if estimator.identity != wanted.identity:
        raise ModelError(
            f"its model is {estimator.identity}, not {wanted.identity}; "
            "copy the model's folder there and name it in QETRIAGE_MODEL"
        )
    estimator.load()
    return estimator


def _estimate(wanted: Wanted, batch: Batch) -> list[Estimate]:
    return _own_estimator(wanted).estimate_batch(batch)
