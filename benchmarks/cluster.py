"""A real Dask scheduler with two worker processes: the same bytes after a kill, and the cost of a task.

python -m benchmarks.cluster [--model NAME_OR_DIR]
"""

import argparse
import os
import pickle
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil

from qetriage.cluster import on_worker
from qetriage.cluster.dispatch import Cluster
from qetriage.estimator import load_estimator
from qetriage.estimator.estimating import BATCH_CHARACTERS, Batch, ModelEstimator
from qetriage.formats import open_document
from qetriage.pipeline.factory import make_triage
from qetriage.segment import Estimate, Translation
from qetriage.settings import load_settings
from tests.helpers.loopback_cluster import LoopbackCluster
from tests.helpers.made_jobs import made_job
from tests.helpers.waiting import wait_until
from tests.helpers.watched import QETRIAGE, files_below

TASKS = 500
WORKERS_ON_PAPER = 100


def cpu_seconds(work: Callable[[], object], *pids: int) -> list[float]:
    processes = [psutil.Process(pid) for pid in pids]
    before = [sum(process.cpu_times()[:2]) for process in processes]
    work()
    return [sum(process.cpu_times()[:2]) - used for process, used in zip(processes, before, strict=True)]


def full_batch() -> Batch:
    batch: list[Translation] = []
    for segment in open_document(made_job(1000)).segments:
        if sum(len(text) for translation in batch for text in translation) < BATCH_CHARACTERS:
            batch.append(Translation(segment.source.prose, segment.target.prose))
    return batch


def replay_on_workers(cluster: LoopbackCluster, estimates: list[Estimate]) -> None:
    """Tasks keep their real size both ways and cost no scoring, so what is left is the overhead."""
    cluster.client.run(lambda: setattr(ModelEstimator, "estimate_batch", lambda self, batch: estimates))


def own_seconds_per_segment(estimator: ModelEstimator, estimate: Estimate) -> float:
    """All that stays on the user's machine: reading, checks, flags and reports."""
    canned = estimator.using(lambda batches: ([estimate] * len(batch) for batch in batches))
    triage, job = make_triage(load_settings(None, {}), lambda _: canned), made_job(5000)
    triage.run(made_job(5), "warm-up.xlf")
    return cpu_seconds(lambda: triage.run(job, "job.xlf"), os.getpid())[0] / 5000


def same_bytes_after_a_kill(cluster: LoopbackCluster, home: Path, model: str, segments: int) -> None:
    doomed = cluster.start_worker("doomed")
    wait_until(lambda: cluster.address_of("doomed") and cluster.address_of("survivor"))
    (home / "job.xlf").write_bytes(made_job(segments))
    triage = [*QETRIAGE, "triage", home / "job.xlf", "--model", model, "--no-cache", "--out"]
    subprocess.run([*triage, home / "local"], check=True, capture_output=True)
    remote = subprocess.Popen(
        [*triage, home / "remote", "--cluster", cluster.address], stdout=subprocess.DEVNULL
    )
    wait_until(lambda: cluster.tasks_done("doomed") and cluster.is_busy("doomed"), pause=0.02)
    doomed.kill()
    if remote.wait() or files_below(home / "remote") != files_below(home / "local"):
        raise SystemExit("FAILED: the cluster's output differs from the local one")
    print(f"{segments:,} segments, one of two workers killed mid-job: the same bytes as a local run")


def overhead(cluster: LoopbackCluster, model: str, worker_pid: int) -> None:
    estimator, batch = load_estimator(model, cache=False), full_batch()
    estimates = estimator.estimate_batch(batch)
    (scoring,) = cpu_seconds(lambda: estimator.estimate_batch(batch), os.getpid())
    remote = Cluster(cluster.address, estimator)
    replay_on_workers(cluster, estimates)
    pids = (os.getpid(), cluster.scheduler.pid, worker_pid)
    started = time.monotonic()
    used = cpu_seconds(lambda: list(remote.run(on_worker.estimate, [batch] * TASKS)), *pids)
    wall = (time.monotonic() - started) / TASKS
    client, scheduler, worker = (seconds / TASKS for seconds in used)
    own = own_seconds_per_segment(estimator, estimates[0]) * len(batch)
    sent, returned = (len(pickle.dumps(payload)) / 1000 for payload in (batch, estimates))

    print(
        f"A task: {len(batch)} segments, {sent:.0f} kB out, {returned:.0f} kB back, scored in {scoring:.2f} s"
    )
    print(f"Overhead of a task: {wall * 1000:.1f} ms on the clock. CPU, and the workers that it can feed:")
    for place, seconds in (
        ("scheduler", scheduler),
        ("client, for Dask", client),
        ("client, in all", client + own),
    ):
        print(f"  {place}: {seconds * 1000:.1f} ms, {scoring / seconds:.0f} workers")
    print(f"  worker: {worker * 1000:.1f} ms, {worker / scoring:.1%} of its scoring")
    spread = (scoring + worker) / WORKERS_ON_PAPER
    rate = len(batch) / (own + max(spread, client, scheduler))
    print(
        f"On paper, {WORKERS_ON_PAPER} workers score {len(batch) / spread:.0f} segments a second. "
        f"One file goes at {rate:.0f}, which is {rate * scoring / len(batch):.0f} times one core"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="labse")
    parser.add_argument("--segments", type=int, default=1000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        cluster = LoopbackCluster(Path(home))
        try:
            survivor = cluster.start_worker("survivor")
            same_bytes_after_a_kill(cluster, Path(home), options.model, options.segments)
            overhead(cluster, options.model, survivor.pid)
        finally:
            cluster.close()


if __name__ == "__main__":
    main()
