import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers.jobs import FINE, write, xliff
from tests.helpers.loopback_cluster import LoopbackCluster
from tests.helpers.namespaces import isolated
from tests.helpers.watched import QETRIAGE, Watched

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


@pytest.mark.skipif(not (shutil.which("strace") and shutil.which("ip")), reason="needs strace and iproute2")
def test_a_whole_run_tries_no_connection_and_writes_only_our_folders(here, tiny_model):
    home, temporary, work = folders = [here / name for name in ("home", "tmp", "work")]
    for folder in folders:
        folder.mkdir()
    environment = {"PATH": os.environ["PATH"], "HOME": home, "TMPDIR": temporary, "PYTHONPATH": ROOT}
    trace = ["strace", "-fqq", "--seccomp-bpf", "-e", "connect,sendto,sendmsg,sendmmsg", "-o", here / "calls"]
    script = [sys.executable, "-m", "tests.system.whole_run", tiny_model]
    subprocess.run(
        [*isolated("--net", "ip link set lo up"), *trace, *script], cwd=work, env=environment, check=True
    )

    calls = (here / "calls").read_text()
    assert set(re.findall(r'(?:inet_addr\(|AF_INET6, )"([^"]+)"', calls)) == {"127.0.0.1"}
    assert "htons(53)" not in calls
    assert {path.relative_to(home).parts[:2] for path in home.rglob("*")} == {
        (".cache",),
        (".cache", "qetriage"),
    }
    assert not list(temporary.iterdir())


def test_the_hub_client_is_told_to_report_nothing():
    code = "import qetriage, huggingface_hub.constants as hub; assert hub.HF_HUB_DISABLE_TELEMETRY"
    subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"HF_HUB_DISABLE_TELEMETRY": "0"}, check=True
    )


@pytest.fixture
def no_runtime(here, monkeypatch):
    """New processes meet what Python says on a Windows without the Visual C++ runtime."""
    message = "DLL load failed while importing onnxruntime_pybind11_state: Modul nicht gefunden."
    write(here / "broken" / "onnxruntime.py", f"raise ImportError({message!r})")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(here / "broken"), str(ROOT)]))
    write(here / "in" / "other.xlf", xliff(FINE))
    write(here / "rows.tsv", "pair\tsource\ttarget\nen-de\t" + "\t".join(FINE))
    return write(here / "in" / "job.xlf", xliff(FINE))


def failure_of(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=180)
    assert done.returncode == 1
    return done.stderr.splitlines()


@pytest.mark.usefixtures("no_runtime")
@pytest.mark.parametrize("command", ["triage in --out out", "score rows.tsv", "serve --port 0"])
def test_a_missing_runtime_is_named_once(tiny_model, command):
    *others, last = failure_of(*QETRIAGE, *command.split(), "--model", tiny_model, "--no-cache")
    assert "Visual C++" in last and all(line.startswith("Loading") for line in others)


@pytest.mark.usefixtures("no_runtime")
def test_a_missing_runtime_is_a_model_error(tiny_model):
    code = (
        f"import qetriage; qetriage.triage_file('in/job.xlf', 'out', model={str(tiny_model)!r}, cache=False)"
    )
    assert re.search(r"ModelError: .*Visual C\+\+", failure_of(sys.executable, "-c", code)[-1])


def test_a_missing_runtime_blocks_the_daemons_files(no_runtime, here, tiny_model):
    daemon = Watched(here, "--settle", 0.2, "--model", tiny_model)
    daemon.start()
    try:
        assert "Visual C++" in daemon.until_state(no_runtime, "blocked")["reason"]
    finally:
        daemon.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="Dask's scheduler does not start under Wine")
@pytest.mark.usefixtures("no_runtime")
def test_a_missing_runtime_on_a_cluster_worker_is_named(here, tiny_model):
    cluster = LoopbackCluster(here)
    try:
        cluster.start_worker("worker")
        options = ("--model", tiny_model, "--no-cache", "--cluster", cluster.address)
        assert "Visual C++" in failure_of(*QETRIAGE, "score", "rows.tsv", *options)[-1]
    finally:
        cluster.close()
