"""`train --model quest17`: fit the 2014 system to a table."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from qetriage.errors import InputError
from qetriage.learning.baseline.choices import BASELINE, Learner, Remedy
from qetriage.learning.baseline.model import Baseline, Examples, fit_learner, perfect_label
from qetriage.learning.baseline.quest import Resources
from qetriage.learning.evaluate.evaluation import assess
from qetriage.learning.evaluate.figures import Figures
from qetriage.learning.evaluate.predictors import Predictions
from qetriage.learning.labels import Label
from qetriage.learning.rows import Rows
from qetriage.learning.train.model_folder import write_model
from qetriage.learning.train.regression import folds_by_source, held_out_rows
from qetriage.learning.train.training import TrainingRequest, check_learnable, training_rows
from qetriage.segment import Translation
from qetriage.system.writing import mode_of
from qetriage.tables import read_table
from qetriage.text.languages import primary

MOST_CORPUS_ROWS = 50_000
MOST_SVR_ROWS = 20_000


def fit_resources(corpus: Sequence[Translation], labelled_sources: Sequence[str]) -> Resources | None:
    """Labelled sources are kept out: they would look more familiar than any later text."""
    labelled = set(labelled_sources)
    usable = [
        row for row in corpus if row.source not in labelled and row.source.strip() and row.target.strip()
    ]
    return Resources.fit(usable[:: math.ceil(len(usable) / MOST_CORPUS_ROWS)]) if usable else None


def examples_of(rows: Rows, label: Label, resources: Resources) -> Examples:
    examples = Examples(resources.features(rows.translations), rows.labels)
    if not all(row.post_edit for row in rows.items):
        return examples
    post_edits = resources.features([Translation(row.source, row.post_edit) for row in rows.items])
    unedited = np.array([row.post_edit == row.target for row in rows.items])
    return replace(examples, post_edits=post_edits, perfect=perfect_label(label, rows.labels, unedited))


def train_baseline(
    request: TrainingRequest, corpus: Path, learner: Learner, remedy: Remedy | None
) -> Figures:
    rows = training_rows(request)
    if remedy is Remedy.POST_EDITS:
        rows = rows.keeping([bool(row.post_edit) for row in rows.items], "with no post_edit")
    check_learnable(rows, request.label.name)
    if len(pairs := set(rows.pairs.tolist())) > 1:
        raise InputError(
            f"{rows.origin}: has {len(pairs)} language pairs, and {BASELINE} learns one. Split the table"
        )
    if learner is Learner.SVR and len(rows) > MOST_SVR_ROWS:
        raise InputError(
            f"{rows.origin}: has over {MOST_SVR_ROWS:,} rows, too many for SVR. Give --learner trees"
        )
    resources = fit_resources(_read_corpus(corpus, rows), rows.sources)
    if resources is None:
        raise InputError(f"{corpus}: has no {pairs.pop()} translation of a source outside the labelled table")
    label = request.label.describe(rows.labels)
    examples = examples_of(rows, label, resources)
    held_out = np.empty(len(rows))
    for fold in held_out_rows(folds_by_source(rows.sources)):
        held_out[fold] = fit_learner(examples.only(~fold), learner, remedy).predict(examples.features[fold])
    figures = assess(rows, label, Predictions(f"{BASELINE} (cross-validated)", held_out, True)).figures
    figures["conclusions"] = [
        "This baseline is for comparison: evaluate takes its folder, and triage does not."
    ]
    baseline = Baseline(label.name, label.lower_is_better, resources, fit_learner(examples, learner, remedy))
    write_model(request.out, baseline.save, figures, mode_of(*request.tables, corpus))
    return figures


def _read_corpus(path: Path, rows: Rows) -> list[Translation]:
    wanted = list(map(primary, rows.items[0].pair or ()))
    return [
        Translation(segment.source.prose, segment.target.prose)
        for segment in read_table(path).segments()
        if list(map(primary, segment.pair)) == wanted
    ]
