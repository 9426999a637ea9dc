"""Halves a long pair where both sides have said the same. A cut elsewhere would look like an omission."""

from itertools import product

from qetriage.estimator.pieces import SENTENCE_END, SPACE
from qetriage.segment import Translation

CANDIDATES = 6
OFF_CENTRE_COST = 0.15
# Sides with equally many sentences most likely match one by one, unless their lengths say otherwise.
SAME_NUMBER_BONUS = 0.08
FARTHEST_APART = 0.15


def halves(translation: Translation) -> tuple[Translation, Translation]:
    source, target = translation
    at, to = _sentence_cuts(source, target) or (_middle(source), _middle(target))
    return Translation(source[:at], target[:to]), Translation(source[at:], target[to:])


def _sentence_cuts(source: str, target: str) -> tuple[int, int] | None:
    ends = [[end.end() for end in SENTENCE_END.finditer(text.rstrip())] for text in (source, target)]
    central = [
        sorted(
            ((end / len(text), number) for number, end in enumerate(found) if 0.1 < end / len(text) < 0.9),
            key=lambda each: abs(each[0] - 0.5),
        )[:CANDIDATES]
        for found, text in zip(ends, (source, target), strict=True)
    ]
    costs = {
        (ends[0][number], ends[1][other]): abs(share - other_share)
        + OFF_CENTRE_COST * abs(share - 0.5)
        - SAME_NUMBER_BONUS * (number == other and len(ends[0]) == len(ends[1]))
        for (share, number), (other_share, other) in product(*central)
        if abs(share - other_share) < FARTHEST_APART
    }
    return min(costs, key=costs.__getitem__, default=None)


def _middle(text: str) -> int:
    space = SPACE.search(text, len(text) // 2, len(text) * 2 // 3)
    return space.end() if space else len(text) // 2
