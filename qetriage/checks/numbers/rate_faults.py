"""A rate whose second half changed or is gone: per day became per week, mg/kg became mg."""

import re
from collections.abc import Iterator, Sequence

from qetriage.checks.findings import finding, shorten
from qetriage.checks.numbers import units
from qetriage.checks.numbers.matching import NumberSide
from qetriage.checks.numbers.rates import Rate, rate_words
from qetriage.checks.numbers.reading import Number
from qetriage.checks.words import blanked
from qetriage.segment import Finding

_AMOUNTS = ("mass", "volume", "amount", "data", "money")
_SLASH = re.compile("[/／]")
_JOINT = re.compile(r" ?|\s?(?:iu|ie|ui|ме|kcal|units?)\s?")
_MOST_EXAMINED = 30


def compare_rates(
    source: NumberSide, target: NumberSide, pairs: Sequence[tuple[Number, Number]]
) -> Iterator[Finding]:
    lost = _only_in(source, target)
    added = _only_in(target, source) if lost else []
    for old in lost:
        if new := next((rate for rate in added if _compete(source, old, target, rate)), None):
            message = f"“{_shown(source, old)}” became “{_shown(target, new)}”"
            yield finding("rate-changed", message, "serious", (new.start, new.end))
            return
    for before, after in pairs[:_MOST_EXAMINED]:
        place = after.shown_start, after.shown_end
        if _dropped(source, before, target, after):
            message = f"{shorten(_with_rates(source, before))} became {shorten(_with_rates(target, after))}"
            yield finding("rate-changed", message, "serious", place)
        elif rate := _dropped(target, after, source, before):
            message = f"{shorten(_with_rates(source, before))} became {shorten(_with_rates(target, after))}"
            # A translator may know from the context that a price is by the month.
            is_price = after.unit and units.dimension(after.unit) == "money"
            yield finding(
                "rate-changed", message, "doubtful" if is_price else "serious", (place[0], rate.end)
            )


def _only_in(side: NumberSide, other: NumberSide) -> list[Rate]:
    if not side.rates:
        return []
    rates = side.rates[:_MOST_EXAMINED]
    for known in other.rates[:_MOST_EXAMINED]:
        if equal := next((rate for rate in rates if rate.unit == known.unit), None):
            rates.remove(equal)
    if not rates:
        return []
    # The days of "for 5 days" do not give a "per day" that the other side has beside them.
    counted = [
        (n.start, n.shown_end) for n in other.numbers if n.unit and not n.values.isdisjoint(side.values)
    ]
    rest = blanked(other.lowered, [*counted, *(rate[:2] for rate in other.rates)])
    return [rate for rate in rates if not rate_words(other.words).mentions(rate.unit, rest)]


def _compete(source: NumberSide, old: Rate, target: NumberSide, new: Rate) -> bool:
    if old.unit.partition("-")[0] == new.unit.partition("-")[0]:
        # With other digits the amount may be converted, which is for the check of numbers to say.
        return not (source.unmatched and target.unmatched)
    return source.text[old.start] == target.text[new.start] == "/"


def _dropped(side: NumberSide, number: Number, other: NumberSide, equal: Number) -> Rate | None:
    is_amount = number.unit and units.dimension(number.unit) in _AMOUNTS
    if not (is_amount or "/" in side.after(number, 8)) or not (words := rate_words(other.words)).is_listed:
        return None
    # What follows a slash there may be an abbreviation that we lack.
    slashes = {slash.start() for slash in _SLASH.finditer(other.text, equal.end, equal.end + 20)}
    if (number.unit and not is_amount) or slashes - {rate.start for rate in other.rates}:
        return None
    return next(
        (rate for rate in _rates_after(side, number) if not words.mentions(rate.unit, other.lowered)), None
    )


def _rates_after(side: NumberSide, number: Number) -> Iterator[Rate]:
    """Both of "5 mg/kg a day"."""
    end = number.shown_end
    for rate in side.rates[:_MOST_EXAMINED]:
        if rate.start >= end and _JOINT.fullmatch(side.lowered, end, rate.start):
            end = rate.end
            yield rate


def _with_rates(side: NumberSide, number: Number) -> str:
    return side.text[
        number.shown_start : max([number.shown_end, *(rate.end for rate in _rates_after(side, number))])
    ]


def _shown(side: NumberSide, rate: Rate) -> str:
    return shorten(side.text[rate.start : rate.end])
