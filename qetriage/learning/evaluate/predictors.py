"""Where the numbers that `evaluate` measures come from: a column, a model or the 2014 baseline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from qetriage.errors import InputError
from qetriage.estimator.estimating import ModelEstimator
from qetriage.learning.baseline.choices import BASELINE
from qetriage.learning.baseline.model import Baseline
from qetriage.learning.labels import EDIT_RATES, RATINGS, TIMES, Label, named
from qetriage.learning.rows import Rows
from qetriage.segment import Translation
from qetriage.system.terminal import Progress
from qetriage.tables.table import column_key


@dataclass(frozen=True)
class Predictions:
    by: str
    values: np.ndarray
    on_label_scale: bool
    lower_is_better: bool = False  # of the values, when they are on a scale of their own
    is_score: bool = False  # a model's 0-100 estimate
    risk: np.ndarray | None = None
    post_edits: np.ndarray | None = None  # NaN where the row has no correction


@dataclass(frozen=True)
class Columns:
    predictions: str
    risk: str | None = None
    post_edit_predictions: str | None = None

    @property
    def names(self) -> list[str]:
        return [name for name in (self.predictions, self.risk, self.post_edit_predictions) if name]

    def complete(self, rows: Rows) -> Rows:
        for name in filter(None, (self.predictions, self.risk)):
            rows = rows.keeping(~np.isnan(rows.column(name)), f"with no {name}")
        return rows


def from_columns(rows: Rows, columns: Columns, label: Label) -> Predictions:
    values = rows.column(columns.predictions)
    risk = rows.column(columns.risk) if columns.risk else None
    if risk is not None and (risk.min() < 0 or risk.max() > 1):
        raise InputError(f"{rows.origin}: column {columns.risk!r} is not a chance from 0 to 1. Rescale it")
    post_edits = rows.column(columns.post_edit_predictions) if columns.post_edit_predictions else None
    if post_edits is not None:
        post_edits[[bool(row.post_edit) and not row.was_corrected for row in rows.items]] = np.nan
    is_score = column_key(columns.predictions) == "score" and values.min() >= 0 and 20 < values.max() <= 100
    direction = False if is_score else _direction(columns.predictions)
    opposed = direction is not None and direction != label.lower_is_better
    same_scale = not opposed and _could_be_labels(values, rows.labels)
    lower_is_better = label.lower_is_better and same_scale if direction is None else direction
    return Predictions(
        f"column {columns.predictions}", values, same_scale, lower_is_better, is_score, risk, post_edits
    )


def _direction(name: str) -> bool | None:
    """True when a column of predictions is named for something of which less is better."""
    lower, higher = named(name, EDIT_RATES | TIMES | {"risk"}), named(name, RATINGS)
    return None if lower == higher else lower


def _could_be_labels(values: np.ndarray, labels: np.ndarray) -> bool:
    """False for scores of 0-100 against efforts of 1-5, and for chances against ratings of 0-100."""
    width = np.ptp(labels)
    too_large = width > 0 and not labels.min() - width <= np.median(values) <= labels.max() + width
    too_small = np.abs(values).max() * 10 < np.median(np.abs(labels))
    return not (too_large or too_small)


def _with_post_edits(rows: Rows) -> tuple[list[Translation], Callable[[Sequence[float]], np.ndarray]]:
    """The rows and then their corrections, and how to put the corrections' numbers in row order."""
    corrected = [place for place, row in enumerate(rows.items) if row.was_corrected]

    def of_post_edits(numbers: Sequence[float]) -> np.ndarray:
        spread = np.full(len(rows), np.nan)
        spread[corrected] = numbers[len(rows) :]
        return spread

    corrections = [Translation(rows.items[place].source, rows.items[place].post_edit) for place in corrected]
    return rows.translations + corrections, of_post_edits


def from_estimator(rows: Rows, estimator: ModelEstimator, label: Label, progress: Progress) -> Predictions:
    translations, of_post_edits = _with_post_edits(rows.as_read_by(estimator))
    estimates = estimator.estimate(translations, progress(len(translations)))
    values = [each.score if each.predicted is None else each.predicted for each in estimates]
    predictions = Predictions(
        estimator.name,
        np.array(values[: len(rows)]),
        label.is_rating,
        is_score=True,
        risk=np.array([each.risk for each in estimates[: len(rows)]]),
        post_edits=of_post_edits(values),
    )
    head = estimator.label_head
    return _trained(predictions, head.label, head.lower_is_better, rows, label) if head else predictions


def from_baseline(rows: Rows, baseline: Baseline, label: Label) -> Predictions:
    translations, of_post_edits = _with_post_edits(rows)
    values = baseline.learner.predict(baseline.resources.features(translations)).tolist()
    predictions = Predictions(BASELINE, np.array(values[: len(rows)]), True, post_edits=of_post_edits(values))
    return _trained(predictions, baseline.label, baseline.lower_is_better, rows, label)


def _trained(
    predictions: Predictions, name: str, lower_is_better: bool, rows: Rows, label: Label
) -> Predictions:
    same_label = column_key(name) == column_key(label.name)
    return replace(
        predictions,
        by=f"{predictions.by} (trained on {name})",
        on_label_scale=same_label and _could_be_labels(predictions.values, rows.labels),
        lower_is_better=lower_is_better,
        is_score=False,
    )
