"""One estimate from two witnesses: the fast model's estimate, and the meaning model's reading."""

import re
from dataclasses import replace

import numpy as np

from qetriage.estimator.interpretation import Scored, softmax, spans_of
from qetriage.estimator.manifest import Combination
from qetriage.estimator.meaning import outputs
from qetriage.estimator.meaning.reader import MeaningReading
from qetriage.estimator.tokens import Tokens
from qetriage.reliability.counts import logit
from qetriage.reliability.odds import logistic
from qetriage.segment import NOTABLE_CHANGE_RISK, Change, ErrorKind, Estimate, Span

# Of both sides together. Labels are terser than sentences, and translated more freely.
SHORT_SENTENCE_TOKENS, SHORT_LABEL_TOKENS = 20, 48
_SENTENCE_END = re.compile(r"(?<!\.)[.!?。！？।؟۔։።][\s\"'“”‘’«»)」』）]*\Z")
# Beside the most doubtful token, those that come this near to it in log-odds are shown.
NEARLY_AS_DOUBTFUL = 1.5
FAINTEST_DOUBT = -2.5
_ERROR_KINDS: dict[Change, ErrorKind] = {"omission": "omission", "addition": "addition"}


def testimony(first: Estimate, reading: MeaningReading) -> np.ndarray:
    """What the combination's lines are drawn over. The last is for their intercepts."""
    of_first = [first.score / 100, logit(first.risk)]
    is_label = not _SENTENCE_END.search(reading.source.text)
    tokens = len(reading.source.ids) + len(reading.target.ids)
    short = max(np.log((SHORT_LABEL_TOKENS if is_label else SHORT_SENTENCE_TOKENS) / tokens), 0)
    # In a few words the first witness has little to go on, so the second may count for more.
    when_short = [short, short * reading.pair[outputs.CHANGED]]
    return np.array([*of_first, *reading.pair[: outputs.KINDS.start], *when_short, 1], float)


def combined(first: Scored, reading: MeaningReading, combination: Combination) -> Scored:
    estimate, told = first.estimate, testimony(first.estimate, reading)
    ways_to_be_bad = (combination.bad, combination.major, combination.changed)
    rated_bad, major, changed = (float(logistic(told @ line)) for line in ways_to_be_bad)
    # The three overlap so far that their sum would count most segments twice.
    risk = max(rated_bad, major, changed)
    rating = told @ combination.rating
    score = np.clip(rating - changed * combination.loss_by_change * rating, 0, 100)
    estimate = replace(
        estimate,
        score=round(float(score), 2),
        risk=round(risk, 4),
        worthless_risk=round(min(float(logistic(told @ combination.worthless)), risk), 4),
        change_risk=round(changed, 4),
        disputed=estimate.risk > combination.first_doubts_from,
    )
    if changed >= NOTABLE_CHANGE_RISK:
        estimate = _with_words(estimate, reading, combination)

    def features() -> np.ndarray:
        return np.concatenate(
            [[score, logit(risk)], first.features(), reading.pair, reading.summary], dtype=np.float32
        )

    return Scored(estimate, features)


def _with_words(estimate: Estimate, reading: MeaningReading, combination: Combination) -> Estimate:
    chances = softmax(reading.pair[outputs.KINDS])
    likeliest = outputs.CHANGES[chances.argmax()]
    change = likeliest if chances.max() >= combination.sure_of_change.get(likeliest, np.inf) else None
    return replace(
        estimate,
        spans=_doubtful(reading.target, reading.of_target),
        omitted=_doubtful(reading.source, reading.of_source),
        change=change,
        kind=_ERROR_KINDS.get(change, "mistranslation") if change else None,
    )


def _doubtful(tokens: Tokens, logits: np.ndarray) -> tuple[Span, ...]:
    marked = logits >= np.clip(logits.max() - NEARLY_AS_DOUBTFUL, FAINTEST_DOUBT, 0)
    return spans_of(tokens, marked)
