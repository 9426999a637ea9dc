"""Reads fractions, in words and in digits: two thirds, dörtte üç, 3分の1, 1/2, ¾."""

import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from qetriage.checks.numbers.han import HAN_NUMERAL, han_value
from qetriage.checks.numbers.number_words import cardinal

# Halves, thirds and quarters. After "+" come those that are something else without a number before them.
_PARTS = {
    "en": "half,+thirds|third(?= of|\\W |\\W?$),+quarters?",
    "de": "hälfte|halb(?:e[mnrs]?)?,drittel,viertel(?:stunde|jahr|liter)?",
    "nl": "helft|half|halve,+derde,kwart(?:ier)?",
    "sv": "hälften|halv[at]?,tredjedel(?:ar)?,fjärdedel(?:ar)?|kvart",
    "fr": "moitié|demie?,+tiers,quarts?",
    "es": "mitad|medi[oa],+tercios?,+cuartos?",
    "it": "metà|mezz[oa],+terz[oi],+quart[oi]",
    "pt": "metade|mei[oa],+terços?,+quartos?",
    "pl": "pół|połow[aęyą],+trzeci[aeą],ćwierć|kwadrans",
    "ru": "половин[аеуы],трет[ьи],четверт[ьи]",
    "uk": "половин[аиуі],третин[аиуі],чверт[ьі]",
    "tr": "yarım|yarısı(?:nı)?,(?!),çeyrek",
}
_IN_DIGITS = re.compile(r"(?<![\d/.,])([1-9])[/⁄]([2-9])(?![\d/]|[.,]\d)|[¼-¾⅐-⅞]")
_WHOLE_FIRST = re.compile(
    rf"(?<!\d)(\d\d?|{HAN_NUMERAL}) ?(?:分[之の]|분의) ?(\d\d?(?!\d)|{HAN_NUMERAL})"
    r"|\b(üçte|dörtte) (bir|iki|üç)"
)
_TURKISH = {"bir": 1, "iki": 2, "üç": 3, "üçte": 3, "dörtte": 4}
_WORD_BEFORE = re.compile(r"(\w+)[ -]?\Z")
_MOST_READ = 30


class Share(NamedTuple):
    start: int
    end: int
    value: Fraction


def read_fractions(lowered: str, language: str) -> list[Share]:
    return list(islice(_fractions(lowered, language), _MOST_READ))


def _fractions(lowered: str, language: str) -> Iterator[Share]:
    for match in _IN_DIGITS.finditer(lowered):
        value = int(match[1]) / int(match[2]) if match[1] else unicodedata.numeric(match[0])
        if value < 1:
            yield Share(*match.span(), Fraction(value).limit_denominator(10))
    for match in _WHOLE_FIRST.finditer(lowered) if language in ("zh", "yue", "ja", "ko", "tr") else ():
        whole, part = (
            int(name) if name.isdigit() else _TURKISH.get(name) or han_value(name)
            for name in filter(None, match.groups())
        )
        if 0 < whole < 100:  # 百分之 is "per cent"
            yield Share(*match.span(), Fraction(part, whole))
    if language in _PARTS:
        yield from _in_words(lowered, language)


def _in_words(lowered: str, language: str) -> Iterator[Share]:
    for match in _pattern(language).finditer(lowered):
        whole, start = (match.lastindex or 0) + 1, match.start()
        before = _WORD_BEFORE.search(lowered, max(0, start - 12), start)
        count = cardinal(before[1], language) if before else None
        if before and count and count < whole:
            yield Share(before.start(), match.end(), Fraction(count, whole))
        elif not lowered[start - 1 : start].isalpha() and _PARTS[language].split(",")[whole - 2][0] != "+":
            yield Share(start, match.end(), Fraction(1, whole))


@lru_cache(maxsize=len(_PARTS))
def _pattern(language: str) -> re.Pattern[str]:
    names = (f"({name.removeprefix('+')})" for name in _PARTS[language].split(","))
    return re.compile(rf"(?:{'|'.join(names)})(?!\w|[ -]?final)")
