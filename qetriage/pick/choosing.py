"""Chooses among the candidates for each segment. Numbers only.

Arrays have a row for each segment and a column for each engine, with NaN where there is no candidate.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

GRAM_LENGTH = 3
STANDING_PRIOR = 20  # an engine starts with this many average segments, so a tiny job proves little
# In score and in agreement. A disaster loses its own segment anyway, and must not decide the others.
STANDING_CAPS = (5.0, 0.1)


class Signals(NamedTuple):
    """What speaks for a candidate, each measured against its rivals."""

    score: float
    agreement: float
    score_standing: float
    agreement_standing: float


# From benchmarks/pick.py. docs/pick.md says where they depart from its fit.
WEIGHTS = Signals(score=1.0, agreement=48.0, score_standing=2.3, agreement_standing=34.0)


def similarities(candidates: Sequence[Sequence[str | None]]) -> np.ndarray:
    """[segment, engine, engine]: the overlap of character trigrams, 0-1. NaN on the diagonal."""
    engines = len(candidates[0]) if candidates else 0
    overlaps = np.full((len(candidates), engines, engines), np.nan)
    for row, texts in zip(overlaps, candidates, strict=True):
        grams = [(engine, _grams(text)) for engine, text in enumerate(texts) if text is not None]
        for place, (engine, own) in enumerate(grams):
            for other, theirs in grams[:place]:
                row[engine, other] = row[other, engine] = 2 * len(own & theirs) / (len(own) + len(theirs))
    return overlaps


def signals(scores: np.ndarray, overlaps: np.ndarray) -> np.ndarray:
    """[segment, engine, signal], in the order of `Signals`."""
    # Two runs of one system agree whether or not they are right, so a vote counts by how often they differ.
    independence = 1.001 - np.nan_to_num(_mean(overlaps, axis=0))
    votes = np.where(np.isnan(overlaps), np.nan, independence)
    agreement = np.nan_to_num(_mean(overlaps * votes, axis=2) / _mean(votes, axis=2))
    leads = [_lead(np.where(np.isnan(scores), np.nan, values)) for values in (scores, agreement)]
    standings = [
        np.broadcast_to(_standing(np.clip(lead, -cap, cap)), scores.shape)
        for lead, cap in zip(leads, STANDING_CAPS, strict=True)
    ]
    return np.stack([*leads, *standings], axis=2)


def choose(merits: np.ndarray, faults: np.ndarray) -> np.ndarray:
    """The engine with the most merit among those with the lightest fault. The first wins a tie."""
    faults = np.where(np.isnan(merits), np.inf, faults)
    eligible = (faults == faults.min(axis=1, keepdims=True)) & ~np.isnan(merits)
    return np.where(eligible, merits, -np.inf).argmax(axis=1)


def _grams(text: str) -> set[str]:
    return {text[start : start + GRAM_LENGTH] for start in range(max(1, len(text) - GRAM_LENGTH + 1))}


def _lead(values: np.ndarray) -> np.ndarray:
    return values - _mean(values, axis=1)[:, None]


def _standing(leads: np.ndarray) -> np.ndarray:
    present = ~np.isnan(leads)
    contested = present & (present.sum(axis=1, keepdims=True) > 1)
    return np.nansum(leads, axis=0) / (contested.sum(axis=0) + STANDING_PRIOR)


def _mean(values: np.ndarray, axis: int) -> np.ndarray:
    """np.nanmean, without its warning where there is nothing to average."""
    counts = (~np.isnan(values)).sum(axis=axis)
    return np.nansum(values, axis=axis) / np.where(counts, counts, np.nan)
