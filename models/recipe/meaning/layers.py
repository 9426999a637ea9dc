"""A DeBERTa layer for training on a CPU: frozen int8 products both ways, and low-rank adapters."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from qetriage.estimator.meaning.graph import ADAPTED
from qetriage.estimator.meaning.positions import NORM_EPSILON

HEADS, RANK = 12, 16
NORMS = ("attention.output.LayerNorm", "output.LayerNorm")
Tensors = dict[str, Tensor]


def quantised(rows: Tensor) -> tuple[Tensor, Tensor]:
    rows = rows.float()
    scale = rows.abs().amax(dim=1, keepdim=True).clamp_min(1e-20) / 127
    return (rows * (1 / scale)).round().to(torch.int8), scale


def _product(rows: Tensor, weight: Tensor, weight_scale: Tensor) -> Tensor:
    integers, scale = quantised(rows)
    return torch._int_mm(integers, weight.T) * scale * weight_scale.T


class FrozenProduct(torch.autograd.Function):
    """Twice as fast as bfloat16, and the adapters learn to live with the rounding that scoring has."""

    @staticmethod
    def forward(context, rows, weight, scale, transposed, transposed_scale):  # type: ignore[no-untyped-def]
        context.save_for_backward(transposed, transposed_scale)
        return _product(rows, weight, scale)

    @staticmethod
    def backward(context, gradient):  # type: ignore[no-untyped-def]
        return _product(gradient, *context.saved_tensors), None, None, None, None


def frozen_layer(weights: Tensors, name: str) -> Tensors:
    layer = {}
    for product, parts in ADAPTED.items():
        weight = torch.cat([weights[f"{name}.{part}.weight"] for part in parts])
        layer[f"{product}.bias"] = torch.cat([weights[f"{name}.{part}.bias"] for part in parts])
        layer[f"{product}.weight"], layer[f"{product}.scale"] = quantised(weight)
        layer[f"{product}.back"], layer[f"{product}.back_scale"] = quantised(weight.T.contiguous())
    return layer | {
        f"{norm}.{part}": weights[f"{name}.{norm}.{part}"] for norm in NORMS for part in ("weight", "bias")
    }


def new_adapters(layer: Tensors) -> Tensors:
    adapters = {}
    for product in ADAPTED:
        outputs, inputs = layer[f"{product}.weight"].shape
        adapters[f"{product}_down"] = torch.randn(RANK, inputs) / math.sqrt(inputs)
        adapters[f"{product}_up"] = torch.zeros(outputs, RANK)
    return adapters


class ByDistance(torch.autograd.Function):
    """From scores by distance to scores by place: each row is read from one further left than the last."""

    @staticmethod
    def forward(context, scores):  # type: ignore[no-untyped-def]
        return _sheared(scores)

    @staticmethod
    def backward(context, gradient):  # type: ignore[no-untyped-def]
        wide = gradient.new_zeros(*gradient.shape[:-1], 2 * gradient.shape[-1])
        _sheared(wide).copy_(gradient)
        return wide


def _sheared(wide: Tensor) -> Tensor:
    tokens = wide.shape[-2]
    return wide.as_strided((*wide.shape[:-1], tokens), (*wide.stride()[:2], 2 * tokens - 1, 1), tokens - 1)


def run_layer(
    states: Tensor, mask: Tensor, keys_at: Tensor, queries_at: Tensor, layer: Tensors, adapters: Tensors
) -> Tensor:
    """`keys_at` and `queries_at` are (heads, width, 2 * tokens), by the other token's distance."""
    texts, tokens, width = states.shape
    rows = states.view(-1, width)
    query, key, value = (each.view(HEADS, texts, tokens, -1) for each in _project(rows, layer, adapters))

    def by_distance(vectors: Tensor, table: Tensor) -> Tensor:
        return ByDistance.apply((vectors.flatten(1, 2) @ table).view(HEADS, texts, tokens, -1))

    scores = (query @ key.mT).float() + by_distance(query, keys_at) + by_distance(key, queries_at).mT
    attention = torch.add(mask[:, None, :], scores, alpha=1 / math.sqrt(3 * width / HEADS)).softmax(dim=-1)
    attended = (attention.bfloat16() @ value).permute(1, 2, 0, 3).reshape(-1, width)
    return _transform(rows, attended, layer, adapters).view(texts, tokens, width)


@torch.compile(dynamic=True)
def _project(rows: Tensor, layer: Tensors, adapters: Tensors) -> list[Tensor]:
    projected = _dense(rows, "attend", layer, adapters).bfloat16().view(len(rows), 3, HEADS, -1)
    return [each.transpose(0, 1).contiguous() for each in projected.unbind(1)]


@torch.compile(dynamic=True)
def _transform(rows: Tensor, attended: Tensor, layer: Tensors, adapters: Tensors) -> Tensor:
    rows = _norm(rows + _dense(attended.float(), "mix", layer, adapters), NORMS[0], layer)
    expanded = _dense(rows, "expand", layer, adapters)
    # GELU, to within a thousandth, at a third of the cost.
    activated = expanded * (expanded * (1.5957691 + 0.0713548 * expanded**2)).sigmoid()
    return _norm(rows + _dense(activated, "contract", layer, adapters), NORMS[1], layer)


def _dense(rows: Tensor, name: str, layer: Tensors, adapters: Tensors) -> Tensor:
    parts = (layer[f"{name}.{part}"] for part in ("weight", "scale", "back", "back_scale"))
    result = FrozenProduct.apply(rows, *parts) + layer[f"{name}.bias"]
    if not adapters:
        return result
    return (
        result + rows.bfloat16() @ adapters[f"{name}_down"].bfloat16().T @ adapters[f"{name}_up"].bfloat16().T
    )


def _norm(rows: Tensor, name: str, layer: Tensors) -> Tensor:
    return functional.layer_norm(
        rows, rows.shape[1:], layer[f"{name}.weight"], layer[f"{name}.bias"], NORM_EPSILON
    )
