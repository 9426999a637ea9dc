"""What can still be wrong with a number whose digits are right: its unit, its sign, its separator."""

import re
from collections.abc import Iterator, Sequence

from qetriage.checks.findings import Weight, finding, shorten
from qetriage.checks.numbers import units
from qetriage.checks.numbers.matching import NumberSide
from qetriage.checks.numbers.reading import Number
from qetriage.checks.numbers.signs import compare_signs
from qetriage.segment import Finding

_NEGATIVE = re.compile(r"(?:[^\d\s%]\s|[(=])[-−]\Z")
_ANY_MINUS = re.compile(
    r"[-−–—‐‑－▲(]|m[ie]n[uo]s|moins|meno|мин|мін|零下|负|マイナス|氷点下|영하|마이너스|null|z[eé]ro|cero|нул|eksi|neg|below|"
    r"down|loss|less",
    re.IGNORECASE,
)
_MOST_EXAMINED = 200


def compare_equals(
    source: NumberSide, target: NumberSide, pairs: Sequence[tuple[Number, Number]]
) -> Iterator[Finding]:
    yield from compare_signs(source, target, pairs[:_MOST_EXAMINED])
    gained = {new.unit: new for old, new in pairs if new.unit and new.unit != old.unit}
    for old, new in pairs[:_MOST_EXAMINED]:
        if (
            old.unit
            and old.unit != new.unit
            and old.unit in gained
            and old.values.isdisjoint(gained[old.unit].values)
        ):
            yield became("number-changed", source, old, target, gained[old.unit])
        elif old.unit != new.unit:
            yield from _other_unit(source, old, target, new)
        if _lost_minus(source, old, target, new):
            yield finding(
                "number-changed", f"-{_shown(source, old)} has lost its minus sign", "serious", _place(new)
            )
        elif _lost_minus(target, new, source, old):
            yield finding(
                "number-changed",
                f"{_shown(source, old)} became -{_shown(target, new)}",
                "serious",
                _place(new),
            )
        elif old.values and new.values and old.values.isdisjoint(new.values):
            message = f"{_shown(target, new)} keeps the source's separator, which means something else here"
            yield finding("number-changed", message, "doubtful", _place(new))


def became(
    check_id: str,
    source: NumberSide,
    old: Number,
    target: NumberSide,
    new: Number,
    weight: Weight = "serious",
) -> Finding:
    before, after = source.shown(old), target.shown(new)
    if bool(old.unit) != bool(new.unit):  # or the unit would seem to be lost too
        before, after = source.text[old.start : old.end], target.text[new.start : new.end]
    return finding(check_id, f"{shorten(before)} became {shorten(after)}", weight, _place(new))


def _other_unit(source: NumberSide, old: Number, target: NumberSide, new: Number) -> Iterator[Finding]:
    if old.unit and new.unit:
        # Short symbols are words in other languages, so units of two dimensions must both be unmistakable.
        if units.dimension(old.unit) == units.dimension(new.unit) or (
            _symbol(source, old) and _symbol(target, new)
        ):
            # "About 30 yards" may fairly be "about 30 metres".
            roughly_same = units.is_conversion(1, old.unit, 1, new.unit)
            yield became("unit-changed", source, old, target, new, "doubtful" if roughly_same else "serious")
    elif _is_dropped(source, old, target):
        yield finding(
            "unit-changed", f"{_shown(source, old)} has lost its unit", _weight(old, target), _place(new)
        )
    elif _is_dropped(target, new, source):
        yield finding(
            "unit-changed", f"{_shown(target, new)} has no unit in the source", "doubtful", _place(new)
        )


def _is_dropped(side: NumberSide, number: Number, other: NumberSide) -> bool:
    """Whether the other side has this unit nowhere, as a symbol or as a word."""
    if not _symbol(side, number) or number.unit not in units.UNITS or not other.words.names_of(number.unit):
        return False
    text = other.text.lower()
    symbols = units.UNITS[number.unit].symbols.lower().replace("°", "").split()
    return not any(symbol in text for symbol in symbols) and not other.wording.names_unit(number.unit)


def _weight(number: Number, other: NumberSide) -> Weight:
    """Other scripts have abbreviations of their own, which we do not know."""
    is_amount = units.dimension(number.unit) in ("mass", "volume", "length")
    return "serious" if is_amount and other.words.uses_listed_symbols else "doubtful"


def _lost_minus(side: NumberSide, number: Number, other: NumberSide, equal: Number) -> bool:
    return bool(_NEGATIVE.search(side.before(number, 3))) and not _ANY_MINUS.search(
        other.before(equal, 16) + other.after(equal, 24)
    )


def _symbol(side: NumberSide, number: Number) -> bool:
    symbol = side.text[number.end : number.shown_end].strip()
    return len(symbol) > 1 and symbol in units.SYMBOLS


def _shown(side: NumberSide, number: Number) -> str:
    return shorten(side.shown(number))


def _place(number: Number) -> tuple[int, int]:
    return number.shown_start, number.shown_end
