"""Write transformer layers as an ONNX graph with int8 matrix products.

Activations get one scale per row, so a token's result does not depend on what shares its batch.
Weights keep to seven bits, so that CPUs without VNNI cannot saturate their 16-bit partial sums.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from onnx import helper, numpy_helper

WEIGHT_RANGE = 63
ACTIVATION_RANGE = 127
ACTIVATION_ZERO = 128
RUNTIME_DOMAIN = "com.microsoft"

Weights = Mapping[str, np.ndarray]


class GraphWriter:
    """Each method adds nodes and returns the name of the result. Tokens are the rows of a matrix."""

    def __init__(self, weights: Weights, norm_epsilon: float = 1e-12) -> None:
        self.weights, self._norm_epsilon = weights, norm_epsilon
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._inputs: list[Any] = []

    def input(self, name: str, rank: int, dtype: type = np.float32) -> str:
        element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, element, [None] * rank))
        return name

    def constant(self, value: Any, dtype: type = np.float32) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value, dtype), name))
        return name

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [name], name=name, **attributes))
        return name

    def split(self, parts: int, *inputs: str, axis: int = 0) -> list[str]:
        names = [f"Split{len(self._nodes)}.{part}" for part in range(parts)]
        self._nodes.append(helper.make_node("Split", inputs, names, name=names[0], axis=axis))
        return names

    def quantise(self, rows: str) -> tuple[str, str]:
        peak = self.op("ReduceMax", self.op("Abs", rows), axes=[1], keepdims=0)
        scale = self.op("Mul", self.op("Max", peak, self.constant(1e-6)), self.constant(1 / ACTIVATION_RANGE))
        zero = self.op("Expand", self.constant(ACTIVATION_ZERO, np.uint8), self.op("Shape", scale))
        quantised = self.op("QuantizeLinear", rows, scale, zero, axis=0)
        return quantised, self.op("Unsqueeze", scale, self.constant([1], np.int64))

    def product(self, quantised: tuple[str, str], name: str) -> str:
        """Rows times the layer's weight, without its bias, which the next fused step adds."""
        weight = self.weights[f"{name}.weight"].T
        column_scale = np.maximum(np.abs(weight).max(axis=0), 1e-9) / WEIGHT_RANGE
        rows, row_scale = quantised
        return self.op(
            "MatMulIntegerToFloat",
            rows,
            self.constant(np.rint(weight / column_scale), np.int8),
            row_scale,
            self.constant(column_scale),
            self.constant(ACTIVATION_ZERO, np.uint8),
            domain=RUNTIME_DOMAIN,
        )

    def bias(self, name: str) -> str:
        return self.constant(self.weights[f"{name}.bias"])

    def dense(self, rows: str, name: str) -> str:
        """A small layer, in floats."""
        return self.op("Gemm", rows, self.constant(self.weights[f"{name}.weight"].T), self.bias(name))

    def norm(self, rows: str, name: str) -> str:
        gain = self.constant(self.weights[f"{name}.weight"])
        return self.op("LayerNormalization", rows, gain, self.bias(name), epsilon=self._norm_epsilon)

    def bert_layer(self, rows: str, batch_shape: str, name: str, heads: int) -> str:
        """`batch_shape` is (texts, tokens, -1): every text of a batch has the same length."""
        quantised = self.quantise(rows)
        roles = [f"{name}.attention.self.{role}" for role in ("query", "key", "value")]
        projected = [self.op("Reshape", self.product(quantised, role), batch_shape) for role in roles]
        biases = self.constant(np.concatenate([self.weights[f"{role}.bias"] for role in roles]))
        attended = self.op("MultiHeadAttention", *projected, biases, num_heads=heads, domain=RUNTIME_DOMAIN)
        return self.after_attention(attended, rows, name)

    def after_attention(self, attended: str, rows: str, name: str) -> str:
        rows = self._residual(self.op("Flatten", attended, axis=2), rows, f"{name}.attention.output")
        expansion = f"{name}.intermediate.dense"
        expanded = self.product(self.quantise(rows), expansion)
        activated = self.op("BiasGelu", expanded, self.bias(expansion), domain=RUNTIME_DOMAIN)
        return self._residual(activated, rows, f"{name}.output")

    def _residual(self, rows: str, skipped: str, name: str) -> str:
        summed = self.op("Add", self.product(self.quantise(rows), f"{name}.dense"), skipped)
        return self.norm(self.op("Add", summed, self.bias(f"{name}.dense")), f"{name}.LayerNorm")

    def serialise(self, outputs: Sequence[str]) -> bytes:
        results = [helper.make_empty_tensor_value_info(name) for name in outputs]
        graph = helper.make_graph(self._nodes, "qetriage", self._inputs, results, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()
