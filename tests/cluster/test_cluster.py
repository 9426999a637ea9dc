"""Against a real Dask scheduler and worker processes on loopback."""

import shutil
import socket
import subprocess
import sys

import psutil
import pytest

import qetriage.cluster.dispatch
from qetriage.cluster import ClusterError, connect
from qetriage.estimator import load_estimator
from qetriage.segment import Translation
from tests.helpers.loopback_cluster import LoopbackCluster
from tests.helpers.made_jobs import made_job
from tests.helpers.tiny_model import write_tiny_model
from tests.helpers.waiting import wait_until
from tests.helpers.watched import QETRIAGE, Watched, files_below

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="the tests send POSIX signals"),
]


@pytest.fixture
def cluster(tmp_path):
    cluster = LoopbackCluster(tmp_path)
    yield cluster
    cluster.close()


def start(home, *arguments):
    command = [*QETRIAGE, *map(str, arguments), "--no-cache"]
    return subprocess.Popen(
        command, cwd=home, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"
    )


def test_a_worker_killed_mid_job_changes_no_byte(cluster, tiny_model, tmp_path):
    for name in ("doomed", "survivor"):
        own_disk = tmp_path / name
        model = shutil.copytree(tiny_model, own_disk / "model")
        worker = cluster.start_worker(name, QETRIAGE_MODEL=str(model), QETRIAGE_CACHE=str(own_disk))
        if name == "doomed":
            doomed = psutil.Process(worker.pid)
    (tmp_path / "job.xlf").write_bytes(made_job(600))
    job = ("triage", "job.xlf", "--model", tiny_model, "--budget", 30)
    assert start(tmp_path, *job, "--out", "local").wait(180) == 0
    assert cluster.tasks_done("doomed") == cluster.tasks_done("survivor") == 0

    remote = start(tmp_path, *job, "--out", "remote", "--cluster", cluster.address)
    wait_until(lambda: cluster.is_busy("doomed"), pause=0.005)
    doomed.kill()
    assert remote.wait(180) == 0, remote.stderr.read()
    assert cluster.tasks_done("survivor") > 0
    assert files_below(tmp_path / "remote") == files_below(tmp_path / "local")


def test_words_are_linked_on_the_workers_so_this_machine_needs_no_encoder(cluster, tiny_model, tmp_path):
    cluster.start_worker("only", QETRIAGE_MODEL=str(tiny_model))
    pairs = [Translation("Open the valve.", "Öffnen Sie das Ventil.")]
    without_encoder = load_estimator(str(tiny_model), encoder=tmp_path / "missing", cache=False)
    expected = load_estimator(str(tiny_model), cache=False).link_words(pairs)
    assert connect(cluster.address, without_encoder).link_words(pairs) == expected


def test_a_job_waits_for_its_first_worker_and_outlives_its_last(cluster, tiny_model, tmp_path):
    (tmp_path / "job.xlf").write_bytes(made_job(600))
    remote = start(
        tmp_path, "triage", "job.xlf", "--model", tiny_model, "--out", "out", "--cluster", cluster.address
    )
    assert "waiting for a worker" in remote.stderr.readline()
    first = cluster.start_worker("first")
    wait_until(lambda: cluster.is_busy("first"), pause=0.005)
    first.kill()
    cluster.start_worker("second")
    assert remote.wait(180) == 0, remote.stderr.read()
    assert cluster.tasks_done("second") > 0


def test_a_worker_with_another_model_or_version_is_never_sent_text(
    cluster, tiny_model, tmp_path, monkeypatch, capsys
):
    other = {"QETRIAGE_MODEL": str(write_tiny_model(tmp_path / "other", seed=2))}
    local = load_estimator(str(tiny_model), cache=False, workers=8)
    cluster.start_worker("early", **other)
    wait_until(lambda: cluster.address_of("early"))
    with pytest.raises(ClusterError, match=f"is refused: its model is .*, not {local.identity}"):
        connect(cluster.address, local)

    cluster.start_worker("right")
    wait_until(lambda: cluster.address_of("right"))
    remote = connect(cluster.address, local)
    cluster.start_worker("late", **other)
    late = wait_until(lambda: cluster.address_of("late"))
    wait_until(lambda: f"worker {late} is refused" in capsys.readouterr().err)
    translations = [
        Translation(f"Room {number} is free.", f"Raum {number} ist frei.") for number in range(64)
    ]
    assert remote.estimate(translations) == local.estimate(translations)
    assert [cluster.tasks_done(name) > 0 for name in ("early", "right", "late")] == [False, True, False]

    monkeypatch.setattr(qetriage.cluster.dispatch, "__version__", "99.0")
    with pytest.raises(ClusterError, match=r"is refused: it has qetriage .*, not 99\.0"):
        connect(cluster.address, local)


def test_watch_uses_the_cluster_and_holds_files_while_it_is_lost(cluster, tiny_model, tmp_path):
    cluster.start_worker("only")
    daemon = Watched(
        tmp_path, "--model", tiny_model, "--settle", 0.2, "--cluster", cluster.address, "--no-cache"
    )
    (daemon.inbox / "first.xlf").write_bytes(made_job(5))
    daemon.start()
    try:
        daemon.until_done(1)
        assert cluster.tasks_done("only") > 0
        cluster.client.close()
        cluster.scheduler.kill()
        (daemon.inbox / "second.xlf").write_bytes(made_job(6))
        assert (
            f"cluster {cluster.address}"
            in daemon.until_state(daemon.inbox / "second.xlf", "blocked")["reason"]
        )
        assert daemon.stop() == 0
    finally:
        daemon.kill()
    assert "Traceback" not in daemon.log.read_text(encoding="utf-8")


def test_an_unreachable_scheduler_gives_one_line(tiny_model, tmp_path):
    (tmp_path / "rows.tsv").write_text("pair\tsource\ttarget\nen-de\tGood morning\tGuten Morgen")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        run = start(tmp_path, "score", "rows.tsv", "--model", tiny_model, "--cluster", address)
        printed, complaint = run.communicate(timeout=180)
    assert (run.returncode, printed, complaint.count("\n")) == (1, "", 1)
    assert f"cluster {address}: no scheduler answers" in complaint
