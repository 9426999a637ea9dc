"""Fits a job model by maximum likelihood, with each job's shift integrated out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import logsumexp

from qetriage.reliability.counts import JobModel, sigmoid

_SHIFTS = np.linspace(-4, 4, 41)
_LOG_WEIGHTS = -(_SHIFTS**2) / 2 - logsumexp(-(_SHIFTS**2) / 2)
_SPREADS = (0.2, 3.0)
_BIN = 0.5


@dataclass(frozen=True, eq=False)
class Outcomes:
    """One job's segments, in bins of like evidence."""

    groups: frozenset[str]  # its pair and its domain
    widening: float
    terms: np.ndarray  # a row for each bin, a column for each coefficient
    sizes: np.ndarray
    failures: np.ndarray

    @classmethod
    def of(
        cls, groups: Sequence[str], widening: float, evidence: np.ndarray, failed: np.ndarray
    ) -> "Outcomes":
        _, bins, sizes = np.unique(np.round(evidence / _BIN), return_inverse=True, return_counts=True)
        terms = np.column_stack([np.ones(len(sizes)), np.bincount(bins, evidence) / sizes])
        return cls(frozenset(groups), widening, terms, sizes, np.bincount(bins, failed))


class _Likelihood:
    def __init__(self, jobs: Sequence[Outcomes]) -> None:
        lengths = [len(job.sizes) for job in jobs]
        self.terms = np.concatenate([job.terms for job in jobs])
        self._sizes = np.concatenate([job.sizes for job in jobs])[:, None]
        self._failures = np.concatenate([job.failures for job in jobs])[:, None]
        self._starts = np.cumsum([0, *lengths[:-1]])
        self._job = np.repeat(np.arange(len(jobs)), lengths)
        self._shifts = np.array([job.widening for job in jobs])[self._job, None] * _SHIFTS

    def loss(self, centres: np.ndarray, spread: float) -> tuple[float, np.ndarray, float]:
        """Minus the log-likelihood, and its derivatives by each centre and by the spread."""
        log_odds = centres[:, None] + spread * self._shifts
        logs = self._failures * log_odds - self._sizes * np.logaddexp(0, log_odds)
        joint = np.add.reduceat(logs, self._starts) + _LOG_WEIGHTS
        totals = logsumexp(joint, axis=1, keepdims=True)
        excess = np.exp(joint - totals)[self._job] * (self._sizes * sigmoid(log_odds) - self._failures)
        return -totals.sum(), excess.sum(axis=1), (excess * self._shifts).sum()


def fit(jobs: Sequence[Outcomes]) -> JobModel:
    """The spread is the one that best explains jobs whose pair, or whose domain, the line has not seen."""
    whole = _line(jobs, np.array([0, 1, 0.7]))
    unseen: list[Outcomes] = []
    centres = []
    for group in sorted(frozenset.union(*(job.groups for job in jobs))):
        line = _line([job for job in jobs if group not in job.groups], whole)
        members = [job for job in jobs if group in job.groups]
        unseen += members
        centres += [job.terms @ line[:-1] for job in members]
    likelihood, all_centres = _Likelihood(unseen), np.concatenate(centres)
    spread = minimize_scalar(lambda spread: likelihood.loss(all_centres, spread)[0], bounds=_SPREADS).x
    intercept, slope = np.round(whole[:-1], 3)
    return JobModel(intercept=intercept, slope=slope, spread=round(spread, 3))


def _line(jobs: Sequence[Outcomes], start: np.ndarray) -> np.ndarray:
    """The coefficients, and last the spread about them."""
    likelihood = _Likelihood(jobs)

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        total, by_centre, by_spread = likelihood.loss(likelihood.terms @ values[:-1], values[-1])
        return total, np.append(by_centre @ likelihood.terms, by_spread)

    bounds = [(None, None), (0.05, None), _SPREADS]
    return minimize(loss, start, jac=True, bounds=bounds, options={"ftol": 1e-6}).x
