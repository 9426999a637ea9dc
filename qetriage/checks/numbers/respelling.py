"""Hides right conversions from a model, which would take "5 miles" and "8 km" for two amounts."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from qetriage.checks.numbers.explaining import conversion_of
from qetriage.checks.numbers.matching import NumberSide, match
from qetriage.checks.numbers.reading import Number
from qetriage.checks.numbers.vocabulary import vocabulary
from qetriage.segment import Segment

_MAY_HOLD_AMOUNT = re.compile(r"\d|[折割成]|[和治正國国].{1,4}年")
_CLOCK = re.compile(
    r"(?:[:.h]\d\d| h \d\d)?"
    r"(?:\s?(?:[ap]\.m\.|[ap]m\b|h\b|uhr\b|uur\b|heures?\b|horas?\b|o.clock|"
    r"[時时点點시](?: ?\d\d?[分분]|半)?))?"
)
_HALF_OF_DAY = re.compile(r"(?:午前|午後|[上下中]午|[晚早]上|오전|오후) ?\Z")
_OFF = re.compile(r" off\b| discount\b|引き?|オフ")
_MOST_EXAMINED = 30


class Respelled(NamedTuple):
    source: str
    target: str  # the target's prose, unchanged
    # For each code point of `source`, and for its end, the place in the source's prose. All of a
    # respelled amount has the place where the original opens.
    source_offsets: Sequence[int]


def respell_amounts(segment: Segment) -> Respelled:
    """The source with each amount as the target has it, where the two are equal but look different."""
    prose, target_prose = segment.source.prose, segment.target.prose
    if not _MAY_HOLD_AMOUNT.search(prose) and not _MAY_HOLD_AMOUNT.search(target_prose):
        return Respelled(prose, target_prose, range(len(prose) + 1))
    source = NumberSide(prose, vocabulary(segment.pair.source))
    target = NumberSide(target_prose, vocabulary(segment.pair.target))
    text, position, previous = "", 0, None
    offsets: list[int] = []
    for old, new in sorted(_converted(source, target), key=lambda pair: pair[0].start):
        (start, end), (first, last) = _extent(source, old, target, new), _extent(target, new, source, old)
        if new is previous and 0 <= start - position < 3:  # 6 feet 2 inches are one amount
            position = end
        elif start >= position:
            text += prose[position:start] + target_prose[first:last]
            offsets += [*range(position, start), *[start] * (last - first)]
            position, previous = end, new
    return Respelled(text + prose[position:], target_prose, (*offsets, *range(position, len(prose) + 1)))


def _converted(source: NumberSide, target: NumberSide) -> list[tuple[Number, Number]]:
    pairs = [
        (old, new)
        for old, new in match(source, target)
        if old.values & new.values and (old.unit == new.unit or not (old.unit and new.unit))
    ]
    pairs += source.short_forms
    for old in source.unmatched[:_MOST_EXAMINED]:
        if (new := conversion_of(source, old, target)) and (new in target.unmatched or not new.digits):
            pairs.append((old, new))
    for new in target.unmatched[:_MOST_EXAMINED]:
        if (known := conversion_of(target, new, source)) and not known.digits:
            pairs.append((known, new))
    return [(old, new) for old, new in pairs if old.written.isdisjoint(new.written)]


def _extent(side: NumberSide, number: Number, other: NumberSide, equal: Number) -> tuple[int, int]:
    """With the words that belong to this way of writing it: "pm", "Uhr", "off"."""
    start, end = number.shown_start, number.shown_end
    if (side.is_time(number) or other.is_time(equal)) and max(number.values | equal.values) <= 24:
        if half := _HALF_OF_DAY.search(side.before(number, 3)):
            start -= len(half[0])
        if clock := _CLOCK.match(side.lowered, number.end):
            end = max(end, clock.end())
    elif {number.form, equal.form} & {"discount", "tenths"} and (off := _OFF.match(side.lowered, end)):
        end = off.end()
    return start, end
