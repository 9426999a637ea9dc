"""Decides which differences between the numbers of two sides are faults."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from qetriage.checks.findings import Weight, counterpart, finding, shorten
from qetriage.checks.numbers.equals import became, compare_equals
from qetriage.checks.numbers.explaining import unexplained
from qetriage.checks.numbers.matching import NumberSide, match
from qetriage.checks.numbers.rate_faults import compare_rates
from qetriage.checks.numbers.reading import Number
from qetriage.checks.numbers.vocabulary import vocabulary
from qetriage.checks.numbers.word_faults import changed_fraction, changed_words
from qetriage.checks.options import CheckOptions
from qetriage.segment import Finding, Segment

IDS = ("number-changed", "number-lost", "number-added", "unit-changed", "rate-changed", "comparison-changed")

_DIGIT = re.compile(r"\d")
_IDIOM = re.compile(r"100 ?(?:%|per ?cent) (?:certain|sure)|\bnot 100 ?%|\bno\. ?1\b")
_OFTEN_SPELLED = frozenset(map(str, (*range(20), *range(20, 101, 10))))


def check(segment: Segment, options: CheckOptions) -> Iterator[Finding]:
    source = NumberSide(segment.source.prose, vocabulary(segment.pair.source))
    has_amount = source.numbers or source.spelled or source.rates or source.fractions
    if not (has_amount or _DIGIT.search(segment.target.prose)):
        return
    target = NumberSide(segment.target.prose, vocabulary(segment.pair.target))
    pairs = match(source, target)
    yield from compare_equals(source, target, pairs)
    yield from compare_rates(source, target, pairs)
    if shares := changed_fraction(source, target):
        was, now = (
            shorten(side.text[at.start : at.end]) for side, at in zip((source, target), shares, strict=True)
        )
        yield finding("number-changed", f"{was} became {now}", "serious", shares[1][:2])
        source.set_aside(shares[0])
        target.set_aside(shares[1])
    lost, added = unexplained(source, target), unexplained(target, source)
    if (lost or added) and len(source.unmatched) == len(target.unmatched) == 1:
        lost, added = source.unmatched, target.unmatched
    for check_id, before, after in changed_words(source, target):
        if not (lost and added and (before.digits or after.digits)):
            yield became(check_id, source, before, target, after)
            lost, added = [n for n in lost if n is not before], [n for n in added if n is not after]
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
    in_name = re.search("(?:[A-Za-z]|[A-Z]{2}-)$", side.before(number, 3)) or side.is_dimension(number)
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
    idiom = any(match.start() <= number.start < match.end() for match in _IDIOM.finditer(side.lowered))
    return "doubtful" if in_name or repeated or maybe_a_word or counted or aside or idiom else "serious"
