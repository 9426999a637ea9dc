"""Decides which differences between the numbers of two sides are faults."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from qetriage.checks.findings import Weight, counterpart, finding, shorten
from qetriage.checks.numbers.equals import became, compare_equals
from qetriage.checks.numbers.explaining import unexplained
from qetriage.checks.numbers.matching import NumberSide, match
from qetriage.checks.numbers.reading import Number
from qetriage.checks.numbers.vocabulary import vocabulary
from qetriage.checks.options import CheckOptions
from qetriage.segment import Finding, Segment

IDS = ("number-changed", "number-lost", "number-added", "unit-changed")

_DIGIT = re.compile(r"\d")
_OFTEN_SPELLED = frozenset(map(str, (*range(20), *range(20, 101, 10))))


def check(segment: Segment, options: CheckOptions) -> Iterator[Finding]:
    if not _DIGIT.search(segment.source.prose) and not _DIGIT.search(segment.target.prose):
        return
    source = NumberSide(segment.source.prose, vocabulary(segment.pair.source))
    target = NumberSide(segment.target.prose, vocabulary(segment.pair.target))
    yield from compare_equals(source, target, match(source, target))
    lost, added = unexplained(source, target), unexplained(target, source)
    if (lost or added) and len(source.unmatched) == len(target.unmatched) == 1:
        lost, added = source.unmatched, target.unmatched
    for old, new in zip_longest(lost, added):
        if old and new:
            yield became("number-changed", source, old, target, new)
        elif old:
            place = counterpart(segment.source, old.start, segment.target)
            yield finding(
                "number-lost", f"{shorten(source.shown(old))} is missing", _weight(source, old, target), place
            )
        else:
            message = f"{shorten(target.shown(new))} is not in the source"
            yield finding(
                "number-added", message, _weight(target, new, source), (new.shown_start, new.shown_end)
            )


def _weight(side: NumberSide, number: Number, other: NumberSide) -> Weight:
    """Some numbers come and go in good translations."""
    in_name = re.search("(?:[A-Za-z]|[A-Z]{2}-)$", side.before(number, 3))
    repeated = not other.values.isdisjoint(number.values)
    small = number.digits in _OFTEN_SPELLED and not number.scaled
    maybe_a_word = small and not other.wording.has_number_names
    # Japanese and Korean count in digits what other languages leave to an article, a prefix or "a few".
    counted = (
        number.digits in tuple("123")
        and side.words.language in ("ja", "ko", "zh")
        and not side.is_time(number)
    )
    aside = (
        number.unit
        and side.text[number.shown_start - 1 : number.shown_start] == "("
        and "(" not in other.text
    )
    idiom = number.digits == "100" and re.match(r" ?(?:%|per ?cent) (?:certain|sure)", side.after(number, 20))
    return "doubtful" if in_name or repeated or maybe_a_word or counted or aside or idiom else "serious"
