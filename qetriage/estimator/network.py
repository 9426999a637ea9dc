"""The trained part: small transformers that read both sides' token states together."""

from dataclasses import dataclass
from typing import get_args

import numpy as np

from qetriage.estimator.alignment import Aligned
from qetriage.estimator.encoder import open_session
from qetriage.estimator.graph import RUNTIME_DOMAIN, GraphWriter, Weights
from qetriage.segment import ErrorKind, Severity

HEAD_WIDTH = 32
RATING_CENTRE, RATING_SPREAD = 70, 25
ERROR_KINDS: tuple[ErrorKind, ...] = get_args(ErrorKind)
SEVERITIES: tuple[Severity, ...] = get_args(Severity)

# Outputs for a pair. HTER, MQM and critical errors teach the network, and serve as features in `train`.
RATING, BAD, WORTHLESS, HTER, MQM, CRITICAL = range(6)
KINDS = slice(6, 6 + len(ERROR_KINDS))
PAIR_OUTPUTS = KINDS.stop
# Outputs for a token: no error or a severity, edited by a post-editor, left out of the translation.
SEVERITY = slice(0, 1 + len(SEVERITIES))
EDITED, OMITTED = SEVERITY.stop, SEVERITY.stop + 1
TOKEN_OUTPUTS = OMITTED + 1


@dataclass(frozen=True, slots=True)
class Reading:
    """Raw outputs, averaged over the members."""

    pair: np.ndarray
    source_tokens: np.ndarray
    target_tokens: np.ndarray
    summary: np.ndarray  # the pair's features and the members' last hidden vectors


class Network:
    def __init__(self, weights: Weights) -> None:
        graph = GraphWriter(weights)
        states = graph.quantise(graph.input("states", 2))
        for name in ("links", "token_features", "pair_features", "pooling"):
            graph.input(name, 2)
        members = [_member(graph, name, states) for name in _children(weights, "members")]
        pair, tokens, hidden = zip(*members, strict=True)
        summary = graph.op("Concat", "pair_features", *hidden, axis=1)
        outputs = [graph.op("Mean", *pair), graph.op("Mean", *tokens), summary]
        self._session = open_session(graph.serialise(outputs))

    def read(self, aligned: Aligned) -> Reading:
        inputs = {name: getattr(aligned, name) for name in Aligned.__slots__}
        pair, tokens, summary = self._session.run(None, inputs)
        split = np.count_nonzero(aligned.pooling[0])
        return Reading(pair[0], tokens[:split], tokens[split:], summary[0])


def _children(weights: Weights, parent: str) -> list[str]:
    prefix = f"{parent}."
    indices = {name.removeprefix(prefix).partition(".")[0] for name in weights if name.startswith(prefix)}
    return [prefix + index for index in sorted(indices, key=int)]


def _member(graph: GraphWriter, name: str, states: tuple[str, str]) -> tuple[str, str, str]:
    """The same steps as `Member.forward` in the recipe."""

    def dense(rows: str, layer: str) -> str:
        return graph.dense(rows, f"{name}.{layer}")

    own = graph.op("Add", graph.product(states, f"{name}.project"), graph.bias(f"{name}.project"))
    linked = graph.op("MatMul", "links", own)
    difference = graph.op("Abs", graph.op("Sub", own, linked))
    compared = graph.op("Concat", linked, difference, graph.op("Mul", own, linked), axis=1)
    comparison = graph.product(graph.quantise(compared), f"{name}.compare")
    rows = graph.norm(graph.op("Sum", own, comparison, dense("token_features", "describe")), f"{name}.norm")
    width = len(graph.weights[f"{name}.norm.weight"])
    batch_shape = graph.constant([1, -1, width], np.int64)
    for layer in _children(graph.weights, f"{name}.layers"):
        rows = graph.bert_layer(rows, batch_shape, layer, width // HEAD_WIDTH)
    means = graph.op("Flatten", graph.op("MatMul", "pooling", rows), axis=0)
    focus = graph.op("Softmax", graph.op("Transpose", dense(rows, "focus")))
    pooled = graph.op("Concat", means, graph.op("MatMul", focus, rows), "pair_features", axis=1)
    hidden = graph.op("Gelu", dense(pooled, "summarise"), domain=RUNTIME_DOMAIN)
    return dense(hidden, "judge_pair"), dense(rows, "judge_token"), hidden
