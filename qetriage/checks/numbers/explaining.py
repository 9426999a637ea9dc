"""Good reasons for a number to have no equal on the other side: it is in words there, or converted."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from qetriage.checks.numbers import units
from qetriage.checks.numbers.matching import NumberSide
from qetriage.checks.numbers.rates import rate_words
from qetriage.checks.numbers.reading import Number
from qetriage.checks.numbers.spelling import HALF

# English words for measures that translators convert, whatever the target calls the result.
_FACTORS = {
    "mph": (1.609, 0.447), "mile": (1.609, 1609, 1.852), "feet": (0.3048, 30.48), "foot": (0.3048, 30.48),
    "ft": (0.3048, 30.48), "inch": (2.54, 25.4), "yard": (0.9144,), "pound": (0.4536, 453.6),
    "lb": (0.4536, 453.6), "stone": (6.35,), "acre": (0.4047, 4047, 0.004047), "sq": (0.0929, 2.59),
    "knot": (1.852,), "pint": (0.5, 500), "oz": (28.35, 29.57), "fl": (29.57,), "ounce": (28.35, 29.57),
    "cup": (240,), "decade": (10,), "centur": (100,), "dozen": (12,),
}  # fmt: skip
_NAMES = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_MEASURE = re.compile(rf"[\s-]?({'|'.join(_FACTORS)})")
_SPELLED_MEASURE = re.compile(rf"\b(an?|{'|'.join(_NAMES)}){_MEASURE.pattern}", re.IGNORECASE)
_HEIGHT = re.compile(r"(?<!\d)([1-9])(?:[ -]?(?:foot|feet|ft)[ -]?|['’′] ?)(1[01]|[0-9])(?!\d)")
_DEGREES = re.compile(r"[ -]?(?:degree|°(?! ?C)|F\b)(?!s? C)")
_CENTURY = re.compile(r"\s?(?:世纪|世紀|세기|th.century)|\.?\s(?:Jahrh|stol|wiek|века)")
_WEEKDAY = re.compile(r"thứ \Z", re.IGNORECASE)
_WHOLE_PERIODS = (
    (60, "duration-second", "duration-minute"),
    (60, "duration-minute", "duration-hour"),
    (24, "duration-hour", "duration-day"),
    (7, "duration-day", "duration-week"),
    (3, "duration-month", "duration-quarter"),
    (12, "duration-month", "duration-year"),
)
_RADIX = re.compile(r" ?[進进진]|-?(?:ричн|ичн)")
_RADIX_NAMES = {"2": "bin", "8": "o[ck]t", "10": "(?<!hexa)d[eé][cz]", "16": "he[xk]|esad"}
_MOST_EXAMINED = 30


def unexplained(side: NumberSide, other: NumberSide) -> list[Number]:
    return [number for number in side.unmatched[:_MOST_EXAMINED] if not _is_explained(side, number, other)]


def _is_explained(side: NumberSide, number: Number, other: NumberSide) -> bool:
    if number.digits == "00" and re.search(r"\d\s?[:.h]\s?\Z", side.before(number, 4)):
        return True
    # Vietnamese numbers its weekdays.
    if _WEEKDAY.search(side.before(number, 4)) and number.digits in tuple("234567"):
        return True
    if number.digits in ("24", "7") and "24/7" in side.text[max(0, number.start - 3) : number.end + 2]:
        return True
    if number.digits == "365" and "24/7" in other.text:
        return True
    # An address that was broken up is reported as such.
    if other.prose.count(number.digits) > other.text.count(number.digits) and len(number.digits) > 2:
        return True
    if _RADIX.match(side.text, number.end) and re.search(
        _RADIX_NAMES.get(number.digits, "(?!)"), other.lowered
    ):
        return True
    if _is_noted_otherwise(side, number, other) or _is_in_fraction(side, number, other):
        return True
    return _is_in_words(side, number, other) or _is_converted(side, number, other)


def _is_noted_otherwise(side: NumberSide, number: Number, other: NumberSide) -> bool:
    if any(_is_in_era_decade(other, known, number) for known in other.unmatched[:_MOST_EXAMINED]) or any(
        _is_in_era_decade(side, number, known) for known in other.numbers
    ):
        return True
    if number.form == "year":  # given in both calendars
        return number.values <= other.values
    if _is_share(number, other):
        return True
    return any(
        number.values & {10, *known.written, 100 - max(known.values)} and _is_share(known, side)
        for known in (*other.unmatched[:_MOST_EXAMINED], *other.spelled)
        if known.form in ("tenths", "discount")
    )


def _is_in_era_decade(side: NumberSide, decade: Number, number: Number) -> bool:
    """昭和50年代 runs from 1975 to 1984."""
    if decade.form != "year" or side.after(decade, 1) != "代":
        return False
    first = max(decade.values)
    return any(first // 10 * 10 <= value <= first + 10 for value in number.values)


def _is_in_fraction(side: NumberSide, number: Number, other: NumberSide) -> bool:
    return any(
        share.start <= number.start < share.end and share.value in {known.value for known in other.fractions}
        for share in side.fractions
    )


def _is_share(number: Number, other: NumberSide) -> bool:
    """8折 may be "80% of the price", 3割 "3 in 10" or "a third", and 20% "a fifth"."""
    if number.unit != "concentr-percent" or not (value := max(number.values, default=Decimal(0))):
        return False
    if number.form == "discount" and re.search(
        rf"(?<!\d){int(100 - value)} ?% (?:of|de[sl]?|du|vom)\b", other.text
    ):
        return True
    if number.form == "tenths" and ({value / 10, 10} <= other.values or other.wording.gives(value / 10)):
        return True
    return value in (10, 20, 25) and any(
        known.form == "ordinal" and 100 / value in known.values for known in other.spelled
    )


def _is_in_words(side: NumberSide, number: Number, other: NumberSide) -> bool:
    # One half of a score or a time is not put in words while the other half stays in digits.
    if number.digits in ("0", "1") and any(_partners(side, number, known) for known in side.numbers):
        return False
    if side.is_decade(number):
        century, decade = divmod(Decimal(number.digits), 100)
        if (
            other.wording.gives(decade)
            if decade
            else century + 1 in other.values or other.wording.gives(century + 1)
        ):
            return True
    if _CENTURY.match(side.text, number.end):
        return any(
            value // 100 + 1 in number.values for value in other.values if value < 10_000
        ) or _is_spelled(number, other)
    return _is_spelled(number, other)


def _partners(side: NumberSide, number: Number, known: Number) -> bool:
    gap = min(number.end, known.end)
    joined = max(number.start, known.start) == gap + 1 and side.text[gap] in "-:–"
    return joined and known not in side.unmatched


def _is_spelled(number: Number, other: NumberSide) -> bool:
    if any(other.wording.gives(value) or value in other.wording.months for value in number.values):
        return True
    return any(known.values & number.values for known in other.spelled)


def conversion_of(side: NumberSide, number: Number, other: NumberSide) -> Number | None:
    """The same amount on the other side, in another unit or notation."""
    # With nothing missing on the other side, this may be a conversion given beside the original.
    candidates = (other.unmatched or (other.numbers if number.unit else []))[:_MOST_EXAMINED]
    for known in candidates:
        if _converts(side, number, known) or _converts(other, known, number):
            return known
    for known in other.spelled:
        is_noted = {number.form, known.form} - {"cardinal", "ordinal"} and number.values & known.values
        if is_noted or _converts(side, number, known) or _converts(other, known, number):
            return known
    return None


def _is_converted(side: NumberSide, number: Number, other: NumberSide) -> bool:
    if conversion_of(side, number, other) or any(
        _near(result, number) for result in _spelled_measures(other.text)
    ):
        return True
    return any(
        rate_words(other.words).mentions(whole, other.lowered) and _says(other, Fraction(value) / count)
        for count, unit, whole in _WHOLE_PERIODS
        if number.unit == unit
        for value in number.values
    )


def _says(side: NumberSide, periods: Fraction) -> bool:
    """90 minutes are an hour and a half, and every 12 hours is twice a day."""
    if periods == 1 or (periods == Fraction(3, 2) and HALF.search(side.lowered)):
        return True
    if any(share.value == periods for share in side.fractions):
        return True
    return periods.numerator == 1 and bool(side.rates) and side.wording.gives(Decimal(periods.denominator))


def _converts(side: NumberSide, number: Number, converted: Number) -> bool:
    unit, new_unit = ((each.range_end or each).unit for each in (number, converted))
    if unit and new_unit:
        if unit == new_unit:
            return False
        pairs = ((float(value), float(result)) for value in number.values for result in converted.values)
        if any(units.is_conversion(value, unit, result, new_unit) for value, result in pairs):
            return True
    return any(_near(result, converted) for result in _metric_values(side, number))


def _metric_values(side: NumberSide, number: Number) -> Iterator[float]:
    for height in _HEIGHT.finditer(side.text, max(0, number.start - 8), number.end + 10):
        if number.start in (height.start(1), height.start(2)):
            metres = (12 * int(height[1]) + int(height[2])) * 0.0254
            yield from (metres, 100 * metres)
    for value in map(float, number.values):
        if measure := _MEASURE.match(side.text, (number.range_end or number).end):
            yield from (value * factor for factor in _FACTORS[measure[1]])
        elif side.words.language == "en" and _DEGREES.match(side.text, (number.range_end or number).end):
            yield (value - 32) * 5 / 9


def _spelled_measures(text: str) -> Iterator[float]:
    for name, measure in _SPELLED_MEASURE.findall(text):
        count = _NAMES.index(name.lower()) + 1 if name.lower() in _NAMES else 1
        yield from (count * factor for factor in _FACTORS[measure.lower()])


def _near(value: float, number: Number) -> bool:
    return any(
        abs(value - float(known)) <= max(units.ROUNDING * float(known), 0.6 * (known >= 2))
        for known in number.values
    )
