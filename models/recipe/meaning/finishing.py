"""Learns how to combine the two witnesses, from rows that neither was trained on."""

import random
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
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
from qetriage.estimator.interpretation import softmax
from qetriage.estimator.manifest import Combination
from qetriage.estimator.meaning import outputs
from qetriage.estimator.meaning.capitals import without_capitals
from qetriage.estimator.meaning.combining import testimony
from qetriage.estimator.meaning.reader import MeaningReader
from qetriage.reliability.counts import logit
from qetriage.reliability.odds import logistic
from qetriage.segment import BAD_RATING, WORTHLESS_RATING, Change, Translation
from qetriage.system.cpu import allowed_cores

# The columns of a testimony.
FIRST_SCORE, FIRST_RISK, CHANGED, RATING, BAD, WORTHLESS, HTER, PENALTY = range(8)
SHORTNESS, CHANGED_IF_SHORT, INTERCEPT = range(8, 11)
ANNOTATED_ROWS, INTERFACE_ROWS, CROSSED_GROUPS = 600, 900, 200
READ_AT_ONCE = 200
NAMED_RIGHTLY, FEWEST_NAMED = 0.83, 15

# Chosen on development data; docs/measurements.md says which.
USUALLY_CHANGED = 0.09  # of a job's segments, before they are read
MAJOR_SHIFT = -2.05  # the annotated sets count terms and grammar too, and have far more errors than a job
THINNED_BY = 5  # the short made errors, to about one string in 25
SHORT_TEXT_RELIEF = 1.4  # other programs' jargon is stranger to the model than LibreOffice's
LOSS_BY_CHANGE = 0.3
SCORE_RAISE = 1.5  # so that about half of all right translations can be `good`
FIRST_DOUBTS_FROM = 0.05


class Witnesses:
    def __init__(self, first: Path, weights: bytes) -> None:
        self._first, self._second = load_estimator(str(first)), MeaningReader(ENTAILMENT, weights, None)

    def on(self, translations: Iterable[Translation]) -> tuple[np.ndarray, np.ndarray]:
        """A testimony for each, and the chances of the kinds of change."""
        translations = [Translation(*map(without_capitals, each)) for each in translations]
        batches = (translations[at : at + READ_AT_ONCE] for at in range(0, len(translations), READ_AT_ONCE))
        with ThreadPoolExecutor(allowed_cores()) as pool:
            readings = [reading for batch in pool.map(self._second.read, batches) for reading in batch]
        told = np.array(list(map(testimony, self._first.estimate(translations), readings)))
        return told, softmax(np.array([reading.pair[outputs.KINDS] for reading in readings]))

    def on_rows(self, rows: Iterable[Row]) -> np.ndarray:
        return self.on(Translation(*respell_amounts(segment_of(row))[:2]) for row in rows)[0]


def combination(witnesses: Witnesses, data: Path, packages: Path) -> Combination:
    rated, annotated = read_set(data, "mlqe-pe", "dev"), _annotated(data)
    of_rated, ratings = witnesses.on_rows(rated), numbers(rated, "da")
    major = numbers(annotated, "mqm") <= -MAJOR_PENALTY
    examples = _made(packages)
    of_made, kinds = witnesses.on(Translation(each.source, each.target) for each in examples)
    is_changed = np.array([each.changed for each in examples], bool)
    # The rated sets have no short text, and the annotated ones little that is faultless.
    sound = np.flatnonzero(~is_changed)[::3]
    short = (of_made[:, SHORTNESS] > 0) & (~is_changed | (np.arange(len(examples)) % THINNED_BY == 0))
    changed = _curve(
        of_made, is_changed, [CHANGED, SHORTNESS], shift=logit(USUALLY_CHANGED) - logit(is_changed.mean())
    )
    flagged = logistic(of_made @ changed) >= 1 / 3
    of_annotated = witnesses.on_rows(annotated)
    return Combination(
        rating=_rating(of_rated, rated),
        bad=_curve(
            *_joined((of_rated, ratings <= BAD_RATING), (of_made[short], is_changed[short])),
            [FIRST_RISK, SHORTNESS, CHANGED_IF_SHORT],
        ),
        worthless=_curve(of_rated, ratings <= WORTHLESS_RATING, [FIRST_RISK, WORTHLESS]),
        major=_curve(
            *_joined((of_annotated, major), (of_made[sound], is_changed[sound])),
            [FIRST_RISK, CHANGED, PENALTY, SHORTNESS],
            MAJOR_SHIFT,
        ),
        changed=changed,
        loss_by_change=LOSS_BY_CHANGE,
        first_doubts_from=FIRST_DOUBTS_FROM,
        sure_of_change=_sure_of_change(kinds[flagged], np.array([each.kind for each in examples])[flagged]),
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


def _joined(*parts: tuple[np.ndarray, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    told, truth = zip(*parts, strict=True)
    return np.vstack(told), np.concatenate(truth)


def _curve(told: np.ndarray, truth: np.ndarray, columns: list[int], shift: float = 0) -> list[float]:
    fitted = LogisticRegression().fit(told[:, columns], truth)
    slopes = fitted.coef_[0] - SHORT_TEXT_RELIEF * (np.array(columns) == SHORTNESS)
    return _line(columns, slopes, fitted.intercept_[0] + shift)


def _rating(told: np.ndarray, rows: list[Row]) -> list[float]:
    """The blend is learnt within each language pair, since telling the pairs apart is no skill."""
    columns, ratings = [FIRST_SCORE, CHANGED, RATING], numbers(rows, "da")
    pairs = np.unique([row["pair"] for row in rows]) == np.array([[row["pair"]] for row in rows])
    blend = LinearRegression().fit(np.hstack([told[:, columns], pairs]), ratings).coef_[: len(columns)]
    slope, intercept = np.polyfit(told[:, columns] @ blend, ratings, 1)
    return _line(columns, slope * blend, intercept + SCORE_RAISE)


def _line(columns: Sequence[int], slopes: np.ndarray, intercept: float) -> list[float]:
    line = np.zeros(INTERCEPT + 1)
    line[[*columns, INTERCEPT]] = [*slopes, intercept]
    return line.round(3).tolist()


def _sure_of_change(chances: np.ndarray, truth: np.ndarray) -> dict[Change, float]:
    """For each kind, the lowest chance from which it is right often enough. False flags count against it."""
    sure = {}
    for place, kind in enumerate(outputs.CHANGES):
        for least in (0.95, 0.9, 0.8, 0.7, 0.6):
            named = truth[chances[:, place] >= least]
            if len(named) >= FEWEST_NAMED and (named == kind).mean() >= NAMED_RIGHTLY:
                sure[kind] = least
    return sure
