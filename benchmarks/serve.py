"""How long one segment takes through `serve`, and whether many clients at once get right answers."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.data import Row, add_data_option, read_set
from benchmarks.markdown import print_table
from qetriage.tables import write_tsv
from tests.helpers.server import running_server

COLUMNS = ("pair", "source", "target")
CLIENTS = 20


def scored_by_the_command(segments: list[Row], options: list[str]) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "segments.tsv")
        table.write_bytes(write_tsv(COLUMNS, [list(segment.values()) for segment in segments]))
        output = subprocess.check_output([sys.executable, "-m", "qetriage", "score", table, *options])
    return [json.loads(line) for line in output.splitlines()]


def agrees(answer: dict[str, Any], expected: dict[str, Any]) -> bool:
    return all(answer[key] == expected[key] for key in ("target", "score", "risk", "verdict", "reasons"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_option(parser)
    parser.add_argument("--model", default="labse")
    parser.add_argument("--segments", type=int, default=200)
    arguments = parser.parse_args()
    rows = random.Random(0).sample(read_set(arguments.data, "mlqe-pe", "test"), arguments.segments)
    segments = [{column: row[column] for column in COLUMNS} for row in rows]
    options = ["--model", arguments.model, "--no-cache"]
    expected = scored_by_the_command(segments, options)

    with running_server(*options) as server:

        def timed(segment: Row) -> tuple[dict[str, Any], float]:
            start = time.perf_counter()
            (answer,) = server.score(segment)
            return answer, 1000 * (time.perf_counter() - start)

        figures = []
        for clients in (1, CLIENTS):
            with ThreadPoolExecutor(clients) as pool:
                answers, milliseconds = zip(*pool.map(timed, segments), strict=True)
            median, slow = np.percentile(milliseconds, [50, 95])
            right = sum(map(agrees, answers, expected))
            figures.append(
                [str(clients), f"{median:.0f} ms", f"{slow:.0f} ms", f"{right} of {len(segments)}"]
            )
    header = ["Clients at once", "Median", "95th percentile", "Answers equal to those of `score`"]
    print_table("From request to answer", header, figures)


if __name__ == "__main__":
    main()
