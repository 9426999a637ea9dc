"""Time and peak memory with a large memory, and as a job grows. The model is tiny, so it hides no cost."""

import argparse
import os
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from benchmarks.data import Row, add_data_option, read_set
from benchmarks.markdown import print_table
from benchmarks.speed.jobs import triage
from qetriage import consistency
from qetriage.consistency import Line, Standing
from qetriage.estimator import load_estimator
from qetriage.segment import Pair
from tests.helpers.jobs import xliff
from tests.helpers.memories import write_tmx
from tests.helpers.tiny_model import write_tiny_model

UNITS = 500_000
JOB = 2000
SIZES = (5000, 50_000)


def spliced(rows: Sequence[Row], seed: int) -> Iterator[tuple[str, str]]:
    """The first half of one sentence and the second of another, without end. Few come twice."""
    random = Random(seed)
    sides = [[row[side].split() for side in ("source", "target")] for row in rows]
    while True:
        halves = zip(random.choice(sides), random.choice(sides), strict=True)
        source, target = (" ".join(one[: len(one) // 2] + other[len(other) // 2 :]) for one, other in halves)
        yield source, target


def with_memory(rows: Sequence[Row], folder: Path, model: Path) -> Iterator[list[str]]:
    def run(label: str, units: Sequence[tuple[str, str]], *options: str) -> list[str]:
        os.environ["QETRIAGE_CACHE"] = str(folder / "cache")
        (folder / "cache" / "results-v1.sqlite").unlink(missing_ok=True)
        before = os.times()
        done = triage(xliff(*(map(escape, unit) for unit in units)), "--model", str(model), *options)
        assert done.exit_code == 0, label
        seconds = sum(os.times()[2:4]) - sum(before[2:4])
        return [label, f"{seconds:.1f}", f"{done.megabytes:.0f}"]

    memory = write_tmx(folder / "memory.tmx", islice(spliced(rows, 0), UNITS))
    table = folder / "memory.tsv"
    with table.open("w", encoding="utf-8") as file:
        file.write("source\ttarget\n")
        file.writelines(f"{source}\t{target}\n" for source, target in islice(spliced(rows, 0), UNITS))
    job = list(islice(spliced(rows, 1), JOB))
    for each in (table, memory):
        yield run(f"Indexing {each.name}, {each.stat().st_size / 1e6:.0f} MB", job[:1], "--memory", str(each))
    yield run(f"{JOB:,} segments without a memory", job)
    yield run(f"{JOB:,} segments with it", job, "--memory", str(memory))


def growth(rows: Sequence[Row], model: Path) -> Iterator[list[str]]:
    estimator = load_estimator(str(model), encoder=None, workers=1, cache=False)
    estimator.load()
    for size in SIZES:
        lines = [Line(Pair("en", "de"), *unit, Standing.MACHINE) for unit in islice(spliced(rows, 2), size)]
        started = time.process_time()
        consistency.survey(lines, estimator, lambda _: ())
        seconds = time.process_time() - started
        yield [f"{size:,}", f"{seconds:.1f}", f"{1000 * seconds / size:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_option(parser)
    data = parser.parse_args().data
    rows = [row for name in ("ntrex", "mlqe-pe") for row in read_set(data, name) if row["pair"] == "en-de"]
    with TemporaryDirectory() as name:
        model = write_tiny_model(Path(name, "model"))
        print_table(
            "The checks across a job", ["Segments", "CPU seconds", "ms each"], growth(rows, model), "--:"
        )
        print_table(
            f"A memory of {UNITS:,} units",
            ["", "CPU seconds", "MB"],
            with_memory(rows, Path(name), model),
            "--:",
        )


if __name__ == "__main__":
    main()
