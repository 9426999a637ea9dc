"""Numbers that stand for other numbers: years of other calendars, and shares in tenths (8折, 3割)."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from typing import Literal, NamedTuple

from qetriage.checks.numbers.han import HAN_NUMERAL, han_value

_YEAR_ZERO = {
    name: year
    for names, year in (
        ("令和 r reiwa 레이와", 2018),
        ("平成 h heisei 헤이세이", 1988),
        ("昭和 s showa shōwa 쇼와", 1925),
        ("大正 taisho taishō", 1911),
        ("明治 meiji", 1867),
        ("民國 民国 minguo", 1911),
    )
    for name in names.split()
}
_ERA_NAME = "|".join(name if name[1:] else rf"(?<![a-z]){name}(?=\d\d?年)" for name in _YEAR_ZERO)
_ERA = re.compile(rf"({_ERA_NAME}) ?(\d{{1,3}}(?!\d)|(?:元|{HAN_NUMERAL})(?=年))(?: ?[年년])?")
_BUDDHIST = re.compile(r"(?:พ\. ?ศ\.?|พุทธศักราช|b\.e\.) ?(\d{4})(?!\d)|(?<!\d)(2\d{3}) b\.e\.")
_TENTHS = re.compile(
    r"(?<![\d.十百])(\d\d?(?:\.\d)?|[一二两兩三四五六七八九]{1,2}) ?"
    r"(?:(折)(?![叠疊りれ页頁])|[割成](?![りれ当合员員功为為本立人年分])(?:([1-9一二三四五六七八九])分|(半)|([1-9五])(?![\d.]))?)"
)
_MAY_HOLD_NOTATION = re.compile(
    "[和成正治國国折割ศ와이]|[rhs]\\d\\d?年|reiwa|heisei|sh[oō]|meiji|minguo|b\\.e\\."
)
_PERSIAN_MONTHS = "فروردین اردیبهشت خرداد تیر مرداد شهریور مهر آبان آذر دی بهمن اسفند".split()  # noqa: SIM905
_PERSIAN_MONTH = re.compile(rf" ({'|'.join(_PERSIAN_MONTHS)})(?:ماه)?\b")
# The Persian year opens on one of these days, before a February of either length.
_NEW_YEARS = (date(2020, 3, 20), date(2021, 3, 21), date(2023, 3, 21))
_HIJRI = re.compile(r" ?(?:هـ|ه\b|هجری|هجري|للهجرة|قمری|AH\b|H\b)")

Kind = Literal["year", "tenths", "discount"]


class Notation(NamedTuple):
    start: int
    end: int
    kind: Kind
    value: Decimal  # the Gregorian year, or the percentage


def read_notations(lowered: str, language: str) -> Iterator[Notation]:
    """Those that a sign marks, so that their digits cannot be meant as they stand."""
    if not _MAY_HOLD_NOTATION.search(lowered):
        return
    for era in _ERA.finditer(lowered):
        yield Notation(*era.span(), "year", _YEAR_ZERO[era[1]] + _value(era[2]))
    for year in _BUDDHIST.finditer(lowered):
        yield Notation(*year.span(), "year", Decimal(year[1] or year[2]) - 543)
    for share in _TENTHS.finditer(lowered) if language in ("zh", "ja", "yue") else ():
        tenths = _value(share[1])
        if share[2] and language != "ja":  # what is left to pay: 85折 is 8.5折
            yield Notation(*share.span(), "discount", 100 - (tenths if tenths > 10 else 10 * tenths))
        elif not share[2] and tenths <= 10 and (language != "ja") == ("成" in share[0]):
            hundredths = 5 if share[4] else _value(share[3] or share[5] or "0")
            yield Notation(*share.span(), "tenths", 10 * tenths + hundredths)


def gregorian_readings(number: int, text: str, end: int, language: str) -> list[int]:
    """What else a plain number may be, where another calendar is used without saying so."""
    if 1300 <= number < 1500 and _HIJRI.match(text, end):
        first = number * 0.970224 + 621.5774
        return [int(first), int(first + 0.97)]
    if language in ("th", "lo", "km") and 2300 <= number < 2700:
        return [number - 543]
    if language == "zh" and 60 <= number < 150 and re.match(r" ?年|[/.]\d\d?[/.]\d", text[end : end + 6]):
        return [number + 1911]
    if language in ("fa", "ps") and 1200 <= number < 1500:
        return [number + 621, number + 622]
    if language == "fa" and number <= 31 and (name := _PERSIAN_MONTH.match(text, end)):
        month = _PERSIAN_MONTHS.index(name[1])
        return [(first + timedelta(30 * month + min(month, 6) + number - 1)).day for first in _NEW_YEARS]
    return []


def _value(numeral: str) -> Decimal:
    return Decimal(numeral if numeral[0].isdigit() else 1 if numeral == "元" else han_value(numeral))
