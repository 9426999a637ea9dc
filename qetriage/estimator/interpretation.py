"""Turns the network's raw outputs into an estimate."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import regex

from qetriage.estimator import network
from qetriage.estimator.manifest import Calibration
from qetriage.estimator.network import Reading
from qetriage.estimator.tokens import Tokens
from qetriage.reliability.odds import logistic
from qetriage.segment import ErrorKind, Estimate, Span
from qetriage.text.prose import UNSPACED

SURE_OF_KIND = 0.8
LOW_RISK_LOGIT = -1
SHORT_TOKENS = 7
_WORD_PART = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"
_WORD = regex.compile(f"(?V1){_WORD_PART}{{1,60}}")


class Scored(NamedTuple):
    estimate: Estimate
    features: Callable[[], np.ndarray]  # the row that `train` learns from, which few runs need


def interpret(
    reading: Reading, source: Tokens, target: Tokens, novelty: float, calibration: Calibration
) -> Scored:
    outputs = reading.pair.astype(float)
    score = np.clip(network.RATING_CENTRE + network.RATING_SPREAD * outputs[network.RATING], 0, 100)
    relief = calibration.short_text_relief * max(np.log(SHORT_TOKENS / len(source.ids)), 0)
    bad = _on_line(calibration.bad, outputs[network.BAD]) - relief
    bad += calibration.low_risk_steepening * min(bad - LOW_RISK_LOGIT, 0)
    worthless = min(_on_line(calibration.worthless, outputs[network.WORTHLESS]) - relief, bad)
    severities = softmax(reading.target_tokens[:, network.SEVERITY])
    doubt, omission = 1 - severities[:, 0], logistic(reading.source_tokens[:, network.OMITTED])
    omitted = spans_of(source, omission >= calibration.omitted_word)
    estimate = Estimate(
        score=round(float(score), 2),
        risk=round(float(logistic(bad)), 4),
        worthless_risk=round(float(logistic(worthless)), 4),
        spans=spans_of(target, doubt >= calibration.doubtful_word, severities[:, 1:]),
        omitted=omitted,
        kind=_kind(outputs[network.KINDS], bool(omitted), bool((doubt >= calibration.doubtful_word).any())),
        novelty=novelty,
    )

    def features() -> np.ndarray:
        edits = logistic(reading.target_tokens[:, network.EDITED])
        of_words = [summary(chances) for chances in (doubt, omission, edits) for summary in (np.mean, np.max)]
        lengths = np.log([len(source.ids), len(target.ids)])
        row = np.concatenate([[score, bad], outputs[network.WORTHLESS :], of_words, lengths, reading.summary])
        return row.astype(np.float32)

    return Scored(estimate, features)


def _on_line(line: tuple[float, float], value: float) -> float:
    return line[0] * value + line[1]


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def _kind(logits: np.ndarray, has_omitted_words: bool, has_doubtful_words: bool) -> ErrorKind | None:
    """Named only when the network is sure and can point at words."""
    chances = softmax(logits)
    kind = network.ERROR_KINDS[chances.argmax()]
    shown = has_omitted_words if kind == "omission" else has_doubtful_words
    return kind if shown and chances.max() >= SURE_OF_KIND else None


def spans_of(tokens: Tokens, marked: np.ndarray, severities: np.ndarray | None = None) -> tuple[Span, ...]:
    """Marked tokens, widened to whole words and joined across spaces. Without `severities`, all are major."""
    indices = np.flatnonzero(marked[1:-1]) + 1
    if not len(indices):
        return ()
    word_starts, word_ends = np.arange(len(tokens.text) + 1), np.arange(len(tokens.text) + 1)
    for word in _WORD.finditer(tokens.text):
        inside = slice(word.start() + 1, word.end())
        word_starts[inside], word_ends[inside] = word.span()
    runs: list[tuple[int, int, np.ndarray]] = []
    for index in indices:
        start, end = int(word_starts[tokens.offsets[index, 0]]), int(word_ends[tokens.offsets[index, 1]])
        votes = np.array([0, 1, 0]) if severities is None else severities[index]
        if runs and not tokens.text[runs[-1][1] : start].strip():
            start, _, earlier_votes = runs.pop()
            votes = votes + earlier_votes
        if tokens.text[start:end].strip():
            runs.append((start, end, votes))
    return tuple(Span(start, end, network.SEVERITIES[votes.argmax()]) for start, end, votes in runs)
