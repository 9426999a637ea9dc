"""A number in words that became another: two to trois, once to deux fois, six weeks to six mois.

Words come and go in good translations, so a fault needs a number on each side that the other side lacks.
"""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from qetriage.checks.numbers import units
from qetriage.checks.numbers.explaining import conversion_of
from qetriage.checks.numbers.fractions import Share
from qetriage.checks.numbers.matching import NumberSide
from qetriage.checks.numbers.periods import PERIODS
from qetriage.checks.numbers.rates import Rate, rate_words
from qetriage.checks.numbers.reading import Number
from qetriage.checks.numbers.spelling import HALF, Wording
from qetriage.checks.words import blanked

# Languages count these from different ends, or on different clocks.
_COUNTED_OTHERWISE = re.compile(
    r"floor|stor(?:e?y|ies)|grade|\bstock|etage|étage|piso|planta|этаж|階|楼|층|o.clock|\b[ap]\.?m\b|\buhr\b|"
    r"quarter (?:to|past)|viertel|every (?:other|second)|but one|\bpast\b"
)
# Half a pound is a quarter of a kilo, and a quarter to three is "dreiviertel drei".
_OTHER_WHOLE = re.compile(r"pound|pint|mile|inch|gallon|ounce|quarter (?:to|past|after)|half past|\buhr\b")
_NO_FRACTION = re.compile("%|per ?cent|trimest|quartal|semest|average|medium|middle|means|district")
_SHORT = 100  # characters
_NEAR = 25  # characters
_MONTH = re.compile(r"[月월]|tháng")
_MOST_EXAMINED = 30


def changed_words(source: NumberSide, target: NumberSide) -> Iterator[tuple[str, Number, Number]]:
    """The id of each fault, with the source's number and the target's."""
    if not (source.spelled or source.unmatched) or not (source.spelled or target.spelled):
        return
    if not (lost := _candidates(source)):
        return
    added = _candidates(target)
    for old, new, is_only in _take_equals(source, lost, target, added):
        if _has_other_unit(source, old, target, new, is_only):
            yield "unit-changed", old, new
        elif is_only and (_is_turned(source, old, target, new) or _is_turned(target, new, source, old)):
            yield "rate-changed", old, new
    rivals = [(old, new) for old in lost for new in added if _compete(source, old, target, new)]
    taken: set[Number] = set()
    for old, new in sorted(rivals, key=lambda pair: _distance(source, pair[0], target, pair[1]))[
        :_MOST_EXAMINED
    ]:
        if (
            taken.isdisjoint((old, new))
            and _is_missing(source, old, target, new)
            and _is_missing(target, new, source, old)
        ):
            taken |= {old, new}
            yield "number-changed", old, new


def changed_fraction(source: NumberSide, target: NumberSide) -> tuple[Share, Share] | None:
    if len(source.fractions) != 1 or len(target.fractions) != 1:
        return None
    (old,), (new,) = source.fractions, target.fractions
    before, after = (
        side.lowered[max(0, at.start - 24) : at.end + 24] for side, at in ((source, old), (target, new))
    )
    if old.value == new.value or _OTHER_WHOLE.search(f"{before} {after}"):
        return None
    # "Un tiers" may be a third party, and the source's quarter "una cuarta parte".
    for side, own, other in ((source, old, new), (target, new, old)):
        rest = Wording(blanked(side.text, [own[:2]]), side.words)
        if _NO_FRACTION.search(side.lowered) or rest.gives(Decimal(other.value.denominator)):
            return None
    return old, new


def _take_equals(
    source: NumberSide, lost: list[Number], target: NumberSide, added: list[Number]
) -> Iterator[tuple[Number, Number, bool]]:
    """Takes pairs out of both lists, and says of each whether there was no other choice."""

    def distance(old: Number, new: Number) -> float:
        return _distance(source, old, target, new)

    equals = [(old, new) for old in lost for new in added if old.values & new.values]
    equals.sort(key=lambda pair: (pair[0].is_faint, pair[0].unit != pair[1].unit, distance(*pair)))
    choices = Counter(number for pair in equals for number in pair)
    for old, new in equals:
        # An article further off is not the "one" that stands where the target has "two".
        is_chance = (
            new.is_faint
            and not new.unit
            and any(not rival.is_faint and distance(old, rival) < distance(old, new) for rival in added)
        )
        if old in lost and new in added and not is_chance:
            lost.remove(old)
            added.remove(new)
            yield old, new, choices[old] == choices[new] == 1


def _candidates(side: NumberSide) -> list[Number]:
    """The 1 of 1日2回 is the "a" of "twice a day"."""
    # "A mile off" and "a foot in the door" are no measurements.
    spelled = [
        n for n in side.spelled if n.unit in PERIODS[1:] or side.lowered[n.start : n.end] not in ("a", "an")
    ]
    numbers = [*side.unmatched[:_MOST_EXAMINED], *spelled]
    return [number for number in numbers if number.values != {1} or not _opens_rate(side, number, numbers)]


def _opens_rate(side: NumberSide, number: Number, numbers: list[Number]) -> bool:
    if all(rate.start != number.start for rate in side.rates):
        return False
    # With no amount before it, "a week" is one week.
    return side.words.language != "en" or any(
        0 < number.start - known.end < _NEAR for known in (*numbers, *side.numbers)
    )


def _is_turned(side: NumberSide, number: Number, other: NumberSide, equal: Number) -> bool:
    """Twice a day is not every two days."""
    return (
        not number.unit
        and number.values != {1}
        and any(rate.unit == equal.unit for rate in _rates_at(side, number))
        and not _rates_at(other, equal)
    )


def _has_other_unit(source: NumberSide, old: Number, target: NumberSide, new: Number, is_only: bool) -> bool:
    if not (old.unit and new.unit) or units.is_conversion(1, old.unit, 1, new.unit):
        return False
    if old.unit == new.unit or not units.dimension(old.unit) == units.dimension(new.unit) != "money":
        return False
    if old.is_faint or new.is_faint:  # "one second" is any short while
        is_only = False
        if {old.unit, new.unit} <= set(PERIODS[:2]):
            return False
    return is_only or not (_names_unit(target, old.unit) or _names_unit(source, new.unit))


def _compete(source: NumberSide, old: Number, target: NumberSide, new: Number) -> bool:
    """Whether the two may count the same thing."""
    if (old.digits and new.digits) or (old.is_faint and new.is_faint):
        return False
    if any(number.digits and not (number.unit or number.digits.isdigit()) for number in (old, new)):
        return False
    low, high = sorted(max(number.values, default=Decimal(0)) for number in (old, new))
    is_year = high > 1000 and any(len(number.digits) == 4 for number in (old, new))
    # The "stovky" of "dvě stovky" may be a word for hundreds that we lack.
    is_half_read = any(high == low * 10**power for power in (2, 3, 6, 9)) and not (old.unit and new.unit)
    if is_half_read or (is_year and "year" not in (old.form, new.form)):
        return False
    distance = _distance(source, old, target, new)
    if (old.form == "ordinal") != (new.form == "ordinal") and (
        distance > _NEAR or high > 100 or old.is_faint or new.is_faint
    ):
        return False
    is_alike = bool(old.unit and new.unit) and units.dimension(old.unit) == units.dimension(new.unit)
    if not is_alike and any(
        unit and not _names_unit(side, unit) for side, unit in ((target, old.unit), (source, new.unit))
    ):
        return False
    near = source.around(old, 24) + " " + target.around(new, 24)
    if high - low in (1, 12) and (_COUNTED_OTHERWISE.search(near) or HALF.search(near)):
        return False
    if old.is_faint or new.is_faint:
        has_rates = _rates_at(source, old) and _rates_at(target, new)
        if has_rates or (old.unit and old.unit == new.unit):
            return True
        # An article beside "32" or "3D" is chance.
        if (high > 10 and (old.digits or new.digits)) or source.is_dimension(old) or target.is_dimension(new):
            return False
        is_close = len(source.text) <= _SHORT or old.form == new.form == "ordinal"
        # "Five-time" may be one word there, which we cannot read.
        is_close = is_close and source.after(old, 1) != "-" and target.after(new, 1) != "-"
        return is_close and distance < _NEAR and bool(old.unit) == bool(new.unit)
    return is_alike or distance < 3 * _NEAR


def _is_missing(side: NumberSide, number: Number, other: NumberSide, rival: Number) -> bool:
    if conversion_of(side, number, other):
        return False
    if number.values == {1}:
        return True
    # Twice a day may be once in the morning and once at night.
    if (
        rival.values == {1}
        and other.lowered.count(other.lowered[rival.start : rival.end + 4]) in number.values
    ):
        return False
    for value in number.values:
        # The rival may be all that was read of a longer name.
        if value > 10 and rival.values & {10, value % 10, value % 100} and other.wording.gives(value):
            return False
        if value in other.wording.months and (number.digits or _MONTH.search(side.around(number, 6))):
            return False
    read = [(known.start, known.shown_end) for known in other.spelled] + [rate[:2] for rate in other.rates]
    return not any(map(Wording(blanked(other.text, read), other.words).gives, number.values))


def _rates_at(side: NumberSide, number: Number) -> list[Rate]:
    return [rate for rate in side.rates if rate.start - number.end < 10 and number.start - rate.end < 3]


def _names_unit(side: NumberSide, unit: str) -> bool:
    if unit in PERIODS:
        return rate_words(side.words).mentions(unit, side.lowered)
    return side.wording.names_unit(unit) or any(
        number.unit == unit for number in (*side.numbers, *side.spelled)
    )


def _distance(source: NumberSide, old: Number, target: NumberSide, new: Number) -> float:
    """How many characters of the source the two would be apart, were the word order the same."""
    return abs(old.start - new.start * len(source.text) / len(target.text))
