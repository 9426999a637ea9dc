"""Segments per CPU second of each model, on one thread and the same text."""

import json
import subprocess
import sys
import time
import venv
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from qetriage.estimator import SHIPPED, load_estimator, scorer
from qetriage.estimator.encoder import BATCH_TOKENS, Encoder, open_session
from qetriage.estimator.graph import GraphWriter
from qetriage.estimator.manifest import read_manifest
from qetriage.estimator.network import Network
from qetriage.segment import Translation
from qetriage.system.paths import cache_folder

# sentence-transformers wants an older tokenizers than we do, so it cannot share our environment.
PYTORCH_PACKAGES = ("torch==2.13.0", "sentence-transformers")
WIDTH = 768
REPEATS = 3


def compare(translations: Sequence[Translation]) -> None:
    seconds = {name: _own_seconds(name, translations) for name in SHIPPED} | _pytorch_seconds(translations)
    print(f"\nOne thread, {len(translations)} pairs: segments per CPU second, and the default's lead")
    for name, taken in seconds.items():
        print(f"  {name:32}{len(translations) / taken:8.1f}{taken / seconds[SHIPPED[0]]:8.1f}")


def _own_seconds(name: str, translations: Sequence[Translation]) -> float:
    estimator = load_estimator(name, workers=1, cache=False)
    estimator.estimate(translations[:2])
    return float(np.median([_cpu_seconds(lambda: estimator.estimate(translations)) for _ in range(REPEATS)]))


def _cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def _pytorch_seconds(translations: Sequence[Translation]) -> dict[str, float]:
    folder = cache_folder() / "pytorch-benchmark"
    python = folder / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    if not folder.exists():
        venv.create(folder, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *PYTORCH_PACKAGES], check=True)
    script = Path(__file__).with_name("in_pytorch.py")
    pairs = json.dumps(translations).encode()
    return json.loads(
        subprocess.run([python, "-I", script], input=pairs, stdout=subprocess.PIPE, check=True).stdout
    )


def break_down(translations: Sequence[Translation]) -> None:
    estimator = load_estimator(workers=1, cache=False)
    encoder, reader, seconds = estimator.load().encoder, estimator.load().reader, Counter[str]()
    apart = sum(len(encoder.tokenise(text).ids) for text in {text for pair in translations for text in pair})
    together = sum(len(each.of_source) + len(each.of_target) - 1 for each in reader.read(translations))

    def timed(stage: str, work: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any) -> Any:
            started = time.thread_time_ns()
            result = work(*arguments)
            seconds[stage] += time.thread_time_ns() - started
            return result

        return run

    stages = {
        "tokens": (encoder, "tokenise"),
        "encoder": (Encoder, "states"),
        "alignment": (scorer, "align"),
        "network": (Network, "read"),
        "spans and risks": (scorer, "interpret"),
        "meaning model": (reader, "read"),
    }
    with ExitStack() as patches:
        for stage, (owner, name) in stages.items():
            patches.enter_context(patch.object(owner, name, timed(stage, getattr(owner, name))))
        total = _cpu_seconds(lambda: estimator.estimate(translations))
    print(f"\n{estimator.name} by stage")
    for stage, taken in [*seconds.items(), ("the rest", total * 1e9 - seconds.total())]:
        print(f"  {stage:32}{taken / total / 1e9:8.0%}")
    first, second = (max(spec.layers) for spec in read_manifest(estimator.folder).encoders)
    reached, limit = (apart * first + together * second) * 24 * WIDTH**2 / total, _int8_limit()
    print(f"  int8 limit: {limit / 1e9:.0f} billion operations a second; we reach {reached / limit:.0%}")


def _int8_limit() -> float:
    graph, random = GraphWriter({}), np.random.default_rng(0)
    weight = graph.constant(random.integers(-63, 64, (WIDTH, 4 * WIDTH)), np.int8)
    product = graph.op("MatMulInteger", graph.input("rows", 2, np.uint8), weight)
    session = open_session(graph.serialise([product]))
    rows = random.integers(0, 255, (BATCH_TOKENS, WIDTH), np.uint8)
    fastest = min(
        _cpu_seconds(lambda: [session.run(None, {"rows": rows}) for _ in range(20)]) for _ in range(10)
    )
    return 20 * BATCH_TOKENS * 8 * WIDTH**2 / fastest
