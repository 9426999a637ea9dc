"""Whether two wordings mean the same, by their words and by a text in another language that both claim."""

from collections.abc import Collection, Sequence
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from qetriage.checks.wording import words
from qetriage.checks.words import fold
from qetriage.consistency.contrasts import are_opposed, is_negated
from qetriage.consistency.vocabulary import are_related, content_word, stem
from qetriage.estimator.protocol import Estimator
from qetriage.estimator.word_links import Link
from qetriage.segment import Translation
from qetriage.text.prose import count_words

# A word that matches the other language this much worse than its rival does is no synonym of it.
UNRELATED = 0.72
GOOD_FIT = 0.4  # two words that both match this well are two senses of one
RISK_GAP = 0.35
LONG_SOURCE = 12  # words
MOST_WORDS = 400


class Versions(NamedTuple):
    first: str
    second: str
    language: str
    other_side: str


class Fit(NamedTuple):
    """How well the words that only one version has match the other side. Without any, all its words."""

    first: float
    second: float


def differ_in_meaning(versions: Sequence[Versions], estimator: Estimator | None) -> list[bool]:
    """For sources that have one target. Without a model, only opposites are known to differ."""
    answers = {each: None if _may_negate_otherwise(each) else by_words(each) for each in versions}
    if estimator and (open_ := [each for each, answer in answers.items() if answer is None]):
        pairs = [Translation(text, each.other_side) for each in open_ for text in each[:2]]
        risks = [estimate.risk for estimate in estimator.estimate(pairs)]
        for each, fit, first, second in zip(
            open_, fits(open_, estimator), risks[::2], risks[1::2], strict=True
        ):
            answers[each] = _fits_one_only(each, fit) or abs(first - second) >= RISK_GAP
    return [bool(answers[each]) for each in versions]


def by_words(versions: Versions) -> bool | None:
    """True for opposites, False where only the grammar differs, and None if it takes a model."""
    first, second = ({fold(word) for word in words(text)} for text in versions[:2])
    if are_opposed(first - second, second - first, versions.language) or _has_swapped_roles(versions):
        return True
    return None if any(own_words(versions)) else False


def own_words(versions: Versions) -> tuple[set[str], set[str]]:
    """The content words of each that the other lacks in any form."""
    first, second = (
        {content_word(word, versions.language) for word in words(text)} - {""} for text in versions[:2]
    )
    return _lacking(first - second, second, versions.second), _lacking(second - first, first, versions.first)


def fits(versions: Sequence[Versions], estimator: Estimator) -> list[Fit]:
    linked = iter(
        estimator.link_words([Translation(t, each.other_side) for each in versions for t in each[:2]])
    )
    return [
        Fit(
            *(
                _fit(text, next(linked).source, own)
                for text, own in zip(each[:2], own_words(each), strict=True)
            )
        )
        for each in versions
    ]


def _fits_one_only(versions: Versions, fit: Fit) -> bool:
    """Long sources seldom share a target by right, so there it takes two good synonyms to be the same."""
    if min(map(count_words, versions[:2])) >= LONG_SOURCE:
        return min(fit) < GOOD_FIT or not all(own_words(versions))
    return min(fit) < min(UNRELATED * max(fit), GOOD_FIT)


def _may_negate_otherwise(versions: Versions) -> bool:
    """As "failed to open" does for "could not open"."""
    first, second = (is_negated(map(fold, words(text)), versions.language) for text in versions[:2])
    return first != second and bool(own_words(versions)[1 if first else 0])


def _has_swapped_roles(versions: Versions) -> bool:
    """Two words or phrases have changed places, and all else has stayed."""
    first, second = (words(text) for text in versions[:2])
    if len(first) != len(second):
        return False
    runs = [
        [
            {stem(content_word(word, versions.language), versions.language) for word in side} - {""}
            for side in zip(*run, strict=True)
        ]
        for is_same, run in groupby(zip(first, second, strict=True), key=lambda both: both[0] == both[1])
        if not is_same
    ]
    runs = [run for run in runs if run[0] != run[1]]
    return len(runs) == 2 and all(runs[0]) and runs[0] == runs[1][::-1]


def _lacking(own: set[str], others: Collection[str], text: str) -> set[str]:
    """One may write "log in" or "e-mail" where the other has one word."""
    if len(others) > MOST_WORDS:
        return own
    joined = fold("".join(words(text)))
    return {
        word for word in own if word not in joined and not any(are_related(word, other) for other in others)
    }


def _fit(text: str, links: Sequence[Link], own: Collection[str]) -> float:
    chosen = [link for link in links if fold(text[link.start : link.end]) in own] or links
    return fmean(link.similarity for link in chosen) if chosen else 0.0
