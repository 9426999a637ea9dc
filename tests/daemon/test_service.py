"""Settings, several folders, sharing the workers, and what the daemon leaves for people to read."""

import json
import re
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from tests.helpers.made_jobs import made_job
from tests.helpers.tiny_model import write_tiny_model
from tests.helpers.waiting import wait_until
from tests.helpers.watched import files_below, has_ended

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="the tests send POSIX signals"),
]


def flagged(daemon, path):
    return daemon.until_state(path, "done")["result"]["flagged"]


def test_each_folder_has_its_own_settings_which_apply_to_new_arrivals(daemon):
    north, south = daemon.home / "north" / "in", daemon.home / "south" / "in"
    daemon.drop("qetriage.toml", b"budget = 100", north)
    daemon.drop("qetriage.toml", b"bugdet = 40", south)
    first, waiting = daemon.drop("job.xlf", folder=north), daemon.drop("job.xlf", folder=south)
    daemon.start("--reports", "reports", folders=[north, south])
    assert flagged(daemon, first) == 5
    assert "unknown key bugdet" in daemon.until(lambda status: status["problems"])[0]
    index = daemon.home / "reports" / "index.html"
    wait_until(lambda: b"unknown key bugdet" in index.read_bytes())

    daemon.drop("qetriage.toml", b"", south)
    daemon.drop("qetriage.toml", b"budget = 0", north)
    assert flagged(daemon, waiting) == 1
    daemon.drop("qetriage.toml", b"budget = 100", south)
    assert flagged(daemon, daemon.drop("new.xlf", folder=south)) == 5
    assert (flagged(daemon, first), flagged(daemon, waiting)) == (5, 1)

    assert daemon.ask("redo", first).stdout == "Files queued: 1\n"
    assert flagged(daemon, first) == 1
    assert "knows no such input" in daemon.ask("redo", north / "other.xlf").stderr
    assert daemon.stop() == 0
    assert set(files_below(daemon.out)) == {"north-in/job.xlf", "south-in/job.xlf", "south-in/new.xlf"}
    links = re.findall(r'href="([^"]+)"', index.read_text(encoding="utf-8"))
    assert (links[0], len(links)) == ("south-in/new.xlf.qe.html", 3)
    assert all((index.parent / link).is_file() for link in links)


def test_a_model_that_cannot_be_loaded_is_not_the_files_fault_and_a_new_one_is_picked_up(daemon):
    model = shutil.copytree(daemon.model, daemon.home / "model")
    weights = (model / "network.safetensors").rename(daemon.home / "weights")
    job = daemon.drop("job.xlf")
    daemon.start("--model", model)
    assert "network.safetensors" in daemon.until_state(job, "blocked")["reason"]
    assert not daemon.until(lambda status: status)["healthy"]

    weights.rename(model / "network.safetensors")
    before = daemon.until_state(job, "done")["result"]["signature"]
    daemon.until(lambda status: status["healthy"])
    retrained = write_tiny_model(daemon.home / "retrained", seed=2)
    shutil.copy(retrained / "network.safetensors", model)
    assert daemon.until_state(daemon.drop("new.xlf"), "done")["result"]["signature"] != before
    assert daemon.until_state(job, "done")["result"]["signature"] == before
    assert not list(daemon.out.glob("*.error.txt"))


def test_loading_the_model_does_not_count_against_the_time_limit(daemon):
    daemon.drop("slow/qetriage.toml", b"model = 'model'")
    shutil.copytree(daemon.model, daemon.inbox / "slow" / "model")
    daemon.fault("open", "in/slow/model/network.safetensors", "hang")
    job = daemon.drop("slow/job.xlf")
    daemon.start("--time-limit", 1)

    def loading(status):
        return [
            w["pid"]
            for w in status["workers"]
            if (w["file"], w["activity"]) == (str(job), "loading the model")
        ]

    loader = daemon.until(loading)
    daemon.fault("open", "in/hanger.xlf", "hang")
    daemon.drop("hanger.xlf")
    daemon.until(lambda status: any("hanger.xlf" in incident["message"] for incident in status["incidents"]))
    assert daemon.until(loading) == loader


def test_a_small_file_overtakes_large_ones_and_the_cores_are_shared(daemon):
    def cores(status):
        return {Path(worker["file"]).stem: worker["cores"] for worker in status["workers"] if worker["file"]}

    large = daemon.fault("open", "in/large*.xlf", "hang")
    small = daemon.fault("open", "in/small.xlf", "hang")
    allowed = min(2, len(psutil.Process().cpu_affinity())) if sys.platform == "linux" else 2
    daemon.drop("large.xlf", made_job(300))
    daemon.start("--workers", 2, "--time-limit", 3600)
    large.wait()
    daemon.until(lambda status: cores(status) == {"large": allowed})
    daemon.drop("larger.xlf", made_job(400))
    daemon.until(lambda status: cores(status) == {"large": 1, "larger": allowed - 1})
    job = daemon.drop("small.xlf")
    daemon.until(lambda status: cores(status) == {"small": 1, "large": allowed - 1, "larger": 0})
    small.end()
    daemon.until_state(job, "done")
    large.end()
    daemon.until_done(3)


def test_an_edited_result_stays_and_a_file_put_back_is_done_again(daemon):
    job = daemon.drop("job.xlf")
    daemon.out.mkdir()
    (daemon.out / "index.html").write_text("the team's own page")
    daemon.start()
    daemon.until_done(1)
    (daemon.out / "job.xlf").write_bytes(b"an afternoon's work")
    daemon.drop("job.xlf", made_job(6))
    notice = daemon.until(lambda status: status["counts"]["done"] and status["files"][0]["reason"], job)
    beside = Path(daemon.until_state(job, "done")["result"]["output"])
    assert beside.name in notice
    assert (daemon.out / "job.xlf").read_bytes() == b"an afternoon's work"

    beside.unlink()
    job.unlink()
    daemon.pass_a_job()
    daemon.drop("job.xlf", made_job(6))
    wait_until(beside.exists)
    if not (daemon.inbox / "JOB.xlf").exists():
        assert "only in capitals" in daemon.until_state(daemon.drop("JOB.xlf"), "failed")["reason"]
    assert (daemon.out / "index.html").read_text() == "the team's own page"
    assert "job.qe-new.xlf.qe.html" in (daemon.out / "index.qe.html").read_text(encoding="utf-8")


def test_the_log_holds_no_text_even_when_a_fault_quotes_it(daemon):
    daemon.fault("os.rename", "out/faulty.xlf", "raise Regionalrat")
    faulty = daemon.drop("faulty.xlf")
    daemon.drop("good.xlf")
    daemon.drop("bad.xlf", made_job(5).replace(b"<target>", b"<target>&Regionalrat;"))
    daemon.start()
    assert "ValueError in writing.py" in daemon.until_state(faulty, "failed")["reason"]
    daemon.until(lambda status: not status["backlog"])
    daemon.stop()
    log = daemon.log.read_text(encoding="utf-8")
    assert all(name in log for name in ("faulty.xlf", "good.xlf", "bad.xlf"))
    assert not re.search("Regionalrat|sagte|said", log)
    assert not daemon.leftovers()


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's file size")
def test_work_waits_while_the_ledger_cannot_be_written(daemon):
    daemon.start()
    daemon.until_warm()
    process = psutil.Process(daemon.process.pid)
    limits = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (4000, limits[1]))
    daemon.drop("job.xlf")
    wait_until(lambda: b"ledger.sqlite cannot be written" in daemon.log.read_bytes())
    assert not (daemon.out / "job.xlf").exists()
    process.rlimit(psutil.RLIMIT_FSIZE, limits)
    daemon.until_done(1)

    family = daemon.family()
    assert daemon.stop() == 0
    wait_until(lambda: all(map(has_ended, family)))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing", "--out", "out"], "not a folder"),
        (["in", "--out", "in"], "results could be taken for inputs"),
        (["in", ".", "--out", "../out"], "is inside"),
    ],
)
def test_folders_that_cannot_work_are_refused(daemon, arguments, cause):
    done = daemon.ask("watch", *arguments)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr


def test_a_ledger_of_version_1_opens_and_a_newer_one_is_refused(daemon):
    daemon.state.mkdir()
    with closing(sqlite3.connect(daemon.state / "ledger.sqlite")) as ledger:
        ledger.executescript(Path(__file__).with_name("ledger-version-1.sql").read_text(encoding="utf-8"))
        files = json.loads(daemon.ask("status", "--json").stdout)["files"]
        assert [(Path(file["path"]).name, file["state"]) for file in files] == [
            ("job.xlf", "done"),
            ("bad.xlf", "failed"),
        ]
        assert files[0]["result"]["flagged"] == 1
        ledger.execute("PRAGMA user_version = 2")
    assert "written by a newer qetriage" in daemon.ask("status").stderr


def test_the_index_tells_of_strays_audits_and_results_that_were_moved(daemon, qetriage):
    daemon.drop("qetriage.toml", b'glossary = "terms.csv"')
    daemon.drop("terms.csv", b"en,de\nvalve,Ventil\n")
    for name in ("brochure.docx", "export.xml", "~$brochure.docx", "job.xlf.done", "job.xlf"):
        daemon.drop(name)
    daemon.start()
    daemon.until_done(1)

    def index_with(words):
        return wait_until(
            lambda: words in (text := (daemon.out / "index.html").read_text("utf-8")) and text, 30
        )

    index = index_with("not audited")
    assert re.findall("<bdi>(.*?)</bdi>", index) == ["brochure.docx", "export.xml", "job.xlf"]
    assert "rename it to end in .xlf" in index

    items = re.findall(r"^S\d+-\w+", (daemon.out / "job.xlf.qe.audit.csv").read_text("utf-8"), re.MULTILINE)
    rated = daemon.home / "rated.csv"
    rated.write_text("item,rating\n" + "".join(f"{item},20\n" for item in items))
    assert qetriage("audit", daemon.out / "job.xlf.qe.json", rated).code == 0
    assert f"about <b>{len(items)}</b> bad" in index_with('href="job.xlf.qe.audited.html"')

    for path in daemon.out.glob("job.xlf*"):
        path.unlink()
    assert "href" not in index_with("moved or deleted")
