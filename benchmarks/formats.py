"""Time and memory to read and flag large files, without a model.

python -m benchmarks.formats [--segments 10000 100000] [--formats 1.2 trados]
"""

import argparse
import random
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from qetriage.formats import open_document
from tests.formats.jobs import FORMATS, RETRANSLATE, Row

WORDS_PER_SIDE = 20
FLAG_EVERY = 10


def rows(count: int) -> list[Row]:
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefghiklmnoprstuä", k=rng.randint(2, 10))) for _ in range(5000)]

    def sentence(number: int) -> str:
        return " ".join(rng.choices(words, k=WORDS_PER_SIDE)) + (" *." if number % 3 == 0 else ".")

    return [Row(sentence(number), sentence(number)) for number in range(count)]


def peak_megabytes() -> float:
    memory = psutil.Process().memory_info()
    if hasattr(memory, "peak_wset"):
        return memory.peak_wset / 1e6
    import resource  # not on Windows

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if psutil.MACOS else 1e6 / 1024)


def build(name: str, count: int, path: Path) -> None:
    path.write_bytes(next(form for form in FORMATS if form.name == name).build(rows(count)))


def measure(path: Path) -> str:
    data = path.read_bytes()
    started = time.process_time()
    document = open_document(data)
    read = time.process_time()
    flagged = document.write(dict.fromkeys(range(0, len(document.segments), FLAG_EVERY), RETRANSLATE))
    written = time.process_time()
    return (
        f"{len(data) / 1e6:4.0f} MB  read {read - started:5.1f} s  flag and verify {written - read:5.1f} s  "
        f"peak {peak_megabytes():4.0f} MB  output {len(flagged) / 1e6:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--segments", nargs="+", type=int, default=[10_000, 100_000])
    parser.add_argument("--formats", nargs="+", default=["1.2", "2.0", "trados", "memoq", "phrase", "po"])
    options = parser.parse_args()
    # A process for each step, so that no peak is another's.
    with (
        TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
    ):
        path = Path(folder) / "job"
        for name in options.formats:
            for count in options.segments:
                pool.submit(build, name, count, path).result()
                print(f"{name:7} {count:7,} segments {pool.submit(measure, path).result()}", flush=True)


if __name__ == "__main__":
    main()
