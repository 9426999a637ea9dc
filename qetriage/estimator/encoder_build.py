"""Turn an encoder's published weights, once, into the files that scoring loads."""

import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import numpy as np
from filelock import FileLock
from safetensors import safe_open

from qetriage.errors import ModelError
from qetriage.estimator.encoder_files import (
    CONFIG_FILE,
    EMBEDDINGS_FILE,
    GRAPH_FILE,
    SCALES_FILE,
    TOKENIZER_FILE,
    VOCABULARY_FILE,
    WEIGHTS_FILE,
)
from qetriage.estimator.fetching import published_files
from qetriage.estimator.graph import GraphWriter, Weights
from qetriage.estimator.manifest import EncoderSpec

WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"
EMBEDDING_ROWS_AT_ONCE = 16384
CASED_BERT = {
    "type": "BertNormalizer",
    "clean_text": True,
    "handle_chinese_chars": True,
    "strip_accents": None,
    "lowercase": False,
}


# From the encoder's weights and its number of heads to a serialised graph.
WriteGraph = Callable[[Weights, int], bytes]


def build_encoder(spec: EncoderSpec, local: Path | None, destination: Path, write_graph: WriteGraph) -> None:
    """`destination` appears whole or not at all, however many processes try and however they end."""
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{destination}.lock"):
            if destination.is_dir():
                return
            source = published_files(spec, local)
            if spec.revision:
                print(f"Preparing {spec.source} for this machine (first run only).", file=sys.stderr)
            partial = Path(f"{destination}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            _write_files(source, partial, write_graph)
            partial.rename(destination)
    except (ValueError, KeyError) as error:
        raise ModelError(
            f"{local or spec.source}: {CONFIG_FILE} or {TOKENIZER_FILE} is damaged ({error}); fetch it again"
        ) from error
    except OSError as error:
        raise ModelError(
            f"{destination.parent}: cannot prepare the encoder: {error.strerror or error}; "
            "make room there, or set QETRIAGE_CACHE to another folder"
        ) from error


class _StoredWeights(Mapping[str, np.ndarray]):
    """Each is read when it is needed, so that preparing takes no more memory than scoring."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with safe_open(path, "np") as stored:
            self._names: list[str] = stored.offset_keys()

    def __getitem__(self, name: str) -> np.ndarray:
        with safe_open(self._path, "np") as stored:
            return stored.get_tensor(name).astype(np.float32)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def _write_files(source: Path, folder: Path, write_graph: WriteGraph) -> None:
    heads = json.loads((source / CONFIG_FILE).read_bytes())["num_attention_heads"]
    _write_tokeniser(source / TOKENIZER_FILE, folder)
    weights = _StoredWeights(source / WEIGHTS_FILE)
    _write_embeddings(
        source / WEIGHTS_FILE, next(name for name in weights if name.endswith(WORD_EMBEDDINGS)), folder
    )
    (folder / GRAPH_FILE).write_bytes(write_graph(weights, heads))
    for path in folder.iterdir():
        with path.open("r+b") as written:
            os.fsync(written.fileno())


def _write_tokeniser(tokenizer: Path, folder: Path) -> None:
    description = json.loads(tokenizer.read_bytes())
    if description["model"]["type"] == "WordPiece" and description["normalizer"] == CASED_BERT:
        ids = description["model"]["vocab"]
        pieces = dict(zip(ids.values(), ids, strict=True))
        lines = "\n".join(pieces.get(index, "") for index in range(max(pieces) + 1))
        (folder / VOCABULARY_FILE).write_bytes(lines.encode())
    else:
        shutil.copyfile(tokenizer, folder / TOKENIZER_FILE)


def _write_embeddings(weights: Path, name: str, folder: Path) -> None:
    """The table is most of the encoder, so it stays outside the graph, as int8 on disk."""
    with safe_open(weights, "np") as stored:
        shape = tuple(stored.get_slice(name).get_shape())
    table, scales = np.empty(shape, np.int8), np.empty((shape[0], 1), np.float32)
    for start in range(0, shape[0], EMBEDDING_ROWS_AT_ONCE):
        rows = slice(start, min(start + EMBEDDING_ROWS_AT_ONCE, shape[0]))
        # Opened for each part, so that the pages already read do not stay resident.
        with safe_open(weights, "np") as stored:
            part = stored.get_slice(name)[rows].astype(np.float32)
        scales[rows] = np.maximum(np.abs(part).max(axis=1, keepdims=True), 1e-9) / 127
        table[rows] = np.rint(part / scales[rows])
    np.save(folder / EMBEDDINGS_FILE, table)
    np.save(folder / SCALES_FILE, scales)


def bert_graph(layers: tuple[int, ...], weights: Weights, heads: int) -> bytes:
    graph = GraphWriter(weights)
    words = graph.input("words", 3)
    texts_and_tokens = graph.op("Shape", words, end=2)
    batch_shape = graph.op("Concat", texts_and_tokens, graph.constant([-1], np.int64), axis=0)
    positions = weights["embeddings.position_embeddings.weight"]
    places = graph.constant(positions + weights["embeddings.token_type_embeddings.weight"][0])
    used = graph.op("Slice", places, graph.constant([0], np.int64), graph.op("Shape", words, start=1, end=2))
    rows = graph.op("Flatten", graph.op("Add", words, used), axis=2)
    states = [graph.norm(rows, "embeddings.LayerNorm")]
    for index in range(max(layers)):
        states.append(graph.bert_layer(states[-1], batch_shape, f"encoder.layer.{index}", heads))
    return graph.serialise([states[layer] for layer in layers])
