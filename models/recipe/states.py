"""Token states of the training texts, kept on disk so that encoding is done once and can be resumed."""

import json
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from uuid import uuid4

import numpy as np
from joblib import cpu_count
from rich.progress import track

from qetriage.estimator.encoder import Encoder

SHARD_TEXTS = 2000


@dataclass(frozen=True)
class _Shard:
    values: dict[int, np.ndarray]  # by layer: int8, (tokens, width)
    scales: dict[int, np.ndarray]


class StateStore:
    def __init__(self, folder: Path, layers: tuple[int, ...]) -> None:
        self._folder, self._layers = folder, layers
        self._places: dict[str, tuple[_Shard, slice]] = {}
        folder.mkdir(parents=True, exist_ok=True)
        for index in folder.glob("*.json"):
            self._open(index)

    def __contains__(self, text: str) -> bool:
        return text in self._places

    def __getitem__(self, text: str) -> np.ndarray:
        shard, rows = self._places[text]
        layers = [shard.values[layer][rows] * shard.scales[layer][rows] for layer in self._layers]
        return np.stack(layers, axis=1)

    def fill(self, texts: Iterable[str], encoder: Encoder) -> None:
        missing = sorted({text for text in texts if text not in self}, key=len)
        shards = [missing[start : start + SHARD_TEXTS] for start in range(0, len(missing), SHARD_TEXTS)]
        with ThreadPoolExecutor(cpu_count()) as pool:
            written = pool.map(lambda shard: self._write(shard, encoder), shards)
            for index in track(written, "Encoding", total=len(shards)):
                self._open(index)

    def _write(self, texts: list[str], encoder: Encoder) -> Path:
        states = encoder.states([encoder.tokenise(text) for text in texts])
        stem = self._folder / uuid4().hex
        for place, layer in enumerate(self._layers):
            rows = np.concatenate([text[:, place] for text in states])
            scales = np.abs(rows).max(axis=1, keepdims=True) / 127
            np.save(f"{stem}-{layer}.npy", np.rint(rows / scales).astype(np.int8))
            np.save(f"{stem}-{layer}-scales.npy", scales)
        bounds = np.cumsum([0, *(len(text) for text in states)]).tolist()
        stem.write_text(json.dumps({"texts": texts, "bounds": bounds}), encoding="utf-8")
        return stem.rename(f"{stem}.json")

    def _open(self, index: Path) -> None:
        stem = index.with_suffix("")
        shard = _Shard(
            {layer: np.asarray(np.load(f"{stem}-{layer}.npy", mmap_mode="r")) for layer in self._layers},
            {layer: np.load(f"{stem}-{layer}-scales.npy") for layer in self._layers},
        )
        content = json.loads(index.read_bytes())
        for text, (start, end) in zip(content["texts"], pairwise(content["bounds"]), strict=True):
            self._places[text] = (shard, slice(start, end))
