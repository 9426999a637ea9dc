"""Fetch an encoder's weights and turn them, once, into the files that scoring loads."""

import hashlib
import json
import os
import shutil
import sys
from pathlib import Path

import numpy as np
from filelock import FileLock
from safetensors import safe_open

from qetriage.errors import ModelError
from qetriage.estimator.encoder_files import (
    EMBEDDINGS_FILE,
    GRAPH_FILE,
    SCALES_FILE,
    TOKENIZER_FILE,
    VOCABULARY_FILE,
)
from qetriage.estimator.graph import GraphWriter
from qetriage.estimator.manifest import EncoderSpec

WEIGHTS_FILE = "model.safetensors"
CONFIG_FILE = "config.json"
NEEDED_FILES = (CONFIG_FILE, TOKENIZER_FILE, WEIGHTS_FILE)
WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"
EMBEDDING_ROWS_AT_ONCE = 16384
CASED_BERT = {
    "type": "BertNormalizer",
    "clean_text": True,
    "handle_chinese_chars": True,
    "strip_accents": None,
    "lowercase": False,
}


def build_encoder(spec: EncoderSpec, local: Path | None, destination: Path) -> None:
    """`destination` appears whole or not at all, however many processes try and however they end."""
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{destination}.lock"):
            if destination.is_dir():
                return
            source = local or _download(spec)
            _verify(source, spec)
            if spec.revision:
                print(f"Preparing {spec.source} for this machine (first run only).", file=sys.stderr)
            partial = Path(f"{destination}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            _write_files(source, spec, partial)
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


def _download(spec: EncoderSpec) -> Path:
    from huggingface_hub import hf_hub_download

    print(f"Fetching {spec.source} from huggingface.co (first run only).", file=sys.stderr)
    try:
        paths = [hf_hub_download(spec.source, name, revision=spec.revision) for name in NEEDED_FILES]
    except Exception as error:  # the hub client lets its HTTP library's own errors through
        root = error.__cause__ or error
        cause = str(root).strip().partition("\n")[0] or type(root).__name__
        raise ModelError(
            f"cannot download {spec.source}: {cause}; try again when online, or put "
            f"{', '.join(NEEDED_FILES)} from https://huggingface.co/{spec.source}/tree/{spec.revision} "
            "in a folder and pass it as --encoder"
        ) from error
    return Path(paths[0]).parent


def _verify(source: Path, spec: EncoderSpec) -> None:
    if missing := [name for name in NEEDED_FILES if not (source / name).is_file()]:
        raise ModelError(f"{source}: has no {', '.join(missing)}; name a folder that holds {spec.source}")
    with (source / WEIGHTS_FILE).open("rb") as weights:
        if hashlib.file_digest(weights, "sha256").hexdigest() != spec.sha256:
            raise ModelError(
                f"{source / WEIGHTS_FILE}: not the weights that this model was trained on; "
                f"fetch them again from {spec.source}"
            )


def _write_files(source: Path, spec: EncoderSpec, folder: Path) -> None:
    heads = json.loads((source / CONFIG_FILE).read_bytes())["num_attention_heads"]
    _write_tokeniser(source / TOKENIZER_FILE, folder)
    _write_embeddings(source / WEIGHTS_FILE, folder)
    with safe_open(source / WEIGHTS_FILE, "np") as stored:
        prefixes = ("embeddings.", *(f"encoder.layer.{index}." for index in range(max(spec.layers))))
        names = [name for name in stored.offset_keys() if name.startswith(prefixes)]
        weights = {name: stored.get_tensor(name) for name in names if name != WORD_EMBEDDINGS}
    (folder / GRAPH_FILE).write_bytes(_encoder_graph(weights, spec.layers, heads))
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


def _write_embeddings(weights: Path, folder: Path) -> None:
    """The table is most of the encoder, so it stays outside the graph, as int8 on disk."""
    with safe_open(weights, "np") as stored:
        shape = tuple(stored.get_slice(WORD_EMBEDDINGS).get_shape())
    table, scales = np.empty(shape, np.int8), np.empty((shape[0], 1), np.float32)
    for start in range(0, shape[0], EMBEDDING_ROWS_AT_ONCE):
        rows = slice(start, min(start + EMBEDDING_ROWS_AT_ONCE, shape[0]))
        # Opened for each part, so that the pages already read do not stay resident.
        with safe_open(weights, "np") as stored:
            part = stored.get_slice(WORD_EMBEDDINGS)[rows]
        scales[rows] = np.maximum(np.abs(part).max(axis=1, keepdims=True), 1e-9) / 127
        table[rows] = np.rint(part / scales[rows])
    np.save(folder / EMBEDDINGS_FILE, table)
    np.save(folder / SCALES_FILE, scales)


def _encoder_graph(weights: dict[str, np.ndarray], layers: tuple[int, ...], heads: int) -> bytes:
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
