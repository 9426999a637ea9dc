"""Which folders daemons may share, and what they leave there. Nothing here needs signals."""

import os
import stat
import subprocess
import sys

import pytest

from tests.helpers.jobs import FINE, xliff
from tests.helpers.namespaces import isolated
from tests.helpers.waiting import wait_until
from tests.helpers.watched import QETRIAGE, files_below

pytestmark = pytest.mark.slow


def test_no_daemon_starts_above_or_below_another(daemon):
    def rival(folder, out, **environment):
        (daemon.home / folder).mkdir(parents=True, exist_ok=True)
        command = [*QETRIAGE, "watch", folder, "--out", out, "--state", "other", "--model", daemon.model]
        done = subprocess.run(
            command, capture_output=True, text=True, env=os.environ | environment, timeout=60
        )
        assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
        return done.stderr

    daemon.out = daemon.home / "results" / "team"
    daemon.start()
    daemon.until_warm()
    for folders in [("in/client", "elsewhere"), ("in2", "in/flagged"), ("in2", "results")]:
        assert "another daemon is using this folder" in rival(*folders)
    for out in ("results", "results/team/client"):
        assert "another machine" in rival("in2", out, QETRIAGE_CACHE=str(daemon.home / "another machine"))


@pytest.fixture(params=["letter case", "second mount"])
def alias(request, daemon, monkeypatch):
    """Another name for the watched folder, which is no link. The mount is the daemon's alone."""
    other = daemon.home / "IN"
    if request.param == "letter case":
        if not other.exists():
            pytest.skip("this disk minds letter case")
    else:
        prefix = isolated("--mount", "mount --bind in IN")
        other.mkdir()
        monkeypatch.setattr("tests.helpers.watched.QETRIAGE", (*prefix, *QETRIAGE))
    return other


def test_results_are_no_inputs_under_another_name(daemon, alias):
    daemon.out = alias
    refused = subprocess.run(daemon.command(), capture_output=True, text=True, timeout=60)
    assert (refused.returncode, "could be taken for inputs" in refused.stderr) == (2, True)

    daemon.out = alias / "flagged"
    daemon.drop("job.xlf")
    daemon.start()
    daemon.until_done(1)
    daemon.pass_a_job()
    assert not (daemon.inbox / "flagged" / "flagged").exists()

    daemon.kill()
    (daemon.inbox / "flagged" / "job.xlf").unlink()
    daemon.out = daemon.inbox / "flagged"
    daemon.start()
    daemon.pass_a_job()
    assert not (daemon.out / "job.xlf").exists()


def test_triage_knows_its_folders_under_another_name(daemon, alias):
    def triage(out):
        command = daemon.command()
        command[command.index("watch") :] = ["triage", "in", "--out", out, "--model", daemon.model]
        return subprocess.run(command, capture_output=True).returncode

    daemon.drop("job.xlf")
    assert [triage(alias), triage(alias / "flagged"), triage(alias / "flagged")] == [2, 0, 0]
    assert not (daemon.inbox / "flagged" / "flagged").exists()


def test_another_job_of_the_same_name_goes_beside(daemon):
    daemon.drop("job.xlf")
    daemon.start()
    daemon.until_done(1)
    first = (daemon.out / "job.xlf").read_bytes()
    daemon.drop("job.xlf", xliff(FINE))
    wait_until((daemon.out / "job.qe-new.xlf.qe.json").exists)
    assert (daemon.out / "job.xlf").read_bytes() == first


@pytest.mark.skipif(sys.platform == "win32", reason="a new file takes its folder's rights there")
def test_nothing_of_a_private_file_is_open_to_others(daemon):
    daemon.drop("job.xlf").chmod(0o600)
    (bad := daemon.drop("bad.xlf", b"<Takeover/>")).chmod(0o600)
    daemon.start()
    assert "Takeover" in daemon.until_state(bad, "failed")["reason"]
    daemon.until_done(1)
    daemon.stop()
    files = files_below(daemon.out)
    assert b"Takeover" not in files.pop("index.html")
    assert {stat.S_IMODE((daemon.out / name).stat().st_mode) for name in files} == {0o600}
    assert stat.S_IMODE(daemon.state.stat().st_mode) == 0o700
