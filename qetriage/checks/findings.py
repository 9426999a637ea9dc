"""Makes findings, with spans in the target's prose."""

from bisect import bisect_left
from typing import Literal

from qetriage.segment import Finding, Severity, Span, Text

Weight = Literal["doubtful", "serious", "worthless"]
Place = tuple[int, int]

_SEVERITY: dict[Weight, Severity] = {"doubtful": "minor", "serious": "major", "worthless": "critical"}
_LONGEST_QUOTE = 60


def finding(check_id: str, message: str, weight: Weight, place: Place) -> Finding:
    start, end = place
    return Finding(check_id, message, weight, (Span(start, end, _SEVERITY[weight]),) if start < end else ())


def whole(text: Text) -> Place:
    return 0, len(text.prose)


def from_raw(text: Text, start: int, end: int) -> Place:
    """A code has no prose, so it is shown by the word beside it."""
    first, last = bisect_left(text.raw_offsets, start), bisect_left(text.raw_offsets, end)
    return (first, last) if text.prose[first:last].strip() else word_at(text, first)


def counterpart(source: Text, position: int, target: Text) -> Place:
    """Where something lost from `position` in the source's prose would roughly have stood."""
    return word_at(target, position * len(target.prose) // max(len(source.prose), 1))


def word_at(text: Text, position: int) -> Place:
    prose, reach = text.prose, 12
    position = max(0, min(position, len(prose) - 1))
    position -= prose[position : position + 1].isspace() and position > 0
    start, end = position, min(position + 1, len(prose))
    while start > max(0, position - reach) and not prose[start - 1].isspace():
        start -= 1
    while end < min(len(prose), position + reach) and not prose[end].isspace():
        end += 1
    return start, end


def shorten(text: str) -> str:
    text = " ".join(text[: 2 * _LONGEST_QUOTE].split())
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"
