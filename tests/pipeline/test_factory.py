import socket

import pytest

from qetriage.errors import UsageError
from tests.helpers.jobs import FINE, triage_with, write, xliff


@pytest.mark.parametrize("command", ["triage", "watch"])
def test_no_command_starts_with_a_key_that_would_travel_in_the_open(qetriage, here, monkeypatch, command):
    monkeypatch.setenv("QETRIAGE_ENGINE_KEY", "secret")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        # Our own listener, in a spelling that is not taken for this machine.
        url = f"http://127.1:{listener.getsockname()[1]}/v1"
        ran = qetriage(command, "in", "--out", "out", "--engine-url", url, "--engine-model", "any")
    assert (ran.code, "unencrypted" in ran.err) == (2, True)
    assert not (here / "out").exists()


def test_an_engine_that_is_named_later_is_checked_too():
    with pytest.raises(UsageError, match="was not found"):
        triage_with(engine={"command": "no-such-engine"})


def test_a_check_needs_no_engine(qetriage, here):
    job = write(here / "job.xlf", xliff(FINE))
    assert qetriage("triage", job, "--check", "--engine-command", "no-such-engine").code == 0
