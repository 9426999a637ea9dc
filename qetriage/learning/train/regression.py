"""Fit a label to the estimator's features, with every choice made by cross-validation."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from qetriage.estimator.label_head import RISK_COLUMN, SCORE_COLUMN, LabelScale, Regression
from qetriage.reliability import measures

FOLDS = 5
PENALTIES = (0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 1e6)  # per feature; the last leaves only the score and the risk
STRETCHES = np.arange(1, 2.01, 0.05).round(2)
STRETCH_COST = 0.05  # the rise in MAE that finding the tails may cost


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


def fit_regression(features: np.ndarray, values: np.ndarray, folds: np.ndarray) -> Fit:
    """Ridge regression that holds back all but the shipped model's own verdict, so few rows do no harm."""
    features = features.astype(float)
    mean, deviation, centre = features.mean(0), features.std(0), values.mean()
    unit = np.divide(1, deviation, out=np.zeros_like(deviation), where=deviation > 1e-6)
    design = np.column_stack([(features - mean) * unit, np.ones(len(values))])
    penalties = np.tile(np.array(PENALTIES)[:, None] * len(mean), design.shape[1])
    penalties[:, [SCORE_COLUMN, RISK_COLUMN, -1]] = 1, 1, 1e-3

    def weights(rows: np.ndarray) -> np.ndarray:
        """One column for each penalty."""
        gram, moments = design[rows].T @ design[rows], design[rows].T @ (values[rows] - centre)
        return np.column_stack([np.linalg.solve(gram + np.diag(penalty), moments) for penalty in penalties])

    held_out = np.empty((len(values), len(PENALTIES)))
    for rows in held_out_rows(folds):
        held_out[rows] = design[rows] @ weights(~rows) + centre
    best = np.argmin(np.mean((held_out - values[:, None]) ** 2, axis=0))
    chosen = weights(np.ones(len(values), bool))[:, best]
    slopes = chosen[:-1] * unit
    return Fit(Regression(slopes, chosen[-1:] + centre - mean @ slopes), held_out[:, best])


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
