"""Cuts a paragraph where both sides have said the same. A cut elsewhere would look like an omission."""

from collections.abc import Callable
from itertools import product

import regex

from qetriage.estimator.pieces import SPACE
from qetriage.estimator.tokens import Tokens
from qetriage.segment import Translation

# Tokens of both sides, from which a cut is made: one that is sure, one that is likely, and any.
SURE_CUT_FROM, LIKELY_CUT_FROM, ANY_CUT_FROM = 100, 256, 480
CANDIDATES = 6
OFF_CENTRE_COST = 0.15
FARTHEST_APART, FARTHEST_IF_SURE = 0.15, 0.1
# Not after an initial, a title such as "Dr" or an ordinal, nor before a small letter.
_SENTENCE_END = regex.compile(
    r"""(?:(?<!\b(?:\p{Lu}\p{Ll}{0,2}|\p{Ll}|\d\d?))\.|[!?।؟])["'”“’»)]{0,2}\s++(?!\p{Ll})|[。！？][”」』）]?|\n"""
)

Piece = tuple[Tokens, Tokens]


def pieces(translation: Translation, tokenise: Callable[[str], Tokens]) -> list[Piece]:
    source, target = translation
    whole = tokenise(source), tokenise(target)
    if not (cut := _cut(source, target, sum(len(side.ids) for side in whole))):
        return [whole]
    at, to = cut
    halves = Translation(source[:at], target[:to]), Translation(source[at:], target[to:])
    return [piece for half in halves for piece in pieces(half, tokenise)]


def _cut(source: str, target: str, tokens: int) -> tuple[int, int] | None:
    if tokens <= SURE_CUT_FROM:
        return None
    ends = [[end.end() for end in _SENTENCE_END.finditer(text.rstrip()[:-1])] for text in (source, target)]

    def best(cuts: list[tuple[int, int]], farthest: float) -> tuple[int, int] | None:
        costs = {
            (at, to): apart + OFF_CENTRE_COST * abs(share - 0.5)
            for at, to in cuts
            if 0.1 < (share := at / len(source)) < 0.9 and (apart := abs(share - to / len(target))) < farthest
        }
        return min(costs, key=costs.__getitem__, default=None)

    # Sides with equally many sentences match one by one, unless their lengths say otherwise.
    cut = best(list(zip(*ends, strict=True)), FARTHEST_IF_SURE) if len(ends[0]) == len(ends[1]) else None
    if not cut and tokens > LIKELY_CUT_FROM:
        cut = best(list(product(_central(ends[0], source), _central(ends[1], target))), FARTHEST_APART)
    if not cut and tokens > ANY_CUT_FROM:
        cut = _middle(source), _middle(target)
    return cut


def _central(ends: list[int], text: str) -> list[int]:
    return sorted(ends, key=lambda end: abs(end - len(text) / 2))[:CANDIDATES]


def _middle(text: str) -> int:
    space = SPACE.search(text, len(text) // 2, len(text) * 2 // 3)
    return space.end() if space else len(text) // 2
