"""Wall time and peak memory of the real `qetriage triage`, on every allowed core."""

import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4
from xml.sax.saxutils import escape

import psutil

from benchmarks.data import Row, grouped
from qetriage.formats import Limits


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    exit_code: int


def job(rows: Sequence[Row], segments: int) -> bytes:
    """Each segment gets a serial number of its own, so that nothing is repeated or already in the cache."""
    first = uuid4().int % 10**8
    chosen = [row | {"id": str(first + index)} for index, row in enumerate(islice(cycle(rows), segments))]
    lines = ['<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">']
    for (pair,), of_pair in grouped(chosen, "pair").items():
        languages = 'source-language="{}" target-language="{}"'.format(*pair.split("-"))
        lines.append(f'<file original="{pair}" datatype="plaintext" {languages}><body>')
        for row in of_pair:
            source, target = (f"{escape(row[side])} {row['id']}" for side in ("source", "target"))
            content = f"<source>{source}</source><target>{target}</target>"
            lines.append(f'<trans-unit id="{row["id"]}">{content}</trans-unit>')
        lines.append("</body></file>")
    return "\n".join([*lines, "</xliff>"]).encode()


def triage(content: bytes, *options: str) -> Run:
    with TemporaryDirectory() as folder:
        Path(folder, "job.xlf").write_bytes(content)
        command = [sys.executable, "-m", "qetriage", "triage", "job.xlf", "--out", "out", *options]
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        return Run(time.perf_counter() - started, peak / 1e6, process.returncode)


def _show(label: str, run: Run, exit_code: int = 0) -> Run:
    if run.exit_code != exit_code:
        raise SystemExit(f"{label}: qetriage ended with {run.exit_code}")
    print(f"  {label:46}{run.seconds:8.1f} s{run.megabytes:8.0f} MB", flush=True)
    return run


def measure(rows: Sequence[Row], sizes: Sequence[int]) -> None:
    print("\nqetriage triage with the default model: wall time and peak memory")
    small = sorted((triage(job(rows, 10)) for _ in range(5)), key=lambda run: run.seconds)
    _show("10 segments, median of 5", small[2])
    for size in sizes:
        content = job(rows, size)
        first = _show(f"{size:,} segments", triage(content))
        again = _show("  again, with another threshold", triage(content, "--flag-risk", "0.5"))
        rate, saving = size / first.seconds, first.seconds / again.seconds
        print(f"    {rate:.0f} segments a second; the rerun is {saving:.1f} times as fast")
    too_many = job([{"pair": "en-de", "source": "Yes", "target": "Ja"}], Limits().segments + 1)
    _show("refusing one segment past the limit", triage(too_many), exit_code=1)
