"""Uses every kind of process that qetriage has, in the working folder. Its argument is a model."""

import os
import subprocess
import sys
from pathlib import Path

from tests.helpers.jobs import FINE, WRONG_NUMBER, write, xliff
from tests.helpers.loopback_cluster import LoopbackCluster
from tests.helpers.server import running_server
from tests.helpers.watched import QETRIAGE, Watched
from tests.learning.made_up import damaged, write_table

# Importing qetriage has set variables here. Each process below has to set them for itself.
for name in [name for name in os.environ if "TELEMETRY" in name]:
    del os.environ[name]

here, model = Path.cwd(), ("--model", sys.argv[1], "--no-cache")


def run(*arguments):
    subprocess.run([*QETRIAGE, *arguments], stdout=subprocess.DEVNULL, check=True)


write(here / "in" / "job.xlf", xliff(FINE, WRONG_NUMBER))
run("triage", "in", "--out", "flagged", *model)
run("compare", "flagged/job.xlf.qe.json", "in/job.xlf", "--out", "compared")
table = write_table(here / "rows.tsv", damaged(60))
run("train", table, "--label", "da", "--out", "trained", *model)
run("evaluate", table, "--label", "da", "--resamples", "0", "--plots", "plots", *model)
api = f"import qetriage; qetriage.score_pairs([{FINE}], 'en-de', model={sys.argv[1]!r}, cache=False)"
subprocess.run([sys.executable, "-c", api], check=True)

with running_server(*model) as server:
    server.score({"pair": "en-de", "source": FINE[0], "target": FINE[1]})

daemon = Watched(here, "--settle", 0.2, *model)
daemon.start()
try:
    daemon.until_done(1)
finally:
    daemon.stop()

cluster = LoopbackCluster(here)
try:
    cluster.start_worker("worker")
    run("triage", "in", "--out", "remote", "--cluster", cluster.address, *model)
finally:
    cluster.close()
