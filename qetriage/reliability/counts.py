"""How many of a job's segments are bad, given each one's risk.

Segments of one job err together: they share an engine, a subject and a reader. So the whole job's
log-odds are moved by one unknown amount, and a count is a mixture over that amount.
"""

from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, Field

from qetriage.reliability.odds import logistic

CONFIDENCE = 0.9
_SHIFTS = np.array([NormalDist().inv_cdf((step + 0.5) / 100) for step in range(100)])
_SUREST = 1e-4
_CHANCES_AT_ONCE = 500_000  # bounds the memory that a large job's intervals take


class Interval(BaseModel, frozen=True):
    expected: float
    low: int
    high: int


class JobModel(BaseModel, frozen=True, allow_inf_nan=False):
    """A segment's log-odds are `intercept + slope * evidence`, plus the job's shift."""

    intercept: float
    slope: float
    spread: float = Field(gt=0)  # standard deviation of the job's shift, on the harsh side
    leniency: float = Field(default=1, gt=0)  # how many times further the shift reaches on the other side

    def chances(self, evidence: ArrayLike, widening: float = 1.0) -> np.ndarray:
        """One row for each of many equally likely shifts, one column for each segment."""
        centre = self.intercept + self.slope * np.asarray(evidence, dtype=float)
        return logistic(centre + widening * self.spread * skewed(_SHIFTS, self.leniency)[:, None])


def skewed(shifts: np.ndarray, leniency: float) -> np.ndarray:
    return np.where(shifts < 0, leniency * shifts, shifts)


def logit(chances: ArrayLike) -> np.ndarray:
    clipped = np.clip(np.asarray(chances, dtype=float), _SUREST, 1 - _SUREST)
    return np.log(clipped / (1 - clipped))


def log_factorials(largest: int) -> np.ndarray:
    return np.concatenate([[0.0], np.cumsum(np.log(np.arange(1, largest + 1)))])


def count_distribution(chances: np.ndarray) -> np.ndarray:
    """The probability of each count from 0 to the number of segments.

    Under one shift the count is taken as the binomial with the same mean and variance, which keeps
    the time linear in the job's size.
    """
    parts = np.array_split(chances, min(len(chances), 1 + chances.size // _CHANCES_AT_ONCE))
    return np.sum([_binomials(part).sum(axis=0) for part in parts], axis=0) / len(chances)


def _binomials(chances: np.ndarray) -> np.ndarray:
    size = chances.shape[1]
    chances = np.clip(chances, 1e-9, 1 - 1e-9)
    means = chances.sum(axis=1, keepdims=True)
    trials = np.minimum(np.ceil(means**2 / (chances**2).sum(axis=1, keepdims=True)), size).astype(int)
    rates = means / trials
    counts = np.arange(size + 1)
    failures = np.maximum(trials - counts, 0)
    factorials = log_factorials(size)
    ways = factorials[trials] - factorials[counts] - factorials[failures]
    logs = ways + counts * np.log(rates) + failures * np.log1p(-rates)
    return np.exp(np.where(counts <= trials, logs, -np.inf))


def count_interval(chances: np.ndarray) -> Interval:
    if chances.shape[1] == 0:
        return Interval(expected=0, low=0, high=0)
    outside = (1 - CONFIDENCE) / 2
    low, high = np.searchsorted(np.cumsum(count_distribution(chances)), [outside, 1 - outside])
    expected = round(float(chances.sum(axis=1).mean()), 1)
    # With nearly all of the mass on one count, the mean can lie just outside the quantiles.
    return Interval(expected=expected, low=min(low, int(expected)), high=max(high, int(np.ceil(expected))))
