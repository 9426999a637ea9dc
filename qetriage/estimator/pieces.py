"""A very long segment is judged in matching pieces, so that all of it is read and time stays linear."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from qetriage.estimator.interpretation import Scored
from qetriage.segment import Span, Translation

MOST_CHARACTERS = 1500
SENTENCE_END, SPACE = re.compile(r"[.!?।؟]\s+|[。！？\n]"), re.compile(r"\s+")


def split(translation: Translation) -> list[Translation]:
    count = -(-max(map(len, translation)) // MOST_CHARACTERS)
    source, target = translation
    source_cuts = [_break_near(source, index / count, count) for index in range(1, count)]
    target_cuts = [_break_near(target, cut / max(len(source), 1), count) for cut in source_cuts]
    return list(map(Translation, _cut(source, source_cuts), _cut(target, target_cuts)))


def _break_near(text: str, share: float, count: int) -> int:
    place, reach = round(len(text) * share), len(text) // (count * 5)
    for pattern in (SENTENCE_END, SPACE):
        if ends := [found.end() for found in pattern.finditer(text, max(place - reach, 0), place + reach)]:
            return min(ends, key=lambda end: abs(end - place))
    return place


def _cut(text: str, cuts: list[int]) -> list[str]:
    return [text[start:end] for start, end in pairwise([0, *sorted(cuts), len(text)])]


def joined(pieces: Sequence[Translation], scored: Sequence[Scored]) -> Scored:
    """The riskiest piece speaks for the segment, with the doubtful words of all."""
    worst, features = max(scored, key=lambda each: each.estimate.risk)
    spans = _shifted([piece.target for piece in pieces], [estimate.spans for estimate, _ in scored])
    omitted = _shifted([piece.source for piece in pieces], [estimate.omitted for estimate, _ in scored])
    return Scored(replace(worst, spans=spans, omitted=omitted), features)


def _shifted(texts: list[str], spans: list[tuple[Span, ...]]) -> tuple[Span, ...]:
    starts = accumulate(map(len, texts[:-1]), initial=0)
    return tuple(
        Span(span.start + start, span.end + start, span.severity)
        for start, of_piece in zip(starts, spans, strict=True)
        for span in of_piece
    )
