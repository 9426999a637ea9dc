"""Moreau and Vogel's experiment: their system and remedies beside ours. Prints Markdown tables."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.data import add_data_option, read_set, translations
from benchmarks.markdown import print_table
from qetriage.estimator import load_estimator
from qetriage.estimator.estimating import ModelEstimator
from qetriage.estimator.label_head import SCORE_COLUMN
from qetriage.learning.baseline.choices import Learner, Remedy
from qetriage.learning.baseline.model import Examples, fit_learner
from qetriage.learning.evaluate.evaluation import assess
from qetriage.learning.evaluate.figures import Figures
from qetriage.learning.evaluate.predictors import Predictions
from qetriage.learning.labels import Label, LabelRequest
from qetriage.learning.rows import Rows, read_rows
from qetriage.learning.train import training
from qetriage.learning.train.baseline import examples_of, fit_resources
from qetriage.segment import Translation
from qetriage.system.terminal import progress_bar

OFFICIAL = [f"f{number}" for number in range(1, 18)]
VARIANTS = {
    "SVR": (Learner.SVR, None),
    "trees": (Learner.TREES, None),
    "SVR, balanced": (Learner.SVR, Remedy.BALANCED),
    "SVR, half the post-edits added": (Learner.SVR, Remedy.POST_EDITS),
}
HEADER = (
    "System",
    "MAE",
    "Spearman",
    "Error vs distance",
    "Bottom 5% recall",
    "Bottom 20% F1",
    "Top 20% F1",
    "Post-edit win",
    "Post-edit gain",
)

Result = tuple[str, Predictions]


def parallel_corpus(data: Path) -> list[Translation]:
    """The human English-Spanish translations of the data folder."""
    news = [row for row in read_set(data, "ntrex") if row["pair"] == "en-es"]
    medical = [row for row in read_set(data, "bio-mqm") if row["system"].startswith("ref")]
    forwards = translations(news + [row for row in medical if row["pair"] == "en-es"])
    return forwards + [Translation(row["target"], row["source"]) for row in medical if row["pair"] == "es-en"]


def _where_corrected(rows: Rows, values: np.ndarray) -> np.ndarray:
    return np.where([row.was_corrected for row in rows.items], values, np.nan)


def baselines(title: str, fitting: Examples, testing: Examples, test: Rows) -> Iterator[Result]:
    for variant, (learner, remedy) in VARIANTS.items():
        if remedy is Remedy.POST_EDITS and fitting.post_edits is None:
            continue
        fitted = fit_learner(fitting, learner, remedy)
        predictions = Predictions(title, fitted.predict(testing.features), True)
        if testing.post_edits is not None:
            predictions = replace(
                predictions, post_edits=_where_corrected(test, fitted.predict(testing.post_edits))
            )
        yield f"{title}, {variant}", predictions


def official(rows: Rows) -> Examples:
    return Examples(np.column_stack([rows.column(name) for name in OFFICIAL]), rows.labels)


def length_alone(fitting: Rows, test: Rows) -> Result:
    line = np.polynomial.Polynomial.fit(list(map(len, fitting.sources)), fitting.labels, 1)
    return "Source length alone", Predictions("length", line(np.array(list(map(len, test.sources)))), True)


@cache
def features_of(estimator: ModelEstimator, texts: tuple[Translation, ...]) -> np.ndarray:
    with progress_bar("Encoding") as progress:
        return estimator.features(texts, progress(len(texts)))


def ours(estimator: ModelEstimator, fitting: Rows, test: Rows, label: Label) -> Iterator[Result]:
    post_edits = [Translation(row.source, row.post_edit) for row in test.items]
    known, unseen, corrected = (
        features_of(estimator, tuple(texts))
        for texts in (fitting.translations, test.translations, post_edits)
    )
    scores, edited = (features[:, SCORE_COLUMN].astype(float) for features in (unseen, corrected))
    shipped = Predictions("shipped", scores, False, is_score=True, post_edits=_where_corrected(test, edited))
    yield f"`{estimator.name}` as shipped, rescaled", shipped
    head = training.fit(fitting, known, label, estimator.name).head
    machine, edited = (head.scale.to_label(head.regression.predict(each)) for each in (unseen, corrected))
    trained = Predictions("trained", machine, True, post_edits=_where_corrected(test, edited))
    yield f"`{estimator.name}` after `train` (stretch {head.scale.stretch:g})", trained


def cells(figures: Figures) -> list[str]:
    tails = {(tail["side"], tail["share"]): tail for tail in figures["tails"]}
    post_edit = figures["post_edit"] or {}
    values = [
        figures["mae"],
        figures["spearman"],
        figures["error_against_distance"]["overall"],
        tails["bottom", 0.05]["recall"],
        tails["bottom", 0.2]["f1"],
        tails["top", 0.2]["f1"],
        post_edit.get("win"),
        post_edit.get("gain"),
    ]
    digits = [1 if figures["mae"] > 10 else 3] + [2] * 7
    return ["-" if value is None else f"{value:.{n}f}" for value, n in zip(values, digits, strict=True)]


def experiment(
    data: Path, name: str, column: str, corpus: list[Translation], estimator: ModelEstimator | None
) -> None:
    numbers = OFFICIAL if name == "wmt12" else []
    fitting, test = (
        read_rows([data / f"{name}.tsv.gz"], column, split, numbers=numbers) for split in ("train", "test")
    )
    label = LabelRequest(column).describe(fitting.labels)
    resources = fit_resources(corpus, fitting.sources + test.sources)
    assert resources is not None
    results = [length_alone(fitting, test)]
    if numbers:
        results += baselines("Official features", official(fitting), official(test), test)
    computed = [examples_of(rows, label, resources) for rows in (fitting, test)]
    results += baselines("`quest17`", computed[0], computed[1], test)
    if estimator:
        results += ours(estimator, fitting, test, label)
    rows = (
        [system, *cells(assess(test, label, predictions, fitting, resamples=0).figures)]
        for system, predictions in results
    )
    title = f"`{name}`, `{column}`: fitted on {len(fitting):,} rows, tested on {len(test):,}"
    print_table(title, HEADER, rows, rule="--:")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_option(parser)
    parser.add_argument("--model", default="labse")
    parser.add_argument("--baselines-only", action="store_true", help="leave out the model, which is slow")
    arguments = parser.parse_args()
    estimator = None if arguments.baselines_only else load_estimator(arguments.model)
    corpus = parallel_corpus(arguments.data)
    print(f"The parallel corpus has {len(corpus):,} sentence pairs.")
    for name, column in (
        ("wmt12", "effort"),
        ("post-editing-time", "hter"),
        ("post-editing-time", "seconds"),
    ):
        experiment(arguments.data, name, column, corpus, estimator)


if __name__ == "__main__":
    main()
