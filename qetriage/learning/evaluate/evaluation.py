"""`evaluate`: measure a model, or a column of predictions, against a table's labels."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from qetriage.errors import UsageError
from qetriage.estimator import load_estimator
from qetriage.estimator.estimating import ModelEstimator
from qetriage.learning.baseline.choices import BASELINE
from qetriage.learning.baseline.model import load_baseline
from qetriage.learning.evaluate import predictors
from qetriage.learning.evaluate.figures import (
    RESAMPLES,
    Figures,
    Sample,
    Yardstick,
    measure,
    numbered_sources,
    onto_scale,
)
from qetriage.learning.evaluate.predictors import Columns, Predictions
from qetriage.learning.evaluate.second_opinion import measure_second_opinion
from qetriage.learning.labels import Label, LabelRequest
from qetriage.learning.rows import TEXT_COLUMNS, Rows, read_rows
from qetriage.pipeline.factory import check_services
from qetriage.settings import Settings
from qetriage.system.terminal import Progress

SCHEMA = 1


@dataclass(frozen=True)
class EvaluationRequest:
    table: Path
    label: LabelRequest
    split: str | None = None
    columns: Columns | None = None
    limits_from: Path | None = None
    limits_split: str | None = None
    rescale: bool | None = None
    resamples: int = RESAMPLES


@dataclass(frozen=True)
class Evaluation:
    figures: Figures
    sample: Sample
    predictions: Predictions


def estimator_for(settings: Settings) -> ModelEstimator:
    return load_estimator(
        settings.model, encoder=settings.encoder, workers=settings.workers, cache=settings.cache
    )


def evaluate(request: EvaluationRequest, settings: Settings, progress: Progress) -> Evaluation:
    check_services(settings.without_engine())
    columns, name = request.columns, request.label.name
    required, numbers = ((), columns.names) if columns else (TEXT_COLUMNS, [])
    rows = read_rows([request.table], name, request.split, required, numbers)
    limits = None
    if request.limits_from or request.limits_split:
        limits = read_rows([request.limits_from or request.table], name, request.limits_split, ())
    label = request.label.describe(np.r_[rows.labels, limits.labels if limits else []])
    estimator = None
    if columns:
        rows = columns.complete(rows)
        predictions = predictors.from_columns(rows, columns, label)
    else:
        rows, label, predictions, estimator = _predict(rows.with_text(), label, settings, progress)
    if request.rescale is not None:
        predictions = replace(predictions, on_label_scale=not request.rescale)
    evaluation = assess(rows, label, predictions, limits, request.resamples)
    figures = evaluation.figures
    if settings.opinion and estimator:
        settled = replace(label, lower_is_better=figures["lower_is_better"])
        figures["judge"] = measure_second_opinion(rows, settled, settings, estimator)
    elif settings.opinion:
        figures["notes"].append("The judge was not asked: it is measured beside a model that flags segments.")
    return evaluation


def _predict(
    rows: Rows, label: Label, settings: Settings, progress: Progress
) -> tuple[Rows, Label, Predictions, ModelEstimator | None]:
    if settings.model == BASELINE and not Path(settings.model).is_dir():
        raise UsageError(
            f"{BASELINE} has to be fitted first: run train with --model {BASELINE} and --corpus, "
            "then name its folder here"
        )
    if fitted := load_baseline(Path(settings.model)):
        label = label.as_trained(fitted.label, fitted.lower_is_better)
        return rows, label, predictors.from_baseline(rows, fitted, label), None
    estimator = estimator_for(settings)
    rows = rows.covered_by(estimator)
    if head := estimator.label_head:
        label = label.as_trained(head.label, head.lower_is_better, head.bad_limit)
    return rows, label, predictors.from_estimator(rows, estimator, label, progress), estimator


def assess(
    rows: Rows, label: Label, predictions: Predictions, limits: Rows | None = None, resamples: int = RESAMPLES
) -> Evaluation:
    reference, gold, values = limits or rows, rows.labels, predictions.values
    notes = list(rows.notes)
    if predictions.on_label_scale:
        predictions = replace(predictions, lower_is_better=label.lower_is_better)
        sign, predicted = label.sign, values
        ratio: float | None = 1.0
    else:
        sign = -1 if predictions.lower_is_better else 1
        label = label.checked_against(gold, sign * values)
        predicted = onto_scale(sign * values, label, reference.labels)
        ratio = label.points if predictions.is_score else None
        notes.append(
            f"The predictions are not on the scale of {label.name}, so for MAE, RMSE and the tails each was "
            "given the label of the same rank. To measure them as they are, give --no-rescale."
        )
    sample = Sample(
        gold,
        predicted,
        sign * values,
        rows.pairs,
        numbered_sources(rows.sources),
        np.array([len(source) for source in rows.sources]),
        predictions.risk,
        None if predictions.post_edits is None else sign * predictions.post_edits,
    )
    yardstick = Yardstick(label, reference.labels, reference.pairs, ratio)
    about = {
        "schema": SCHEMA,
        "label": label.name,
        "lower_is_better": label.lower_is_better,
        "bad_limit": label.bad_limit,
        "predictor": predictions.by,
        "rescaled": not predictions.on_label_scale,
        "notes": notes + list(filter(None, [label.doubt()])),
    }
    return Evaluation(about | measure(sample, yardstick, resamples), sample, predictions)
