"""The twelve guarantees of docs/watching.md, in its order, each against the real process."""

import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys

import psutil
import pytest

from tests.helpers import arrivals
from tests.helpers.made_jobs import made_job
from tests.helpers.waiting import wait_until
from tests.helpers.watched import files_below, has_ended

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="the tests send POSIX signals"),
]


def until_result_of(daemon, path):
    digest = hashlib.sha256(path.read_bytes()).hexdigest()

    def is_current(status):
        file = status["files"][0]
        return file["state"] == "done" and file["result"]["input_sha256"] == digest and file

    return daemon.until(is_current, path)


def results(daemon):
    return {name: data for name, data in files_below(daemon.out).items() if name != "index.html"}


def by_triage(daemon):
    done = daemon.run("triage", daemon.inbox, "--out", "expected", "--model", daemon.model)
    assert done.returncode == 0, done.stderr
    return files_below(daemon.home / "expected")


def test_every_file_is_handled_with_no_events_at_all(daemon):
    os.utime(daemon.drop("came-during-downtime.xlf"), arrivals.LONG_AGO)
    daemon.start("--no-events")
    daemon.until_done(1)
    paths = [daemon.inbox / f"{way.__name__}.xlf" for way in arrivals.WITHOUT_TOOLS[:-1]]
    paths.append(daemon.inbox / "tree" / "moved.xlf")
    for way, path in zip(arrivals.WITHOUT_TOOLS, paths, strict=True):
        way(made_job(5, path), path, daemon.home)
    for path in paths:
        until_result_of(daemon, path)
    arrivals.same_size_and_time(made_job(5, paths[0]).replace(b"news", b"NEWS"), paths[0], daemon.home)
    until_result_of(daemon, paths[0])

    assert not daemon.until(lambda status: status["folders"])[0]["events"]
    assert results(daemon) == by_triage(daemon)


def test_no_partial_file_is_scored(daemon):
    whole = made_job(5)
    stalled = daemon.drop("stalled.xlf", whole[:700])
    daemon.drop("marked/qetriage.toml", b"done_marker = '.done'")
    marked = daemon.drop("marked/job.xlf")
    pause = daemon.fault("open", "in/overtaken.xlf", "hang")
    overtaken = daemon.drop("overtaken.xlf")
    daemon.start()

    daemon.until_state(stalled, "failed")
    daemon.until(lambda status: "job.xlf.done" in status["files"][0]["reason"], marked)
    assert set(results(daemon)) == {"stalled.xlf.error.txt"}

    pause.wait()
    overtaken.write_bytes(whole[:700])
    pause.end()
    daemon.until_state(overtaken, "failed")
    assert not (daemon.out / "overtaken.xlf").exists()

    stalled.write_bytes(whole)
    overtaken.write_bytes(whole)
    daemon.drop("marked/job.xlf.done", b"")
    daemon.until_done(3)
    assert results(daemon) == by_triage(daemon)


def test_work_is_keyed_by_path_and_content_and_outlives_a_restart(daemon):
    job = daemon.drop("job.xlf")
    daemon.start()
    first = until_result_of(daemon, job)["result"]
    assert first["signature"] == json.loads((daemon.out / "job.xlf.qe.json").read_bytes())["signature"]
    daemon.kill()
    shutil.rmtree(daemon.out)
    daemon.drop("job.xlf")
    pause = daemon.fault("open", "in/job.xlf", "hang")
    daemon.start()
    pause.wait()
    daemon.kill()
    pause.end()
    daemon.start()
    daemon.pass_a_job()
    assert not list(daemon.out.glob("job*"))

    daemon.drop("job.xlf", made_job(7))
    assert until_result_of(daemon, job)["result"]["segments"] == 7
    assert (daemon.out / "job.xlf").exists()


def test_inputs_stay_untouched(daemon):
    def snapshot():
        paths = [daemon.inbox, *daemon.inbox.rglob("*")]
        return files_below(daemon.inbox), {path: path.stat().st_ctime_ns for path in paths}

    daemon.drop("client/good.xlf")
    bad = daemon.drop("bad.xlf", b"<html/>")
    before = snapshot()
    daemon.start()
    daemon.until_state(bad, "failed")
    daemon.until_done(1)
    daemon.stop()
    assert snapshot() == before


@pytest.mark.parametrize("step", ["job.xlf", "job.xlf.qe.json"])
def test_a_kill_while_publishing_leaves_one_whole_result(daemon, step):
    pause = daemon.fault("os.rename", f"out/{step}", "hang")
    job = daemon.drop("job.xlf")
    daemon.start()
    pause.wait()
    family = daemon.family()
    daemon.kill()
    wait_until(lambda: all(map(has_ended, family)))
    pause.end()
    assert daemon.leftovers()
    assert not (daemon.out / "job.xlf.qe.json").exists()

    expected = by_triage(daemon)
    if (daemon.out / "job.xlf").exists():
        expected["job.xlf"] += b"<!-- edited while the daemon was down -->"
        (daemon.out / "job.xlf").write_bytes(expected["job.xlf"])
    daemon.start()
    until_result_of(daemon, job)
    daemon.stop()
    assert results(daemon) == expected


def test_only_flags_differ_and_our_output_never_triggers_us(daemon):
    daemon.out = daemon.inbox / "out"
    job = daemon.drop("job.xlf")
    daemon.start()
    daemon.until_done(1)
    flagged = (daemon.out / "job.xlf").read_bytes()
    assert flagged.count(b'from="qetriage"') == 1
    daemon.run("strip", daemon.out / "job.xlf", "--out", "stripped")
    assert (daemon.home / "stripped" / "job.xlf").read_bytes() == job.read_bytes()

    daemon.until_state(daemon.drop("again.xlf", flagged), "done")
    daemon.pass_a_job()
    daemon.until_done(3)
    assert (daemon.out / "again.xlf").read_bytes() == flagged
    assert not (daemon.out / "out").exists()


def test_busy_files_and_a_full_disk_are_retried_and_bad_files_explained(daemon):
    busy, bad = daemon.drop("busy.xlf"), daemon.drop("bad.xlf", b"")
    locked = daemon.fault("open", "in/busy.xlf", "EACCES")
    full = daemon.fault("open", "out/.*", "ENOSPC")
    job = daemon.drop("job.xlf")
    daemon.start()

    assert "open in another program" in daemon.until_state(busy, "retrying")["reason"]
    assert "disk is full" in daemon.until_state(job, "blocked")["reason"]
    shown = daemon.ask("status")
    assert (shown.returncode, "disk is full" in shown.stdout) == (1, True)
    full.end()
    daemon.until_state(job, "done")
    reason = daemon.until_state(bad, "failed")["reason"]
    assert "empty" in reason
    assert reason in (daemon.out / "bad.xlf.error.txt").read_text(encoding="utf-8")
    wait_until((daemon.out / "busy.xlf.error.txt").exists)

    locked.end()
    daemon.drop("bad.xlf")
    daemon.until_done(3)
    daemon.until(lambda status: status["healthy"])
    daemon.stop()
    assert results(daemon) == by_triage(daemon)


def test_a_file_that_kills_or_hangs_its_worker_is_given_up_and_blocks_nothing(daemon):
    hanger = daemon.drop("hanger.xlf")
    hangs = daemon.fault("open", "in/hanger.xlf", "hang")
    daemon.start("--time-limit", 0.5)
    assert daemon.until_state(hanger, "failed")["failed_attempts"] == 3
    assert "time limit" in (daemon.out / "hanger.xlf.error.txt").read_text(encoding="utf-8")
    assert not any(map(psutil.pid_exists, hangs.hits()))
    daemon.stop()

    hangs_before = hangs.hits()
    deaths = daemon.fault("open", "in/killer.xlf", "die")
    stuck = daemon.fault("open", "in/stuck.xlf", "hang")
    daemon.drop("stuck.xlf")
    daemon.start("--time-limit", 3600)
    stuck.wait()
    killer, innocent = daemon.drop("killer.xlf"), daemon.drop("innocent.xlf")
    assert "ended unexpectedly" in daemon.until_state(killer, "failed")["reason"]
    daemon.until_state(innocent, "done")
    assert (len(deaths.hits()), hangs.hits()) == (3, hangs_before)
    assert f"{killer}: its worker ended" in daemon.until(lambda status: status["incidents"])[-1]["message"]


def test_a_missing_root_is_an_outage_and_not_an_empty_folder(daemon):
    job = daemon.drop("job.xlf")
    daemon.start()
    daemon.until_done(1)
    (daemon.out / "job.xlf").unlink()
    away = daemon.inbox.rename(daemon.home / "away")
    assert "cannot be reached" in daemon.until(lambda status: status["problems"])[0]
    daemon.stop()
    daemon.start()
    daemon.until(lambda status: status["folders"] and status["folders"][0]["problem"])

    daemon.inbox.mkdir()
    daemon.until(lambda status: status["healthy"] and status["folders"][0]["events"])
    shutil.copy(away / "job.xlf", job)
    daemon.pass_a_job()
    assert not (daemon.out / "job.xlf").exists()


def test_work_in_flight_is_bounded_and_only_ordinary_files_are_taken(daemon):
    names = [f"{client}/job.xlf" for client in "abcdefgh"]
    odd_name = os.fsdecode(b"caf\xe9 <b>#1.XLF" if sys.platform == "linux" else b"<b>#1.XLF")
    for name in [
        *names,
        odd_name,
        ".job.xlf",
        "~$job.xlf",
        "job.xlf~",
        "job.xlf.part",
        ".stversions/job.xlf",
    ]:
        daemon.drop(name, made_job(5, ascii(name)))
    (daemon.inbox / "link.xlf").symlink_to(daemon.inbox / "a" / "job.xlf")
    (daemon.inbox / "loop").symlink_to(daemon.inbox)
    os.mkfifo(daemon.inbox / "pipe.xlf")
    pause = daemon.fault("open", "in/*.[xX][lL][fF]", "hang")
    daemon.start()
    daemon.until(lambda status: status["counts"]["working"] == 2 and status["counts"]["queued"] == 7)
    pause.end()
    daemon.until_done(9)
    assert len(set(pause.hits())) <= 2
    assert {name for name in results(daemon) if ".qe." not in name and name[0] != "."} == {*names, odd_name}
    assert "links are not followed" in daemon.ask("status", daemon.inbox / "link.xlf").stdout
    daemon.stop()
    index = (daemon.out / "index.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;#1.XLF" in index
    assert "%3Cb%3E%231.XLF.qe.html" in index


def test_one_owner_for_each_folder_and_a_clean_stop(daemon):
    def rival(*options, **environment):
        command = daemon.command("--model", daemon.model, *options)
        done = subprocess.run(
            command, capture_output=True, text=True, env=os.environ | environment, timeout=180
        )
        assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
        return done.stderr

    daemon.start()
    daemon.until_warm()
    assert "another daemon is using this folder" in rival(
        "--state", daemon.home / "other", "--out", daemon.home / "elsewhere"
    )
    elsewhere = {"QETRIAGE_CACHE": str(daemon.home / "another machine")}
    assert "another machine" in rival("--state", daemon.home / "other", **elsewhere)

    daemon.kill()
    daemon.state = daemon.home / "successor"
    job = daemon.drop("job.xlf")
    pause = daemon.fault("open", "in/job.xlf", "hang")
    daemon.start()
    pause.wait()
    family = daemon.family()
    os.killpg(daemon.process.pid, signal.SIGINT)
    assert daemon.process.wait(180) == 0
    wait_until(lambda: all(map(has_ended, family)))
    assert not daemon.leftovers()

    pause.end()
    daemon.start()
    assert daemon.until_state(job, "done")["failed_attempts"] == 0
    assert daemon.stop() == 0


def test_status_explains_every_file(daemon):
    assert "no daemon has run here" in daemon.ask("status").stderr
    done, bad, slow = daemon.drop("done.xlf"), daemon.drop("bad.xlf", b"<xliff"), daemon.drop("slow.xlf")
    other = daemon.drop("letter.docx")
    pause = daemon.fault("open", "in/slow.xlf", "hang")
    daemon.start()
    pause.wait()
    daemon.until_state(done, "done")
    daemon.until_state(bad, "failed")

    shown = daemon.ask("status", "--json", done, bad, slow, other)
    status = json.loads(shown.stdout)
    assert (shown.returncode, status["healthy"], status["backlog"]) == (0, True, 1)
    assert [file["state"] for file in status["files"]] == ["done", "failed", "working", "unknown"]
    assert status["oldest_wait_seconds"] > 0
    assert status["last_scan"] >= status["started"]
    text = daemon.ask("status").stdout
    assert f"{done}: segments flagged: 1, judged: 5" in text
    assert f"{bad}: the XML is cut off" in text

    daemon.kill()
    shown = daemon.ask("status")
    assert (shown.returncode, "did not stop cleanly" in shown.stdout) == (1, True)
