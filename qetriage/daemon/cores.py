"""Keeping a worker's threads within the cores that the daemon gives it, which change as jobs come and go."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Output = TypeVar("Output")


class CoreShare:
    def __init__(self, most: int) -> None:
        self.most = most
        self._changed = threading.Condition()
        self._allowed = self._running = 0

    def set(self, cores: int) -> None:
        with self._changed:
            self._allowed = cores
            self._changed.notify_all()

    def wait_for_turn(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._allowed > 0)

    def map(self, work: Callable[[Item], Output], items: Iterable[Item]) -> Iterator[Output]:
        def within_share(item: Item) -> Output:
            with self._changed:
                self._changed.wait_for(lambda: self._running < self._allowed)
                self._running += 1
            try:
                return work(item)
            finally:
                with self._changed:
                    self._running -= 1
                    self._changed.notify_all()

        with ThreadPoolExecutor(self.most) as threads:
            yield from threads.map(within_share, items)
