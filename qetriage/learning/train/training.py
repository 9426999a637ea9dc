"""`train`: a model for the user's own label, with figures from cross-validation."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from qetriage.errors import InputError
from qetriage.estimator.estimating import ModelEstimator
from qetriage.estimator.label_head import RISK_COLUMN, SCORE_COLUMN, LabelHead, RiskCalibration
from qetriage.learning.evaluate.evaluation import assess, estimator_for
from qetriage.learning.evaluate.figures import Figures
from qetriage.learning.evaluate.predictors import Predictions
from qetriage.learning.evaluate.text import number
from qetriage.learning.labels import Label, LabelRequest
from qetriage.learning.rows import Rows, read_rows
from qetriage.learning.train import regression
from qetriage.learning.train.calibration import FEWEST_OF_EACH, fit_calibration
from qetriage.learning.train.model_folder import check_destination, write_model
from qetriage.reliability import measures, profile
from qetriage.reliability.odds import logistic
from qetriage.settings import Settings
from qetriage.system.terminal import Progress
from qetriage.system.writing import mode_of

FEWEST_SOURCES = 10


@dataclass(frozen=True)
class TrainingRequest:
    tables: Sequence[Path]
    label: LabelRequest
    out: Path
    split: str | None = None


@dataclass(frozen=True)
class Training:
    head: LabelHead
    figures: Figures  # those of `evaluate`, cross-validated, and the conclusions drawn from them


def training_rows(request: TrainingRequest) -> Rows:
    check_destination(request.out)
    return read_rows(request.tables, request.label.name, request.split).with_text()


def check_learnable(rows: Rows, name: str) -> None:
    left_out = "".join(f" {note}" for note in rows.notes)
    if (sources := len({" ".join(source.casefold().split()) for source in rows.sources})) < FEWEST_SOURCES:
        raise InputError(
            f"{rows.origin}: has {sources} different sources to learn from, and training needs "
            f"{FEWEST_SOURCES}, or better some hundreds. Add rows or tables.{left_out}"
        )
    if np.ptp(rows.labels) == 0:
        raise InputError(
            f"{rows.origin}: every {name} is {rows.labels[0]:g}, so there is nothing to learn. "
            f"Add rows with other labels.{left_out}"
        )


def train(request: TrainingRequest, settings: Settings, progress: Progress) -> Figures:
    rows = training_rows(request)
    check_learnable(rows, request.label.name)
    estimator = estimator_for(settings)
    rows = rows.covered_by(estimator)
    check_learnable(rows, request.label.name)
    features = estimator.features(rows.as_read_by(estimator).translations, progress(len(rows)))
    training = fit(rows, features, request.label.describe(rows.labels), estimator.name)
    mode = mode_of(*request.tables)
    write_model(request.out, lambda folder: _fill(folder, estimator, training.head), training.figures, mode)
    return training.figures


def _fill(folder: Path, estimator: ModelEstimator, head: LabelHead) -> None:
    estimator.copy_to(folder)
    head.save(folder)
    measured = estimator.folder / profile.FILE_NAME
    if measured.exists() and not head.calibration:  # it describes the shipped risk, and no other
        shutil.copyfile(measured, folder / profile.FILE_NAME)


def fit(rows: Rows, features: np.ndarray, label: Label, base: str) -> Training:
    labels, scores = rows.labels, features[:, SCORE_COLUMN].astype(float)
    label = label.checked_against(labels, scores)
    folds = regression.folds_by_source(rows.sources)
    scale = regression.scale_for(labels)
    values = scale.from_label(labels)
    fitted = regression.fit_regression(features, values, folds)
    line = regression.held_out_line(scores, values, folds)
    better = regression.clearly_lower((fitted.held_out - values) ** 2, (line - values) ** 2, rows.sources)
    shipped = {
        "mae": measures.mae(labels, scale.to_label(line)),
        "pearson": measures.pearson(label.sign * labels, scores),
    }
    scale = regression.stretched(scale, fitted.held_out, labels)
    calibration, risk, on_risk = _calibrate(rows, label, features[:, RISK_COLUMN], fitted.held_out, folds)
    held_out = Predictions(
        f"{base} (trained, cross-validated)", scale.to_label(fitted.held_out), True, risk=risk
    )
    figures = assess(rows, label, held_out).figures
    figures |= {
        "stretch": scale.stretch,
        "shipped": shipped,
        "better_than_shipped": better,
        "own_risk": calibration is not None,
        "conclusions": [_on_gain(better, figures, shipped, label), on_risk],
    }
    head = LabelHead(
        label.name, label.lower_is_better, fitted.regression, scale, calibration, label.bad_limit
    )
    return Training(head, figures)


def _on_gain(better: bool, figures: Figures, shipped: Figures, label: Label) -> str:
    evidence = (
        f"Pearson {number(figures['pearson'])} against {number(shipped['pearson'])}, "
        f"MAE {number(figures['mae'])} against {number(shipped['mae'])} for its score put on this scale"
    )
    if better:
        return f"This model predicts {label.name} better than the shipped model: {evidence}."
    return (
        f"This model is no better than the shipped model at predicting {label.name}, beyond chance: "
        f"{evidence}. More rows may help."
    )


def _calibrate(
    rows: Rows, label: Label, logits: np.ndarray, values: np.ndarray, folds: np.ndarray
) -> tuple[RiskCalibration | None, np.ndarray, str]:
    """The client's own calibration if it earns its place, the held-out risks, and the reason."""
    logits = logits.astype(float)
    shipped, stays = logistic(logits), "Risk and flags stay those of the shipped model"
    bad = label.bad(rows.labels)
    if bad is None:
        return None, shipped, f"{stays}. To fit your own, say with --bad which {label.name} counts as bad."
    if min(bad.sum(), (~bad).sum()) < FEWEST_OF_EACH:
        count = f"{bad.sum():,} of {len(bad):,} rows have {label.bad_in_words()}"
        return (
            None,
            shipped,
            f"{stays}: {count}, and your own needs {FEWEST_OF_EACH} bad rows and as many others.",
        )
    fitted = fit_calibration(logits, values, bad, folds)
    losses = (fitted.held_out - bad) ** 2
    # A risk that has only learnt the share of bad rows would flag all segments or none.
    rivals = ((shipped - bad) ** 2, (bad.mean() - bad) ** 2)
    if not all(regression.clearly_lower(losses, rival, rows.sources) for rival in rivals):
        return None, shipped, f"{stays}: one fitted to {label.bad_in_words()} was not clearly of more use."
    evidence = f"Brier score {number(losses.mean())} against {number(rivals[0].mean())}"
    meaning = f"Risk, and so the flags, now stand for the chance of {label.bad_in_words()}: {evidence}."
    return fitted.calibration, fitted.held_out, meaning
