"""Ranks engines by their bad tails, on the segments that all of them were given."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from qetriage.reliability.counts import CONFIDENCE


class Mean(NamedTuple):
    expected: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Standing:
    engine: int
    bad_share: Mean
    behind_best: Mean  # its bad share minus the best engine's, segment by segment
    score: Mean
    worst_tenth_score: float

    @property
    def clearly_behind(self) -> bool:
        return self.behind_best.low > 0


def rank(risks: np.ndarray, scores: np.ndarray) -> list[Standing]:
    """Best first. Both arrays are [segment, engine] and have no gaps.

    The intervals cover the luck of which segments the job holds. They know nothing of the model's bias.
    """
    segments, engines = risks.shape
    order = np.lexsort((-scores.mean(axis=0), risks.mean(axis=0)))
    # The best engine is known only afterwards, so every pair that could have been compared shares the 10%.
    paired_confidence = 1 - (1 - CONFIDENCE) / (engines * (engines - 1) / 2)
    return [
        Standing(
            engine=int(engine),
            bad_share=_mean(risks[:, engine], 0, 1),
            behind_best=_mean(risks[:, engine] - risks[:, order[0]], -1, 1, paired_confidence),
            score=_mean(scores[:, engine], 0, 100),
            worst_tenth_score=float(np.sort(scores[:, engine])[: -(-segments // 10)].mean()),
        )
        for engine in order
    ]


def _mean(values: np.ndarray, least: float, most: float, confidence: float = CONFIDENCE) -> Mean:
    from scipy.special import stdtrit

    mean = float(values.mean())
    if len(values) < 2:
        return Mean(mean, least, most)
    half = float(stdtrit(len(values) - 1, (1 + confidence) / 2) * values.std(ddof=1) / np.sqrt(len(values)))
    return Mean(mean, max(least, mean - half), min(most, mean + half))
