"""Learns how to combine the two witnesses, from rows that neither was trained on."""

import random
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from pathlib import Path

import numpy as np
from sklearn.linear_model import LinearRegression, LogisticRegression

from benchmarks.data import Row, numbers, read_set, segment_of
from benchmarks.held_out import is_held_out, wmt21_rows
from models.recipe.encoders import ENTAILMENT
from models.recipe.meaning import debian, made
from models.recipe.meaning.examples import MAJOR_PENALTY, Example, right
from models.recipe.meaning.wordnet import WordNet
from models.recipe.meaning.written import written_lines
from qetriage.checks.numbers import respell_amounts
from qetriage.estimator import load_estimator
from qetriage.estimator.estimating import in_batches
from qetriage.estimator.interpretation import softmax
from qetriage.estimator.manifest import Combination
from qetriage.estimator.meaning import outputs
from qetriage.estimator.meaning.capitals import without_capitals
from qetriage.estimator.meaning.combining import testimony
from qetriage.estimator.meaning.reader import MeaningReader
from qetriage.judging.rules import Rules
from qetriage.reliability.counts import logit
from qetriage.reliability.odds import logistic
from qetriage.segment import BAD_RATING, WORTHLESS_RATING, Change, Translation
from qetriage.system.cpu import allowed_cores

# The columns of a testimony.
FIRST_SCORE, FIRST_RISK, CHANGED, RATING, BAD, WORTHLESS, HTER, PENALTY = range(8)
SHORTNESS, CHANGED_IF_SHORT, INTERCEPT = range(8, 11)
ANNOTATED_ROWS, INTERFACE_ROWS, CROSSED_GROUPS = 600, 900, 200
NAMED_RIGHTLY, FEWEST_NAMED = 0.83, 15

# Chosen on development data; docs/measurements.md says which.
USUALLY_CHANGED = 0.06  # of a job's segments, before they are read
THINNED_BY = 5  # the short made errors, to about one string in 25
SHORT_TEXT_RELIEF = 0.45  # other programs' jargon is stranger to the model than LibreOffice's
# The annotated sets count terms and grammar too, and the first witness has learnt their engines' habits.
MAJOR_STEEPENING, MAJOR_BY_FIRST_RISK, MAJOR_SHIFT = 1.2, 0.34, 0.32
LOSS_BY_PENALTY, LOSS_BY_CHANGE = 3, 0.2
SCORE_RAISE = 1  # so that about half of all right translations can be `good`
FIRST_DOUBTS_FROM = 0.05


class Witnesses:
    def __init__(self, first: Path, weights: bytes) -> None:
        self._first, self._second = load_estimator(str(first)), MeaningReader(ENTAILMENT, weights, None)

    def on(self, translations: Iterable[Translation]) -> tuple[np.ndarray, np.ndarray]:
        """A testimony for each, and the chances of the kinds of change."""
        translations = [Translation(*map(without_capitals, each)) for each in translations]
        batches = in_batches(translations, allowed_cores())
        with ThreadPoolExecutor(allowed_cores()) as pool:
            known = dict(zip(chain(*batches), chain(*pool.map(self._second.read, batches)), strict=True))
        readings = [known[each] for each in translations]
        told = np.array(list(map(testimony, self._first.estimate(translations), readings)))
        return told, softmax(np.array([reading.pair[outputs.KINDS] for reading in readings]))

    def on_examples(self, examples: Iterable[Example]) -> tuple[np.ndarray, np.ndarray]:
        return self.on(Translation(each.source, each.target) for each in examples)

    def on_rows(self, rows: Iterable[Row]) -> np.ndarray:
        return self.on(Translation(*respell_amounts(segment_of(row))[:2]) for row in rows)[0]


def combination(witnesses: Witnesses, data: Path, packages: Path) -> Combination:
    rated, annotated = read_set(data, "mlqe-pe", "dev"), _annotated(data)
    of_rated, ratings = witnesses.on_rows(rated), numbers(rated, "da")
    is_major = numbers(annotated, "mqm") <= -MAJOR_PENALTY
    examples = _made(packages)
    of_made, _ = witnesses.on_examples(examples)
    is_changed = np.array([each.changed for each in examples], bool)
    # The rated sets have no short text, and the annotated ones little that is faultless.
    sound = np.flatnonzero(~is_changed)[::3]
    short = (of_made[:, SHORTNESS] > 0) & (~is_changed | (np.arange(len(examples)) % THINNED_BY == 0))
    relief = _line({SHORTNESS: -SHORT_TEXT_RELIEF})
    rarer = _line({INTERCEPT: float(logit(USUALLY_CHANGED) - logit(is_changed.mean()))})
    changed = _curve([CHANGED, SHORTNESS], (of_made, is_changed)) + relief + rarer
    bad = _curve(
        [FIRST_RISK, SHORTNESS], (of_rated, ratings <= BAD_RATING), (of_made[short], is_changed[short])
    )
    major = _curve(
        [PENALTY, SHORTNESS], (witnesses.on_rows(annotated), is_major), (of_made[sound], is_changed[sound])
    )
    lines = {
        "rating": _rating(of_rated, rated),
        "bad": bad + relief,
        "worthless": _curve([FIRST_RISK, WORTHLESS], (of_rated, ratings <= WORTHLESS_RATING)),
        "major": MAJOR_STEEPENING * major + _line({FIRST_RISK: MAJOR_BY_FIRST_RISK, INTERCEPT: MAJOR_SHIFT}),
        "changed": changed,
    }
    return Combination(
        **{name: line.round(3).tolist() for name, line in lines.items()},
        loss_by_change=LOSS_BY_CHANGE,
        first_doubts_from=FIRST_DOUBTS_FROM,
        sure_of_change=_sure_of_change(witnesses, examples + _of_every_kind(), changed),
    )


def _annotated(data: Path) -> list[Row]:
    sets = (wmt21_rows(data, held_out=True), read_set(data, "bio-mqm", "dev"))
    return [row for rows in sets for row in random.Random(0).sample(rows, ANNOTATED_ROWS)]


def _made(packages: Path) -> list[Example]:
    """With interface strings, most of them right, so that short text is calibrated on short text."""
    chance = random.Random(0)
    groups = [line.versions(chance) for line in written_lines() if line.held_out]
    interface = [row for row in debian.interface_rows(packages) if is_held_out(row["source"])]
    groups += islice(made.crossed(interface, WordNet(packages / "usr/share/wordnet"), chance), CROSSED_GROUPS)
    groups += ((right(row["source"], row["target"]),) for row in chance.sample(interface, INTERFACE_ROWS))
    return [example for group in groups for example in group[:2]]


def _of_every_kind() -> list[Example]:
    """Most written errors are related words, which leaves too few omissions and additions to count."""
    chance = random.Random(1)
    return [each for line in written_lines("general") if line.held_out for each in line.versions(chance)]


def _curve(columns: list[int], *parts: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
    """Each part is testimonies and their truth."""
    told, truth = map(np.concatenate, zip(*parts, strict=True))
    fitted = LogisticRegression().fit(told[:, columns], truth)
    return _line(dict(zip(columns, fitted.coef_[0], strict=True)) | {INTERCEPT: fitted.intercept_[0]})


def _rating(told: np.ndarray, rows: list[Row]) -> np.ndarray:
    """The blend is learnt within each language pair, since telling the pairs apart is no skill."""
    columns, ratings = [FIRST_SCORE, CHANGED, RATING], numbers(rows, "da")
    pairs = np.unique([row["pair"] for row in rows]) == np.array([[row["pair"]] for row in rows])
    slopes = LinearRegression().fit(np.hstack([told[:, columns], pairs]), ratings).coef_
    blend = _line(dict(zip(columns, slopes, strict=False)) | {PENALTY: -LOSS_BY_PENALTY})
    slope, intercept = np.polyfit(told @ blend, ratings, 1)
    return slope * blend + _line({INTERCEPT: intercept + SCORE_RAISE})


def _line(slopes: dict[int, float]) -> np.ndarray:
    return np.array([slopes.get(column, 0.0) for column in range(INTERCEPT + 1)])


def _sure_of_change(
    witnesses: Witnesses, examples: list[Example], changed: np.ndarray
) -> dict[Change, float]:
    """For each kind, the lowest chance from which it is right often enough. False flags count against it."""
    told, chances = witnesses.on_examples(examples)
    flagged, truth = logistic(told @ changed) >= Rules().flag_risk, np.array([each.kind for each in examples])
    sure = {}
    for place, kind in enumerate(outputs.CHANGES):
        for least in (0.95, 0.9, 0.8, 0.7, 0.6):
            named = truth[flagged & (chances[:, place] >= least)]
            if len(named) >= FEWEST_NAMED and (named == kind).mean() >= NAMED_RIGHTLY:
                sure[kind] = least
    return sure
