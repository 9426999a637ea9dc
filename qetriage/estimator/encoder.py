"""The frozen multilingual encoder: text in, one state per token and chosen layer out."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime

from qetriage.estimator.encoder_files import (
    GRAPH_FILE,
    WINDOW_TOKENS,
)
from qetriage.estimator.manifest import EncoderSpec
from qetriage.estimator.tokens import Tokens
from qetriage.estimator.vocabulary import Vocabulary
from qetriage.system.paths import cache_folder

BUILD_VERSION = 1
BATCH_TOKENS = 256  # past this, a layer's activations fall out of the CPU's cache


def open_session(graph: Path | bytes) -> onnxruntime.InferenceSession:
    """Single-threaded: our own threads share one session, and the sums never depend on their number."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def prepared_encoder(spec: EncoderSpec, local: Path | None) -> Path:
    layers = "-".join(map(str, spec.layers))
    folder = cache_folder() / "encoders" / f"{spec.sha256[:16]}-{layers}-v{BUILD_VERSION}"
    if not folder.is_dir():
        from qetriage.estimator.encoder_build import bert_graph, build_encoder

        build_encoder(spec, local, folder, partial(bert_graph, spec.layers))
    return folder


class Encoder(Vocabulary):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._session = open_session(folder / GRAPH_FILE)

    def states(self, texts: Sequence[Tokens]) -> list[np.ndarray]:
        """For each text, an array of (tokens, layers, width)."""
        windows = [_windows(tokens.ids) for tokens in texts]
        encoded = iter(self._encode([window for parts in windows for window in parts]))
        return [_joined([next(encoded) for _ in parts]) for parts in windows]

    def _encode(self, sequences: Sequence[np.ndarray]) -> list[np.ndarray]:
        """Only equal lengths share a batch: no work goes on padding, and no mask can change a sum."""
        by_length = defaultdict(list)
        for index, ids in enumerate(sequences):
            by_length[len(ids)].append(index)
        results: dict[int, np.ndarray] = {}
        for length, indices in by_length.items():
            batches = min(len(indices), -(-len(indices) * length // BATCH_TOKENS))
            for batch in np.array_split(indices, batches):
                ids = np.stack([sequences[index] for index in batch])
                layers = self._session.run(None, {"words": self.embed(ids)})
                stacked = np.stack([rows.reshape(len(batch), length, -1) for rows in layers], axis=2)
                results.update(zip(batch, stacked, strict=True))
        return [results[index] for index in range(len(sequences))]


def _windows(ids: np.ndarray) -> list[np.ndarray]:
    count = -(-(len(ids) - 2) // WINDOW_TOKENS)
    if count <= 1:
        return [ids]
    return [np.concatenate([ids[:1], part, ids[-1:]]) for part in np.array_split(ids[1:-1], count)]


def _joined(windows: list[np.ndarray]) -> np.ndarray:
    if len(windows) == 1:
        return windows[0]
    inner = [window[1:-1] for window in windows]
    return np.concatenate([windows[0][:1], *inner, windows[-1][-1:]])
