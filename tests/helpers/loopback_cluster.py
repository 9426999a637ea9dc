"""A real Dask scheduler and worker processes on this machine, for the cluster's benchmark and tests."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from distributed import Client

from tests.helpers.waiting import wait_until


class LoopbackCluster:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._processes: list[subprocess.Popen[bytes]] = []
        self._file = home / "scheduler.json"
        options = ("--port", "0", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", str(self._file))
        self.scheduler = self._dask("scheduler", *options)
        self.address: str = wait_until(self._announced_address)
        self.client = Client(self.address, timeout=180, set_as_default=False)

    def start_worker(self, name: str, **environment: str) -> subprocess.Popen[bytes]:
        options = ("--nthreads", "1", "--no-nanny", "--name", name)
        return self._dask(
            "worker", self.address, "--dashboard-address", "127.0.0.1:0", *options, **environment
        )

    def tasks_done(self, name: str) -> int:
        address = wait_until(lambda: self.address_of(name))
        return self.client.run(lambda dask_worker: dask_worker.state.executed_count, workers=[address])[
            address
        ]

    def is_busy(self, name: str) -> bool:
        return bool(self.client.processing().get(self.address_of(name)))

    def address_of(self, name: str) -> str:
        workers = self.client.scheduler_info(-1)["workers"]
        return next((address for address, worker in workers.items() if worker["name"] == name), "")

    def close(self) -> None:
        self.client.close()
        for process in self._processes:
            process.kill()
            process.wait()

    def _announced_address(self) -> str:
        with suppress(OSError, ValueError):
            return json.loads(self._file.read_bytes())["address"]
        return ""

    def _dask(self, *arguments: str, **environment: str) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        environment["DASK_TEMPORARY_DIRECTORY"] = str(self._home)
        with (self._home / "dask.log").open("ab") as log:
            self._processes.append(
                subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | environment)
            )
        return self._processes[-1]
