"""Reads the numbers that a text writes in digits."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import pairwise
from math import prod

from qetriage.checks.numbers.han import HAN_SCALES
from qetriage.checks.numbers.notations import Notation, gregorian_readings
from qetriage.checks.numbers.units import CURRENCIES, SYMBOLS, dimension
from qetriage.checks.numbers.vocabulary import Vocabulary
from qetriage.checks.words import fold

_GROUP_SPACE = " \u00a0\u202f\u2009'’"
_NUMERAL = re.compile(
    rf"\d{{1,3}}(?:[{_GROUP_SPACE}]\d{{3}}(?!\d))++(?:[.,]\d++)?|(?:(?<![^\s(=<>])\.)?\d++(?:，\d{{3}}(?![\d.]))*+(?:[.,٫٬．·]\d++)*+"
)
_DIGITS = re.compile(r"\d+")
_SIGNS = str.maketrans("٫٬．，·", ".,.,.")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:([., ])[0-9]{2,3})*?([., ])[0-9]{3}")
_DATE = re.compile(r"[0-3]?[0-9]\.[0-3]?[0-9]\.(?:[12][0-9])?[0-9]{2}|[12][0-9]{3}\.[01]?[0-9]\.[0-3]?[0-9]")
_HAN_SCALE = re.compile(f" ?[多余여]?([{''.join(HAN_SCALES)}]+)(?!분|分[点之比]|克|米(?!ドル)|瓦|卡|赫|字节)")
_SYMBOL = re.compile(
    r"[%％٪‰℃℉$€£]|(?:[mµμk]?g|mcg|[mµμ]?[lL]|мк?г|мл)(?= ?/)|"
    r"[°º]?[A-Za-zµμА-я]++(?:/(?:h\b|ч(?![а-я])))?"
    r"(?![\wÀ-ỿ'’²³-]| ?/ ?(?:[hu]\b|ч|ora|tim|sa|год|Std|jam|gi))",
    re.ASCII,
)
_PER = re.compile(r"/| (?:per|pro|par|por|an|в|за|na) ")
_RANGE = re.compile(r"\s?(?:[-–~〜x×]|[^\W\d]{1,4})\s?")
_LONGEST_NUMERAL = 40
_LOOK_AHEAD = 32


@dataclass(slots=True, eq=False)
class Number:
    start: int
    end: int
    digits: str  # in ASCII, with its separators; empty for a number in words
    written: frozenset[Decimal]  # the values that the digits may stand for
    values: frozenset[Decimal]  # the same, times "million" or the like
    parts: list["Number"] = field(default_factory=list)  # for "5.30", which may be a time
    unit: str = ""
    shown_start: int = 0
    shown_end: int = 0
    range_end: "Number | None" = None  # the 4 of "2 to 4 inches", whose unit is this number's too
    form: str = "cardinal"  # or "ordinal", or the kind of a Notation
    is_faint: bool = False  # often no number at all: "un", "neuf", the 1 of 1つ

    @property
    def scaled(self) -> bool:
        return self.values.isdisjoint(self.written) and bool(self.values)


def read_numbers(text: str, words: Vocabulary) -> list[Number]:
    numbers: list[Number] = []
    last_scale = 0
    for number in _numerals(text, words):
        scale = 0
        if (han := _HAN_SCALE.match(text, number.end)) and len(han[1]) < 4:
            scale = prod(HAN_SCALES[character] for character in han[1])
            number.end = han.end()
            number.values = frozenset(value * scale for value in number.written)
        if _continues(text, numbers, number, last_scale):
            number = _joined(numbers.pop(), number, last_scale, scale)
        numbers.append(number)
        last_scale = scale
    for number in numbers:
        read_suffixes(text, number, words)
        number.is_faint = number.values == {1}
        if number.digits.isdigit() and len(number.digits) <= 4 and not number.scaled:
            readings = gregorian_readings(
                int(number.digits), text, number.start + len(number.digits), words.language
            )
            number.values |= frozenset(map(Decimal, readings))
    for first, last in pairwise(numbers):
        if not first.unit and last.start - first.end < 8 and _RANGE.fullmatch(text, first.end, last.start):
            first.range_end = last
    return numbers


def noted_number(notation: Notation, replaced: list[Number]) -> Number:
    """One number for all the digits of a notation. With none, it is in words."""
    start, end, kind, value = notation
    digits, written = (replaced[0].digits, replaced[0].written) if replaced else ("", frozenset[Decimal]())
    unit = "" if kind == "year" else "concentr-percent"
    return Number(start, end, digits, written, frozenset((value,)), [], unit, start, end, form=kind)


def _numerals(text: str, words: Vocabulary) -> Iterator[Number]:
    for match in _NUMERAL.finditer(text):
        signs = match[0].translate(_SIGNS)
        digits = "".join(
            str(unicodedata.decimal(sign, " " if sign in _GROUP_SPACE else sign)) for sign in signs
        )
        number = _number(match.start(), digits, words)
        if _DATE.fullmatch(digits):
            yield from number.parts
        elif not number.values and "." in digits and "," in digits:  # a list without spaces: 1.5,2.5
            yield from (
                _number(match.start() + item.start(), item[0], words) for item in re.finditer("[^,]+", digits)
            )
        else:
            yield number


def _number(start: int, digits: str, words: Vocabulary) -> Number:
    values = _values(digits, words.decimal_sign)
    parts = (
        []
        if digits.isdigit()
        else [_number(start + part.start(), part[0], words) for part in _DIGITS.finditer(digits)]
    )
    return Number(start, start + len(digits), digits, values, values, parts, "", start, start + len(digits))


def _values(digits: str, decimal_sign: str) -> frozenset[Decimal]:
    if len(digits) > _LONGEST_NUMERAL:
        return frozenset()
    if digits.isdigit():
        return frozenset((Decimal(digits),))
    values = set()
    whole, sign, fraction = re.split("([., ])(?=[0-9]*$)", digits)
    grouped = _GROUPED.fullmatch(digits)
    if grouped and grouped[1] in (None, sign) and (grouped[1] or sign != decimal_sign):
        values.add(Decimal(re.sub("[., ]", "", digits)))
    is_decimal = (
        sign != " " and sign not in whole and (not whole or whole.isdigit() or _GROUPED.fullmatch(whole))
    )
    if is_decimal and not (values and decimal_sign):
        values.add(Decimal(f"0{re.sub('[., ]', '', whole)}.{fraction}"))
    return frozenset(values)


def _continues(text: str, numbers: list[Number], number: Number, last_scale: int) -> bool:
    """Whether this is the rest of a number such as 1億2000万."""
    if not last_scale or not number.values or not numbers[-1].values:
        return False
    return (
        text[numbers[-1].end : number.start] in ("", " ")
        and min(number.written) < last_scale
        and number.start - numbers[-1].start < _LONGEST_NUMERAL
    )


def _joined(first: Number, rest: Number, first_scale: int, scale: int) -> Number:
    head, tail = max(first.values), max(rest.values)
    myriad = max((size for size in (10**4, 10**8, 10**12) if size <= scale), default=0)
    if myriad > first_scale:  # 2천5백만 is 2,500 times 10,000
        head += head % 10**4 * (myriad - 1)
    return replace(first, end=rest.end, values=frozenset((head + tail,)), parts=[])


def read_suffixes(text: str, number: Number, words: Vocabulary) -> None:
    position = number.end + (text[number.end : number.end + 1] in tuple(" \u00a0\u202f-"))
    if scale := words.scale_at(fold(text[position : position + _LOOK_AHEAD])):
        length, size = scale
        scaled = frozenset(value * size for value in number.values)
        if length == 1 and text[number.start - 1 : number.start] not in CURRENCIES:
            number.values |= scaled  # "5m" is five million, or five metres
        else:
            number.values, number.end = scaled, min(position + length, len(text))
            position = number.end + text[number.end : number.end + 1].isspace()
    number.shown_end = number.end
    if (before := text[number.start - 1 : number.start]) in CURRENCIES:
        number.unit, number.shown_start = CURRENCIES[before], number.start - 1
    elif (symbol := _SYMBOL.match(text, position)) and symbol[0] in SYMBOLS:
        number.unit, number.shown_end = SYMBOLS[symbol[0]], symbol.end()
    elif unit := words.unit_at(fold(text[position : position + _LOOK_AHEAD])):
        end = min(position + unit[0], len(text))
        if dimension(unit[1]) != "length" or not _PER.match(text, end):  # or it is a speed
            number.unit, number.shown_end = unit[1], end
    if " " in number.digits and number.parts:
        number.parts[-1].unit, number.parts[-1].shown_end = number.unit, number.shown_end
