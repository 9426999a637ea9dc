"""The meaning model as one ONNX graph: DeBERTa with our adapters merged in, and our outputs."""

import math
from collections import ChainMap
from typing import cast

import numpy as np

from qetriage.estimator.graph import RUNTIME_DOMAIN, GraphWriter, Weights
from qetriage.estimator.meaning.positions import MOST_TOKENS, NORM_EPSILON, position_tables

# The weights come from memory once for these, which for short pairs is a third of the time.
PAIRS_AT_ONCE = 4
# Each adapter, and the layers whose weights it changes.
ADAPTED = {
    "attend": [f"attention.self.{role}_proj" for role in ("query", "key", "value")],
    "mix": ["attention.output.dense"],
    "expand": ["intermediate.dense"],
    "contract": ["output.dense"],
}


def meaning_graph(ours: Weights, layers: int, encoder: Weights, heads: int) -> bytes:
    """Reads pairs laid end to end. The same steps as `Reader.forward` in the recipe."""
    merged: dict[str, np.ndarray] = {}
    graph = GraphWriter(ChainMap(merged, dict(ours), cast(dict[str, np.ndarray], encoder)), NORM_EPSILON)
    rows = graph.norm(graph.input("words", 2), "deberta.embeddings.LayerNorm")
    in_target, lengths = graph.input("in_target", 2), graph.input("lengths", 1, np.int64)
    attention = _Attention(graph, heads, lengths)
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
    return graph.serialise(
        [name for each in graph.split(PAIRS_AT_ONCE, rows, lengths) for name in _outputs(graph, each)]
    )


def _merged(encoder: Weights, layer: str, ours: Weights, adapters: str) -> dict[str, np.ndarray]:
    merged = {}
    for adapter, parts in ADAPTED.items():
        change = ours[f"{adapters}.{adapter}_up"] @ ours[f"{adapters}.{adapter}_down"]
        for part, of_part in zip(parts, np.split(change, len(parts)), strict=True):
            merged[f"{layer}.{part}.weight"] = encoder[f"{layer}.{part}.weight"] + of_part
    return merged


class _Attention:
    """DeBERTa adds two terms for each pair of tokens, which depend on their distance."""

    def __init__(self, graph: GraphWriter, heads: int, lengths: str) -> None:
        self._graph, self._heads, self._lengths = graph, heads, lengths
        longest, most = graph.op("ReduceMax", lengths), self._numbers(MOST_TOKENS)
        self._distances = graph.op("Sub", most, longest), graph.op("Add", most, longest)
        cuts = (
            graph.split(PAIRS_AT_ONCE, each)
            for each in (graph.input("starts", 1, np.int64), graph.input("ends", 1, np.int64), lengths)
        )
        self._cuts = [
            (
                start,
                end,
                length,
                graph.op("Concat", self._numbers(1, heads), length, self._numbers(-1), axis=0),
            )
            for start, end, length in zip(*cuts, strict=True)
        ]

    def _numbers(self, *numbers: int) -> str:
        return self._graph.constant(numbers, np.int64)

    def of(self, rows: str, layer: str, tables: list[np.ndarray]) -> str:
        graph, quantised = self._graph, self._graph.quantise(rows)
        names = [f"{layer}.{part}" for part in ADAPTED["attend"]]
        projected = [graph.op("Add", graph.product(quantised, name), graph.bias(name)) for name in names]
        scale = 1 / math.sqrt(3 * tables[0].shape[1])
        terms = map(self._by_distance, projected, [table * scale for table in tables])
        vectors = [
            graph.split(PAIRS_AT_ONCE, graph.op("Unsqueeze", each, self._numbers(0)), self._lengths, axis=1)
            for each in projected
        ]
        attended = [
            graph.op(
                "MultiHeadAttention",
                *of_pair,
                "",
                "",
                graph.op("Add", of_queries, graph.op("Transpose", of_keys, perm=[0, 1, 3, 2])),
                num_heads=self._heads,
                scale=scale,
                domain=RUNTIME_DOMAIN,
            )
            for *of_pair, of_queries, of_keys in zip(*vectors, *terms, strict=True)
        ]
        return graph.op("Concat", *attended, axis=1)

    def _by_distance(self, vectors: str, table: np.ndarray) -> list[str]:
        """For each pair, its tokens' scores for each other."""
        graph, numbers = self._graph, self._numbers
        by_head = graph.op("Reshape", vectors, numbers(0, self._heads, -1))
        near = graph.op("Slice", graph.constant(table.mT), *self._distances, numbers(1))
        wide = graph.op("FusedMatMul", by_head, near, transBatchA=1, transB=1, domain=RUNTIME_DOMAIN)
        flat, squares = graph.op("Flatten", wide), []
        for start, end, length, shape in self._cuts:
            sheared = graph.op("Reshape", graph.op("Slice", flat, start, end, numbers(1)), shape)
            squares.append(graph.op("Slice", sheared, numbers(0), length, numbers(3)))
        return squares


def layout(sizes: np.ndarray) -> dict[str, np.ndarray]:
    """Where each pair's scores by distance lie. The longest pair must come last.

    Read again in rows that are one shorter, each row moves by one, and distances become places.
    """
    lengths, longest = sizes.astype(np.int64), sizes[-1]
    starts = (lengths.cumsum() - lengths) * 2 * longest + longest - 1
    return {"lengths": lengths, "starts": starts, "ends": starts + lengths * (2 * longest - 1)}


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
