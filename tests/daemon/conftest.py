import itertools
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers.made_jobs import made_job
from tests.helpers.waiting import wait_until
from tests.helpers.watched import QETRIAGE, Watched


class Fault:
    def __init__(self, rule):
        self.rule = rule

    def hits(self):
        """The id of the process that met the fault, each time that one did."""
        log = self.rule.with_suffix(".hits")
        return [int(pid) for pid in log.read_text().split()] if log.exists() else []

    def wait(self):
        return wait_until(self.hits)[0]

    def end(self):
        self.rule.unlink()


class Daemon(Watched):
    def __init__(self, home, model):
        super().__init__(home, "--settle", 0.2)
        self.model = model
        self._numbers = itertools.count()
        (home / "faults").mkdir()
        (home / "config.toml").write_text(f"model = '{model}'")

    def start(self, *options, folders=()):
        env = {
            "PYTHONPATH": os.pathsep.join([str(Path(__file__).with_name("faults")), *sys.path]),
            "QETRIAGE_TEST_FAULTS": str(self.home / "faults"),
            "QETRIAGE_CONFIG": str(self.home / "config.toml"),
        }
        super().start(*options, folders=folders, env=env)

    def fault(self, event, pattern, action):
        rule = self.home / "faults" / f"{next(self._numbers)}.rule"
        rule.write_text(f"{event}\n{self.home / pattern}\n{action}")
        return Fault(rule)

    def drop(self, name, data=None, folder=None):
        path = (folder or self.inbox) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(made_job(5, name) if data is None else data)
        return path

    def pass_a_job(self, folder=None):
        """A later file that is done shows that the daemon has seen, and had time for, all before it."""
        self.until_state(self.drop(f"later-{next(self._numbers)}.xlf", folder=folder), "done")
        self.until(lambda status: not status["counts"]["working"] and not status["counts"]["queued"])

    def run(self, *arguments):
        command = [*QETRIAGE, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", cwd=self.home, timeout=180)

    def ask(self, command, *arguments):
        return self.run(command, "--state", self.state, *arguments)

    def leftovers(self):
        return list(self.out.rglob(".*"))


@pytest.fixture
def daemon(tmp_path, tiny_model):
    daemon = Daemon(tmp_path, tiny_model)
    yield daemon
    daemon.kill()
    assert not daemon.log.exists() or "Traceback" not in daemon.log.read_text(encoding="utf-8")
