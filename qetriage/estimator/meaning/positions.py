"""DeBERTa's relative positions. They depend on no text, so each layer's projections are made once."""

from collections.abc import Mapping

import numpy as np

MOST_TOKENS = 512
BUCKETS = 256
NORM_EPSILON = 1e-7


def position_tables(weights: Mapping[str, np.ndarray], layer: str, heads: int) -> list[np.ndarray]:
    """What a query and what a key are multiplied with, as (heads, width, 2 * MOST_TOKENS).

    Column MOST_TOKENS - 1 + n is for a token that stands n places further on.
    """
    table = weights["deberta.encoder.rel_embeddings.weight"]
    table = (table - table.mean(axis=1, keepdims=True)) / np.sqrt(
        table.var(axis=1, keepdims=True) + NORM_EPSILON
    )
    table = table * weights["deberta.encoder.LayerNorm.weight"] + weights["deberta.encoder.LayerNorm.bias"]
    further = _bucket(np.arange(1 - MOST_TOKENS, MOST_TOKENS + 1))
    tables = []
    for role, buckets in (("key", -further), ("query", further)):
        name = f"{layer}.attention.self.{role}_proj"
        projected = table @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]
        rows = projected[np.clip(BUCKETS + buckets, 0, 2 * BUCKETS - 1)]
        tables.append(np.ascontiguousarray(rows.reshape(len(rows), heads, -1).transpose(1, 2, 0)))
    return tables


def _bucket(distances: np.ndarray) -> np.ndarray:
    """Near distances are exact, and far ones share a bucket on a logarithmic scale."""
    exact = BUCKETS // 2
    far = np.maximum(np.abs(distances), exact)
    shared = np.ceil(np.log(far / exact) / np.log((MOST_TOKENS - 1) / exact) * (exact - 1)) + exact
    return np.where(np.abs(distances) <= exact, distances, np.sign(distances) * shared).astype(int)
