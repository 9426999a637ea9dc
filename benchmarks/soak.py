"""Puts a real daemon through kills, faults and load, and checks what it leaves. POSIX only.

python -m benchmarks.soak {kills,faults,latency,idle,memory} [--model NAME_OR_DIR]
"""

import argparse
import errno
import os
import random
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from qetriage.daemon.ledger import Ledger, LedgerEntry, State
from qetriage.daemon.scan import stamp_of
from qetriage.daemon.status import read_status
from tests.helpers import arrivals
from tests.helpers.made_jobs import made_job
from tests.helpers.waiting import wait_until
from tests.helpers.watched import QETRIAGE, Watched, files_below, has_ended

EDIT = b"<!-- a translator was here -->"
OVERWRITING = (arrivals.move_over, arrivals.same_size_and_time, arrivals.vim, arrivals.sed)
SECONDS_BEFORE_A_KILL = (0, 0.7)


def require(holds: object, claim: str) -> None:
    print(f"{'ok' if holds else 'FAILED'}: {claim}")
    if not holds:
        raise SystemExit(1)


def kills(daemon: Watched, options: argparse.Namespace) -> None:
    chance = random.Random(options.seed)
    lifetimes = [chance.uniform(*SECONDS_BEFORE_A_KILL) for _ in range(options.kills)]
    ways = {}
    for number in range(options.files):
        way = arrivals.ALL[number % len(arrivals.ALL)]
        ways[f"tree-{number}/job.xlf" if way is arrivals.tree_moved_in else f"job-{number}.xlf"] = way
    contents = {name: made_job(chance.randint(1, 12), name) for name in ways}
    for name in [name for name, way in ways.items() if way in OVERWRITING][::2]:
        (daemon.inbox / name).write_bytes(made_job(3, "an earlier version"))
    to_edit, edited = set(chance.sample(sorted(ways), len(ways) // 5)), {}

    started: list[int] = []

    def arrive_and_edit() -> None:
        """An equal share of the files arrives in each of the daemon's lives."""
        for number, (name, way) in enumerate(ways.items()):
            way(contents[name], daemon.inbox / name, daemon.home)
            while len(started) <= options.kills * (number + 1) / len(ways):
                edited.update(_edit_finished(daemon, to_edit - edited.keys(), contents))
                time.sleep(0.05)

    busy = littered = 0
    with ThreadPoolExecutor(1) as users:
        arriving = users.submit(arrive_and_edit)
        for life, lifetime in enumerate(lifetimes):
            daemon.start()
            started.append(life)
            if life % 5 != 4:  # one kill in five meets the daemon as it starts, and the others at work
                wait_until(lambda: b": done" in daemon.log.read_bytes())
            time.sleep(lifetime)
            family = daemon.family()
            daemon.kill()
            daemon.log.write_bytes(b"")
            wait_until(lambda family=family: all(map(has_ended, family)))
            busy += (daemon.state / "ledger.sqlite").exists() and _jobs_in_flight(daemon) > 0
            littered += any(daemon.out.rglob(".*"))
        daemon.start()
        started.append(options.kills)
        arriving.result()
    time.sleep(3)
    daemon.until_done(len(ways), seconds=3600)
    require(daemon.stop() == 0, "a clean stop")
    print(f"{len(ways)} files by {len(arrivals.ALL)} methods; {len(edited)} results edited meanwhile")
    print(f"{options.kills} kills: {busy} with jobs in flight, {littered} with temporary files in place")
    require(busy and edited, "the kills met work, and results were edited")
    _check_results(daemon, contents, edited)


def _jobs_in_flight(daemon: Watched) -> int:
    return read_status(daemon.state)["counts"]["working"]


def _edit_finished(daemon: Watched, names: set[str], contents: dict[str, bytes]) -> dict[str, bytes]:
    """As soon as the output of a file's last version is there, whether or not its reports are."""
    edited = {}
    for name in names:
        output, last_unit = daemon.out / name, contents[name].rpartition(b"<source>")[2].partition(b"<")[0]
        if output.exists() and last_unit in (data := output.read_bytes()) and arrivals.FINAL in data:
            edited[name] = data + EDIT
            output.write_bytes(edited[name])
    return edited


def _check_results(daemon: Watched, contents: dict[str, bytes], edited: dict[str, bytes]) -> None:
    reference = daemon.home / "reference"
    triage = [*QETRIAGE, "triage", daemon.inbox, "--out", reference, *daemon.options]
    subprocess.run(triage, check=True, capture_output=True)
    expected, found = files_below(reference), files_below(daemon.out)
    del found["index.html"]
    require(files_below(daemon.inbox) == contents, "no input changed")
    require(not any(daemon.out.rglob(".*")), "no temporary file remains")
    require(found.keys() == expected.keys(), "every file has exactly one complete result")
    require(all(found[name] == data for name, data in edited.items()), "no edited output was overwritten")
    as_written = found | {name: data.removesuffix(EDIT) for name, data in edited.items()}
    require(as_written == expected, "every output and report has the bytes that triage gives")


def faults(daemon: Watched, options: argparse.Namespace) -> None:
    def shown(words: str, exit_code: int) -> None:
        def look() -> str:
            run = subprocess.run(
                [*QETRIAGE, "status", "--state", daemon.state], capture_output=True, text=True
            )
            lines = [line for line in run.stdout.splitlines() if words in line]
            return lines[0] if lines and run.returncode == exit_code else ""

        print(f"status exits {exit_code}: {wait_until(look, pause=1).strip()}")

    def survived(fault: str, done: int) -> None:
        daemon.until_done(done)
        require(daemon.until(lambda status: status["healthy"]), f"{fault} was survived")

    if options.small_disk:
        place = Path(tempfile.mkdtemp(dir=options.small_disk))
        daemon.out, daemon.state = place / "out", place / "state"
    daemon.start()
    daemon.until_warm()

    (daemon.inbox / "long.xlf").write_bytes(made_job(600))
    scoring = daemon.until(lambda status: [w["pid"] for w in status["workers"] if w["activity"] == "scoring"])
    psutil.Process(scoring[0]).kill()
    shown("ended unexpectedly", 0)
    survived("a killed worker", 1)

    away = daemon.inbox.rename(daemon.home / "away")
    shown("cannot be reached", 1)
    (away / "meanwhile.xlf").write_bytes(made_job(5))
    away.rename(daemon.inbox)
    survived("a vanished root", 2)

    if not options.small_disk:
        print("a full disk was not tried: name a small file system with --small-disk")
        return
    # With a little room, the ledger can be written and the result cannot. With none, neither can.
    for done, (room, words) in enumerate([(250_000, "result cannot be written"), (0, "ledger cannot be")], 3):
        filler = _fill(place, room)
        (daemon.inbox / f"full-{room}.xlf").write_bytes(made_job(300, room))
        shown(words, 1)
        time.sleep(5)
        filler.unlink()
        survived(f"a disk with {room:,} bytes free", done)
    require(daemon.stop() == 0 and not any(daemon.out.rglob(".*")), "no temporary file remains")


def _fill(folder: Path, room: int) -> Path:
    if psutil.disk_usage(str(folder)).total > 200_000_000:
        raise SystemExit("--small-disk is filled to the brim, so it must be a file system of under 200 MB")
    with (folder / "filler").open("wb", buffering=0) as filler:
        try:
            while True:
                filler.write(bytes(4096))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
        filler.truncate(filler.tell() - room)
    return folder / "filler"


def latency(daemon: Watched, options: argparse.Namespace) -> None:
    for mode in ("--events", "--no-events"):
        daemon.start(mode, "--no-cache")
        daemon.until_warm()
        seconds = [_seconds_to_result(daemon, f"{mode[2:]}-{number}.xlf") for number in range(10)]
        daemon.stop()
        print(f"{mode}: first {seconds[0]:.1f} s, median {statistics.median(seconds):.1f} s")
        require(max(seconds) < 5, f"50 segments took at most {max(seconds):.1f} s from the last byte")


def _seconds_to_result(daemon: Watched, name: str) -> float:
    time.sleep(random.Random(name).random())  # or every file would meet the scans in the same phase
    (daemon.inbox / name).write_bytes(made_job(50, name))
    written = time.monotonic()
    wait_until((daemon.out / f"{name}.qe.json").exists, pause=0.02)
    return time.monotonic() - written


def idle(daemon: Watched, options: argparse.Namespace) -> None:
    """The files are entered into the ledger as done, which is all that an idle daemon knows of them."""
    daemon.state.mkdir()
    ledger, entries = Ledger(daemon.state, create=True), []
    folder = ledger.folder_id(daemon.inbox, daemon.out)
    for number in range(20_000):
        name = f"client-{number % 40}/job-{number}.xlf"
        (path := daemon.inbox / name).parent.mkdir(exist_ok=True)
        path.write_bytes(made_job(1, number))
        result = {"digest": "0" * 64, "finished": time.time(), "page": f"{daemon.out / name}.qe.html"}
        entries.append(LedgerEntry(folder, name, State.DONE, stamp=stamp_of(path.stat()), **result))
    ledger.save(*entries)
    daemon.start("--no-cache")
    daemon.until_warm()
    time.sleep(5)
    family = daemon.family()
    before = sum(sum(process.cpu_times()[:2]) for process in family)
    time.sleep(options.seconds)
    share = (sum(sum(process.cpu_times()[:2]) for process in family) - before) / options.seconds
    require(share < 0.02, f"idle with 20,000 finished files, all processes use {share:.2%} of a core")
    seconds = max(_seconds_to_result(daemon, f"new-{number}.xlf") for number in range(3))
    require(seconds < 5, f"among them, a new file of 50 segments took at most {seconds:.1f} s")


def memory(daemon: Watched, options: argparse.Namespace) -> None:
    daemon.start()
    sizes = []
    for done in range(0, options.jobs, 200):
        for number in range(done, done + 200):
            (daemon.inbox / f"job-{number}.xlf").write_bytes(made_job(2, number))
        daemon.until_done(done + 200, seconds=3600)
        time.sleep(1.5)  # status shows the workers as they were up to a second ago
        daemon.until_warm()
        own, *others = (process.memory_info().rss / 1e6 for process in daemon.family())
        sizes.append(own + sum(others))
        print(f"after {done + 200:>5} jobs: daemon {own:.1f} MB, workers {sum(others):.1f} MB", flush=True)
    growth = max(sizes[len(sizes) // 2 :]) / max(sizes[: len(sizes) // 2]) - 1
    require(growth < 0.02, f"the second half's peak differs from the first's by {growth:+.1%}")


def main() -> None:
    parts = {part.__name__: part for part in (kills, faults, latency, idle, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--model", default="labse")
    parser.add_argument("--files", type=int, default=500)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=120, help="of idleness")
    parser.add_argument("--jobs", type=int, default=2000)
    parser.add_argument("--small-disk", type=Path, help="a folder on a file system that may be filled")
    options = parser.parse_args()
    model = os.path.realpath(options.model) if Path(options.model).is_dir() else options.model
    with tempfile.TemporaryDirectory() as home:
        daemon = Watched(Path(home).resolve(), "--model", model)
        try:
            parts[options.part](daemon, options)
        finally:
            daemon.kill()


if __name__ == "__main__":
    main()
