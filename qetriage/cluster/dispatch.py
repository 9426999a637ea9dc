"""Sending batches to the cluster, and bringing their estimates back in order."""

import logging
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, Future, wait
from dataclasses import dataclass
from functools import partial
from typing import Any

from qetriage import __version__
from qetriage.cluster.on_worker import ModelRequirement, estimate, link_words
from qetriage.cluster.registry import SECONDS_BETWEEN_POLLS, WorkerId, WorkerRegistry
from qetriage.errors import InputError, ModelError, UsageError
from qetriage.estimator import SHIPPED, model_folder
from qetriage.estimator.estimating import Batch, ModelEstimator
from qetriage.system.terminal import say

CONNECT_SECONDS = 10
SECONDS_WITHOUT_WORKERS = 60
BATCHES_PER_THREAD = 3  # in flight: enough that no worker waits for us, and memory stays bounded
MOST_ATTEMPTS = 4
_DEADLY_TEXT = "its text ended several cluster workers; give them more memory, or split it"

Work = Callable[[ModelRequirement, Batch], list[Any]]


class ClusterError(ModelError):
    """The cluster cannot do the work, by no fault of the input."""


def connect(address: str, estimator: ModelEstimator) -> ModelEstimator:
    cluster = Cluster(address, estimator)
    return estimator.using(partial(cluster.run, estimate), partial(cluster.run, link_words))


@dataclass(frozen=True, slots=True)
class _Sent:
    work: Work
    batch: Batch
    future: Future[list[Any]]
    workers: frozenset[WorkerId]  # those that could take it then
    attempt: int


class Cluster:
    def __init__(self, address: str, estimator: ModelEstimator) -> None:
        shipped = {model_folder(name): name for name in SHIPPED}
        model = shipped.get(estimator.folder) or str(estimator.folder.absolute())
        self._address, self._required = address, ModelRequirement(__version__, estimator.identity, model)
        self._open()

    def run(self, work: Work, batches: Sequence[Batch]) -> Iterator[list[Any]]:
        if not self._connected:
            self._client.close()
            self._open()
        in_flight: deque[_Sent] = deque()
        for batch in batches:
            while len(in_flight) >= BATCHES_PER_THREAD * max(
                1, sum(worker.threads for worker in self._registry.admitted)
            ):
                yield self._next_result(in_flight)
            in_flight.append(self._send(work, batch))
        while in_flight:
            yield self._next_result(in_flight)

    @property
    def _connected(self) -> bool:
        return self._client.status == "running" and self._registry.is_alive()

    def _open(self) -> None:
        self._client = _client(self._address)
        self._executor: Executor = self._client.get_executor(
            pure=False, resources={self._required.resource: 1}
        )
        self._registry = WorkerRegistry(self._client, self._required)
        self._registry.start()
        self._registry.first_poll.wait()
        self._check()
        if not self._registry.admitted:
            say(f"cluster {self._address}: waiting for a worker")

    def _send(self, work: Work, batch: Batch, attempt: int = 1) -> _Sent:
        self._check()
        while not (workers := self._registry.admitted):
            time.sleep(0.1)
            self._check()
        # As one callable, or Dask would search the text for keys of its own.
        future = self._executor.submit(partial(work, self._required, batch))
        return _Sent(work, batch, future, workers, attempt)

    def _send_stranded_again(self, in_flight: deque[_Sent]) -> None:
        """Dask never wakes a task that was left without a worker for one that gains the resource later."""
        for place, sent in enumerate(list(in_flight)):
            if not sent.future.done() and sent.workers.isdisjoint(self._registry.admitted):
                if sent.attempt >= MOST_ATTEMPTS:
                    raise InputError(_DEADLY_TEXT)
                in_flight[place] = self._send(sent.work, sent.batch, sent.attempt + 1)

    def _next_result(self, in_flight: deque[_Sent]) -> list[Any]:
        from distributed import KilledWorker

        while not wait([in_flight[0].future], timeout=SECONDS_BETWEEN_POLLS).done:
            self._check()
            self._send_stranded_again(in_flight)
        try:
            return in_flight.popleft().future.result()
        except KilledWorker:
            raise InputError(_DEADLY_TEXT) from None
        except CancelledError:
            raise self._failure("the scheduler dropped the work; run again when it is back") from None
        except Exception as error:
            raise self._failure(
                f"a task failed with {type(error).__name__}; see the cluster's logs"
            ) from None

    def _check(self) -> None:
        registry = self._registry
        if not self._connected:
            raise self._failure("the connection to the scheduler was lost; run again when it is back")
        if registry.only_refused:
            raise self._failure(registry.only_refused)
        if registry.empty_since and time.monotonic() - registry.empty_since > SECONDS_WITHOUT_WORKERS:
            raise self._failure(f"it has had no workers for {SECONDS_WITHOUT_WORKERS} seconds; start some")

    def _failure(self, cause: str) -> ClusterError:
        self._client.close()
        return ClusterError(f"cluster {self._address}: {cause}")


def _client(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.versions import VersionMismatchWarning
    except ImportError:
        raise UsageError(
            '--cluster needs its extra: run pip install ".[cluster]" in the qetriage folder'
        ) from None
    # Failures reach the user as one line of ours.
    for name in ("distributed", "distributed.client", "tornado"):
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
