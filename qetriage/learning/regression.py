"""Fit a label to the estimator's features, with every choice made by cross-validation."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import cholesky, solve, solve_triangular

from qetriage.estimator.label_head import RISK_COLUMN, SCORE_COLUMN, LabelScale, Regression, gaussian_kernel
from qetriage.reliability import measures

FOLDS = 5
MOST_LANDMARKS = 2000
WIDTHS = (0.1, 0.4)
PENALTIES = (0.3, 1.0, 3.0, 10.0, 1e6)  # the last leaves only the straight line through the model's outputs
STRETCHES = np.arange(1, 2.01, 0.05).round(2)
STRETCH_COST = 0.04  # the rise in MAE that finding the tails may cost
_OUTPUTS = [SCORE_COLUMN, RISK_COLUMN]
_ROWS_AT_ONCE = 4096


def folds_by_source(sources: Sequence[str]) -> np.ndarray:
    """Rows with one source share a fold. The order of the rows does not matter."""
    digests = [hashlib.sha256(" ".join(source.casefold().split()).encode()).hexdigest() for source in sources]
    return np.unique(digests, return_inverse=True)[1] % FOLDS


def held_out_rows(folds: np.ndarray) -> Iterator[np.ndarray]:
    return (folds == fold for fold in np.unique(folds))


def scale_for(labels: np.ndarray) -> LabelScale:
    low, middle, high = np.quantile(labels, (0, 0.5, 1)).tolist()
    skewed = np.mean((labels - labels.mean()) ** 3) > labels.std() ** 3
    scale = LabelScale(low, high, middle / 4 if skewed and low >= 0 and middle > 0 else None)
    return replace(scale, centre=float(scale.from_label(labels).mean()))


def held_out_line(inputs: np.ndarray, values: np.ndarray, folds: np.ndarray) -> np.ndarray:
    design = np.column_stack([np.ones(len(values)), inputs])
    predicted = np.empty(len(values))
    for rows in held_out_rows(folds):
        predicted[rows] = design[rows] @ np.linalg.lstsq(design[~rows], values[~rows])[0]
    return predicted


@dataclass(frozen=True)
class Fit:
    regression: Regression
    held_out: np.ndarray  # each row's value from the folds that lack it


class _Basis:
    """Columns in which kernel ridge regression is plain ridge regression (the Nyström method)."""

    def __init__(self, features: np.ndarray, width: float) -> None:
        self.mean = features.mean(0)
        deviation = features.std(0)
        self.unit = np.divide(1, deviation, out=np.zeros_like(deviation), where=deviation > 1e-6)
        self.scale = self.unit * np.sqrt(width / features.shape[1])
        chosen = np.unique(np.linspace(0, len(features) - 1, MOST_LANDMARKS).astype(int))
        self.landmarks = ((features[chosen] - self.mean) * self.scale).astype(np.float32)
        self._points = self.landmarks.astype(float)
        between = gaussian_kernel(self._points, self._points)
        self._root = cholesky(between + 1e-6 * np.eye(len(chosen)), lower=True)
        self._free = 1 + len(_OUTPUTS)

    def columns(self, features: np.ndarray) -> np.ndarray:
        centred = features - self.mean
        bumps = solve_triangular(
            self._root, gaussian_kernel(centred * self.scale, self._points).T, lower=True
        )
        return np.column_stack([np.ones(len(features)), (centred * self.unit)[:, _OUTPUTS], bumps.T])

    def solve(self, gram: np.ndarray, moments: np.ndarray, penalty: float) -> np.ndarray:
        penalties = np.r_[1e-3, np.full(len(_OUTPUTS), 1.0), np.full(len(self.landmarks), penalty)]
        return solve(gram + np.diag(penalties), moments, assume_a="pos", check_finite=False)

    def regression(self, weights: np.ndarray, centre: float) -> Regression:
        slopes = np.zeros(len(self.mean))
        slopes[_OUTPUTS] = weights[1 : self._free] * self.unit[_OUTPUTS]
        heights = solve_triangular(self._root.T, weights[self._free :])
        return Regression(self.mean, self.scale, self.landmarks, heights, slopes, weights[:1] + centre)


def _chunks(rows: np.ndarray) -> list[np.ndarray]:
    places = np.flatnonzero(rows)
    return np.array_split(places, len(places) // _ROWS_AT_ONCE + 1)


def _fits(basis: _Basis, features: np.ndarray, values: np.ndarray, folds: np.ndarray) -> Iterator[Fit]:
    """One fit for each penalty."""
    centre = float(values.mean())
    parts = []
    for rows in held_out_rows(folds):
        gram = moments = np.zeros(1)
        for chunk in _chunks(rows):
            columns = basis.columns(features[chunk])
            gram, moments = gram + columns.T @ columns, moments + columns.T @ (values[chunk] - centre)
        parts.append((rows, gram, moments))
    all_gram, all_moments = sum(part[1] for part in parts), sum(part[2] for part in parts)
    held_out = np.empty((len(values), len(PENALTIES)))
    for rows, gram, moments in parts:
        weights = np.column_stack([basis.solve(all_gram - gram, all_moments - moments, p) for p in PENALTIES])
        for chunk in _chunks(rows):
            held_out[chunk] = basis.columns(features[chunk]) @ weights + centre
    for penalty, predicted in zip(PENALTIES, held_out.T, strict=True):
        yield Fit(basis.regression(basis.solve(all_gram, all_moments, penalty), centre), predicted)


def fit_regression(features: np.ndarray, values: np.ndarray, folds: np.ndarray) -> Fit:
    features = features.astype(float)
    fits = (fit for width in WIDTHS for fit in _fits(_Basis(features, width), features, values, folds))
    return min(fits, key=lambda fit: np.mean((fit.held_out - values) ** 2))


def stretched(scale: LabelScale, held_out: np.ndarray, labels: np.ndarray) -> LabelScale:
    """The stretch that finds the six tails best, among those that cost little in MAE."""
    candidates = [replace(scale, stretch=float(stretch)) for stretch in STRETCHES]
    errors = np.array([measures.mae(labels, each.to_label(held_out)) for each in candidates])
    affordable = [candidates[place] for place in np.flatnonzero(errors <= errors.min() * (1 + STRETCH_COST))]
    return max(
        affordable,
        key=lambda each: sum(tail.f1 or 0 for tail in measures.tails(labels, each.to_label(held_out))),
    )


def clearly_lower(losses: np.ndarray, rival: np.ndarray, sources: Sequence[str]) -> bool:
    """Whether the mean loss is under its rival's by two standard errors, counting each source once."""
    savings = np.bincount(np.unique(sources, return_inverse=True)[1], weights=rival - losses)
    return bool(savings.mean() > max(2 * savings.std(ddof=1) / np.sqrt(len(savings)), 0.01 * rival.mean()))
