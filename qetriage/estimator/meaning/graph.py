"""The meaning model as one ONNX graph: DeBERTa with our adapters merged in, and our outputs."""

import math
from collections import ChainMap
from typing import cast

import numpy as np

from qetriage.estimator.graph import RUNTIME_DOMAIN, GraphWriter, Weights
from qetriage.estimator.meaning.positions import MOST_TOKENS, NORM_EPSILON, position_tables

# Each adapter, and the layers whose weights it changes.
ADAPTED = {
    "attend": [f"attention.self.{role}_proj" for role in ("query", "key", "value")],
    "mix": ["attention.output.dense"],
    "expand": ["intermediate.dense"],
    "contract": ["output.dense"],
}


def meaning_graph(ours: Weights, layers: int, encoder: Weights, heads: int) -> bytes:
    """Reads one pair. The same steps as `Reader.forward` in the recipe."""
    merged: dict[str, np.ndarray] = {}
    graph = GraphWriter(ChainMap(merged, dict(ours), cast(dict[str, np.ndarray], encoder)), NORM_EPSILON)
    rows = graph.norm(graph.input("words", 2), "deberta.embeddings.LayerNorm")
    in_target, attention = graph.input("in_target", 2), _Attention(graph, heads)
    first_adapted = min(int(name.split(".")[1]) for name in ours if name.startswith("adapters."))
    for index in range(layers):
        name = f"deberta.encoder.layer.{index}"
        if index == first_adapted:
            rows = graph.op("Add", rows, graph.op("Mul", in_target, graph.constant(ours["target_side"])))
        merged.clear()
        if index >= first_adapted:
            merged |= _merged(encoder, name, ours, f"adapters.{index}")
        rows = graph.after_attention(
            attention.of(rows, name, position_tables(encoder, name, heads)), rows, name
        )
    return graph.serialise(_outputs(graph, rows))


def _merged(encoder: Weights, layer: str, ours: Weights, adapters: str) -> dict[str, np.ndarray]:
    merged = {}
    for adapter, parts in ADAPTED.items():
        change = ours[f"{adapters}.{adapter}_up"] @ ours[f"{adapters}.{adapter}_down"]
        for part, of_part in zip(parts, np.split(change, len(parts)), strict=True):
            merged[f"{layer}.{part}.weight"] = encoder[f"{layer}.{part}.weight"] + of_part
    return merged


class _Attention:
    """DeBERTa adds two terms for each pair of tokens, which depend on their distance."""

    def __init__(self, graph: GraphWriter, heads: int) -> None:
        self._graph, self._heads = graph, heads
        tokens, most = graph.op("Shape", "words", end=1), self._numbers(MOST_TOKENS)
        self._distances = graph.op("Sub", most, tokens), graph.op("Add", most, tokens)
        self._square = graph.op("Concat", self._numbers(1, heads), tokens, tokens, axis=0)
        places = graph.input("places", 2, np.int32)
        self._places = [
            graph.op("Tile", graph.op("Flatten", each, axis=0), self._numbers(heads, 1))
            for each in (places, graph.op("Transpose", places))
        ]

    def _numbers(self, *numbers: int) -> str:
        return self._graph.constant(numbers, np.int64)

    def of(self, rows: str, layer: str, tables: list[np.ndarray]) -> str:
        graph, quantised = self._graph, self._graph.quantise(rows)
        names = [f"{layer}.{part}" for part in ADAPTED["attend"]]
        projected = [graph.op("Add", graph.product(quantised, name), graph.bias(name)) for name in names]
        scale = 1 / math.sqrt(3 * tables[0].shape[1])
        terms = map(self._by_distance, projected, [table * scale for table in tables], self._places)
        bias = graph.op("Reshape", graph.op("Add", *terms), self._square)
        batched = [graph.op("Unsqueeze", each, self._numbers(0)) for each in projected]
        return graph.op(
            "MultiHeadAttention",
            *batched,
            "",
            "",
            bias,
            num_heads=self._heads,
            scale=scale,
            domain=RUNTIME_DOMAIN,
        )

    def _by_distance(self, vectors: str, table: np.ndarray, places: str) -> str:
        graph, numbers = self._graph, self._numbers
        by_head = graph.op("Reshape", vectors, numbers(0, self._heads, -1))
        near = graph.op("Slice", graph.constant(table.mT), *self._distances, numbers(1))
        wide = graph.op("FusedMatMul", by_head, near, transBatchA=1, transB=1, domain=RUNTIME_DOMAIN)
        return graph.op("GatherElements", graph.op("Flatten", wide), places, axis=1)


def places_by_distance(tokens: int) -> np.ndarray:
    """For each two tokens, where their score stands in a flattened (tokens, distances) array."""
    own, other = np.ogrid[:tokens, :tokens]
    return (own * 2 * tokens + other - own + tokens - 1).astype(np.int32)


def _outputs(graph: GraphWriter, rows: str) -> list[str]:
    described = graph.op("Gelu", graph.dense(rows, "describe_token"), domain=RUNTIME_DOMAIN)
    of_tokens = graph.op("Transpose", graph.dense(described, "judge_token"))
    worst = graph.op("ReduceLogSumExp", of_tokens, axes=[1])
    first = graph.op("Gather", rows, graph.constant([0], np.int64))
    focus = graph.op("MatMul", graph.op("Softmax", of_tokens), described)
    pooled = graph.op("Concat", first, graph.op("ReduceMean", rows, axes=[0]), focus, worst, axis=1)
    summary = graph.op("Gelu", graph.dense(pooled, "summarise"), domain=RUNTIME_DOMAIN)
    from_worst = graph.op("Mul", worst, graph.constant(graph.weights["worst_token"]))
    return [graph.op("Add", graph.dense(summary, "judge_pair"), from_worst), of_tokens, summary]
