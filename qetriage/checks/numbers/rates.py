"""What an amount is counted per: mg/kg, twice a day, monthly."""

import re
from functools import lru_cache
from typing import NamedTuple

from qetriage.checks.numbers import units
from qetriage.checks.numbers.periods import PERIOD_WORDS, PERIODS, QUARTERLY, PeriodWords
from qetriage.checks.numbers.reading import Number
from qetriage.checks.numbers.vocabulary import Vocabulary

_QUARTER = "duration-quarter"
_WITH_ADVERBS = (*PERIODS, _QUARTER)
_SYMBOLS = {
    "duration-second": r"s|sec|sek|с",
    "duration-minute": r"min|mn|мин|хв",
    "duration-hour": r"h|hr|std|ч",
    "duration-day": r"d|j|die|сут",
    "duration-week": r"wk",
    "duration-month": r"mo",
    "duration-year": r"yr",
    _QUARTER: r"qtr",
    "mass-kilogram": r"kg|kgkg|кг|kilos?|公斤|キロ|킬로|กก|كغ|كجم|किलो|किग्रा",
    "area-square-meter": r"m²|m2|qm|м²|м2|㎡",
} | {
    unit: "|".join(units.UNITS[unit].symbols.lower().split())
    for unit in (
        "mass-gram",
        "mass-pound",
        *(f"volume-{size}liter" for size in ("", "deci", "milli", "micro")),
    )
}
_MORE_MENTIONS = {"duration-day": "24", "duration-second": "[bo]ps", _QUARTER: "3"}
_LETTER = "a-zà-ӿ"


class Rate(NamedTuple):
    start: int
    end: int
    unit: str  # what is below the line


class RateWords:
    """Patterns for text in small letters."""

    def __init__(self, words: Vocabulary) -> None:
        self.is_listed = words.language in PERIOD_WORDS
        listed = PERIOD_WORDS.get(words.language, PeriodWords())
        nouns, adverbs, hints = (_by_period(column) for column in listed[1:])
        adverbs[_QUARTER] = QUARTERLY.get(words.language, "")
        spelled: dict[str, str] = {}
        self._mentions: dict[str, str] = {}
        rates = []
        is_unspaced = words.language in ("zh", "ja", "th")
        ending = 0 if is_unspaced or words.language in ("ko", "hi", "ar") else 3
        for unit, symbols in _SYMBOLS.items():
            names = words.spellings_of(unit)
            noun = _any(*map(re.escape, names), nouns.get(unit))
            spelled[unit] = rf"{noun}[^\W\d]{{0,{ending}}}"
            self._mentions[unit] = _any(
                *(re.escape(name[:5]) for name in names),
                _MORE_MENTIONS.get(unit),
                *(column.get(unit) for column in (nouns, adverbs, hints)),
                rf"(?<![{_LETTER}'’])(?:(?<=[/\d])|(?<=[/\d] )|(?=\w\w))(?:{symbols})(?![{_LETTER}'’])",
            )
            rates.append(f"({spelled[unit]}|(?:{symbols})(?!['’0-9]))")
        each = _any(listed.each, *map(re.escape, words.per_words))
        opening = (
            "" if is_unspaced else r"(?<!\w)(?:(?<!-)|(?<=ce-|es-))"
        )  # twice-weekly, but not semi-weekly
        joint = " ?" if is_unspaced or words.language in ("ko", "hi") else r"[\s'’]"
        self._with_noun = re.compile(
            rf"(?:[/／] ?|{opening}{each}{joint})(?:{'|'.join(rates)})(?![{_LETTER}])"
        )
        adverb = "|".join(f"({_any(adverbs.get(unit))})" for unit in _WITH_ADVERBS)
        # "Mensualidad" and "mensualité" are payments.
        self._adverb = re.compile(rf"{opening}(?:{adverb})(?!idad|it[éà])[{_LETTER}]*")
        # In these, "in two years" ends in the word for "per year".
        self._adverbs_are_nouns = words.language in ("tr", "fi", "hi")
        self._period = re.compile(
            rf"[\s-]?(?:{'|'.join(f'({spelled[unit]})' for unit in PERIODS)})(?![{_LETTER}])"
        )

    def read(self, lowered: str) -> list[Rate]:
        return sorted(
            Rate(*match.span(), known[_group(match) - 1])
            for pattern, known in ((self._with_noun, tuple(_SYMBOLS)), (self._adverb, _WITH_ADVERBS))
            for match in pattern.finditer(lowered)
        )

    def period_at(self, lowered: str, position: int) -> Rate | None:
        match = self._period.match(lowered, position)
        if not match or (
            not self._adverbs_are_nouns and self._adverb.match(lowered, match.start(_group(match)))
        ):
            return None
        return Rate(*match.span(), PERIODS[_group(match) - 1])

    def mentions(self, unit: str, lowered: str) -> bool:
        """Generous, since a rate that is said in other words is no fault."""
        return bool(re.search(self._mentions[unit], lowered))


@lru_cache(maxsize=256)
def rate_words(words: Vocabulary) -> RateWords:
    return RateWords(words)


def read_period(lowered: str, number: Number, words: Vocabulary) -> None:
    """Gives a number the unit of time that follows it in a form that CLDR lacks."""
    if not number.unit and (period := rate_words(words).period_at(lowered, number.end)):
        number.unit, number.shown_end = period.unit, period.end


def _group(match: re.Match[str]) -> int:
    return match.lastindex or 0


def _by_period(column: str) -> dict[str, str]:
    """A column may leave out the shortest periods."""
    return dict(zip(reversed(PERIODS), reversed(column.split(",")), strict=False))


def _any(*patterns: str | None) -> str:
    return f"(?:{'|'.join(filter(None, patterns)) or '(?!)'})"
