"""Decides which differences between the numbers of two sides are faults."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from qetriage.checks.findings import Weight, counterpart, finding, shorten
from qetriage.checks.numbers import units
from qetriage.checks.numbers.matching import Side, match
from qetriage.checks.numbers.reading import Number
from qetriage.checks.numbers.vocabulary import vocabulary
from qetriage.checks.options import CheckOptions
from qetriage.checks.words import without_addresses
from qetriage.segment import Finding, Segment

IDS = ("number-changed", "number-lost", "number-added", "unit-changed")

_DIGIT = re.compile(r"\d")
_NEGATIVE = re.compile(r"(?:^|[^\d\s%]\s|[(=:])[-−]\Z")
_ANY_MINUS = re.compile(r"[-−–‐‑－▲]|m[ie]n[uo]s|moins|meno|мин|мін|零下|负|マイナス|氷点下|영하|마이너스|null|zero|zéro|cero|нул|eksi|neg", re.IGNORECASE)
_LOOSE_UNIT = re.compile(rf"[\s-]?({'|'.join(units.LOOSE_FACTORS)})")
_MOST_EXAMINED = 30


def check(segment: Segment, options: CheckOptions) -> Iterator[Finding]:
    if not _DIGIT.search(segment.source.prose) and not _DIGIT.search(segment.target.prose):
        return
    source = Side(without_addresses(segment.source.prose), vocabulary(segment.pair.source))
    target = Side(without_addresses(segment.target.prose), vocabulary(segment.pair.target))
    for old, new in match(source, target):
        yield from _same_value(source, old, target, new)
    lost, added = _unexplained(source, target), _unexplained(target, source)
    if (lost or added) and len(source.unmatched) == len(target.unmatched) == 1:
        lost, added = source.unmatched, target.unmatched
    for old, new in zip_longest(lost, added):
        if old and new:
            yield _became("number-changed", source, old, target, new)
        elif old:
            place = counterpart(segment.source, old.start, segment.target)
            yield finding("number-lost", f"{shorten(source.shown(old))} is missing", _weight(source, old, target), place)
        else:
            message = f"{shorten(target.shown(new))} is not in the source"
            yield finding("number-added", message, _weight(target, new, source), (new.shown_start, new.shown_end))


def _became(check_id: str, source: Side, old: Number, target: Side, new: Number) -> Finding:
    message = f"{shorten(source.shown(old))} became {shorten(target.shown(new))}"
    return finding(check_id, message, "serious", (new.shown_start, new.shown_end))


def _same_value(source: Side, old: Number, target: Side, new: Number) -> Iterator[Finding]:
    if old.unit and new.unit and old.unit != new.unit and _units_conflict(source, old, target, new):
        yield _became("unit-changed", source, old, target, new)
    elif _NEGATIVE.search(source.before(old, 3)) and old.start > 1 and not _ANY_MINUS.search(target.before(new, 12) + target.after(new, 24)):
        message = f"-{shorten(source.shown(old))} has lost its minus sign"
        yield finding("number-changed", message, "serious", (new.shown_start, new.shown_end))


def _units_conflict(source: Side, old: Number, target: Side, new: Number) -> bool:
    """Short symbols are words in other languages, so units of two dimensions must both be unmistakable."""
    if units.dimension(old.unit) == units.dimension(new.unit):
        return True
    symbols = (side.text[number.end : number.shown_end].strip() for side, number in ((source, old), (target, new)))
    return all(len(symbol) > 1 and symbol in units.SYMBOLS for symbol in symbols)


def _unexplained(side: Side, other: Side) -> list[Number]:
    return [number for number in side.unmatched[:_MOST_EXAMINED] if not _is_explained(side, number, other)]


def _is_explained(side: Side, number: Number, other: Side) -> bool:
    if number.digits == "00" or any(map(other.wording.gives, number.values)):
        return True
    if any(map(other.wording.names_month, number.values)):
        return True
    candidates = other.numbers[:_MOST_EXAMINED]
    if any(_converts(side, number, known) or _converts(other, known, number) for known in candidates):
        return True
    # Chinese writes the 1990s as the 90s of the 20th century.
    return side.after(number, 3).strip().startswith(("世纪", "世紀")) and any(len(known.digits) == 4 for known in candidates)


def _converts(side: Side, number: Number, converted: Number) -> bool:
    loose = _LOOSE_UNIT.match(side.text, number.end)
    for value in map(float, number.values):
        for result in map(float, converted.values):
            if number.unit and converted.unit and units.is_conversion(value, number.unit, result, converted.unit):
                return True
            factors = units.LOOSE_FACTORS[loose[1]] if loose and converted.unit != number.unit or loose and not number.unit else ()
            if any(abs(value * factor - result) <= units.ROUNDING * result for factor in factors):
                return True
    return False


def _weight(side: Side, number: Number, other: Side) -> Weight:
    """Some numbers come and go in good translations."""
    in_name = re.fullmatch("[A-Za-z]", side.before(number, 1))
    repeated = any(known.values & number.values for known in other.numbers)
    small = number.digits.isdigit() and len(number.digits) <= 2 and not number.scaled
    maybe_a_word = number.digits == "1" or (small and not other.wording.has_number_names)
    return "doubtful" if in_name or repeated or maybe_a_word else "serious"
