"""Fits a job model by maximum likelihood, with each job's shift integrated out.

The likelihood is that of the counts which the summary states. That of single segments would follow
the ranking within a job, which is far better than the ranking between jobs.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import logsumexp

from qetriage.reliability.counts import JobModel, skewed
from qetriage.reliability.odds import logistic

_SHIFTS = np.linspace(-3.5, 3.5, 29)
_LOG_WEIGHTS = -(_SHIFTS**2) / 2 - logsumexp(-(_SHIFTS**2) / 2)
_INTERCEPTS, _SLOPES, _SPREADS = (-4.0, 4.0), (0.3, 2.0), (0.2, 3.0)
_LEVELS = 5
# A larger job's likelihood would be too sharp for the grid of shifts.
_LARGEST_COUNT = 250


@dataclass(frozen=True, eq=False)
class Outcomes:
    """The counted parts of one job, such as its flags and the rest."""

    groups: frozenset[str]  # its pair and its domain
    widening: float
    weight: int
    evidence: np.ndarray  # for each part, the means of equal slices of its sorted evidence
    sizes: np.ndarray
    failures: np.ndarray

    @classmethod
    def of(
        cls,
        groups: Sequence[str],
        widening: float,
        evidence: np.ndarray,
        failed: np.ndarray,
        parts: Sequence[np.ndarray],
    ) -> "Outcomes":
        slices = [np.sort(evidence[part]) if part.any() else np.zeros(1) for part in parts]
        levels = np.array([np.repeat(each, _LEVELS).reshape(_LEVELS, -1).mean(axis=1) for each in slices])
        scale = min(1, _LARGEST_COUNT / len(failed))
        sizes, failures = scale * np.array([(part.sum(), failed[part].sum()) for part in parts]).T
        return cls(frozenset(groups), widening, len(failed), levels, sizes, failures)


class _Likelihood:
    """Its arrays run over jobs, parts, slices and shifts."""

    def __init__(self, jobs: Sequence[Outcomes], leniency: float) -> None:
        self.evidence = np.array([job.evidence for job in jobs])
        self._sizes = np.array([job.sizes for job in jobs])[:, :, None, None]
        self._failures = np.array([job.failures for job in jobs])[:, :, None, None]
        self._shifts = np.array([job.widening for job in jobs])[:, None, None, None] * skewed(
            _SHIFTS, leniency
        )
        weights = np.array([job.weight for job in jobs])
        self._weights = (weights / weights.mean())[:, None, None, None]

    def loss(self, centres: np.ndarray, spread: float) -> tuple[float, np.ndarray, float]:
        """Minus the log-likelihood, and its derivatives by each centre and by the spread."""
        chances = logistic(centres[..., None] + spread * self._shifts)
        rates = chances.mean(axis=2, keepdims=True).clip(1e-9, 1 - 1e-9)
        logs = self._failures * np.log(rates) + (self._sizes - self._failures) * np.log1p(-rates)
        joint = logs.sum(axis=1, keepdims=True) + _LOG_WEIGHTS
        totals = np.logaddexp.reduce(joint, axis=3, keepdims=True)
        by_rate = (self._sizes * rates - self._failures) / (rates * (1 - rates))
        by_odds = self._weights * np.exp(joint - totals) * by_rate * chances * (1 - chances) / _LEVELS
        return -(self._weights * totals).sum(), by_odds.sum(axis=3), (by_odds * self._shifts).sum()


def fit(jobs: Sequence[Outcomes], leniency: float) -> JobModel:
    """The spread is the one that best explains jobs whose pair, or whose domain, the line has not seen."""
    whole = _line(_Likelihood(jobs, leniency), np.array([0, 1, 0.7]))
    unseen: list[Outcomes] = []
    centres = []
    for group in sorted(frozenset.union(*(job.groups for job in jobs))):
        others = _Likelihood([job for job in jobs if group not in job.groups], leniency)
        intercept, slope, _ = _line(others, whole)
        members = [job for job in jobs if group in job.groups]
        unseen += members
        centres += [intercept + slope * job.evidence for job in members]
    likelihood = _Likelihood(unseen, leniency)
    spread = minimize_scalar(lambda spread: likelihood.loss(np.array(centres), spread)[0], bounds=_SPREADS).x
    intercept, slope, _ = np.round(whole, 3)
    return JobModel(intercept=intercept, slope=slope, spread=round(spread, 3), leniency=leniency)


def _line(likelihood: _Likelihood, start: np.ndarray) -> np.ndarray:
    """The intercept, the slope and the spread about them."""

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        intercept, slope, spread = values
        total, by_centre, by_spread = likelihood.loss(intercept + slope * likelihood.evidence, spread)
        return total, np.array([by_centre.sum(), (by_centre * likelihood.evidence).sum(), by_spread])

    return minimize(loss, start, jac=True, bounds=[_INTERCEPTS, _SLOPES, _SPREADS]).x
