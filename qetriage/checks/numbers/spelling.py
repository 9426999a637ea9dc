"""Whether a text gives a number in words, where the other side has digits."""

import re
from contextlib import suppress
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from qetriage.checks.numbers.han import HAN_LANGUAGES, HAN_NUMERAL, han_value
from qetriage.checks.numbers.implied import IMPLIED
from qetriage.checks.numbers.vocabulary import Vocabulary
from qetriage.checks.words import UNSPACED_LETTER, WORD, fold

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

_HAN_NUMERAL = re.compile(HAN_NUMERAL)
_ROMAN = re.compile(r"(?<![A-Za-zА-я])(X{0,3})(IX|IV|V?I{0,3})(?<=[IVX])(?=(?:er?|ème|th|º)?(?![A-Za-zÀ-ӿ]))")
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_CYRILLIC_ROMAN = str.maketrans("ХІ", "XI")
HALF = re.compile("half|halb|demi|medi[oa]|mezz|mei[oa]|полтор|полов|пів|1⁄2|半|반|نصف")
_LARGEST_NAMED = 10**6
_LARGEST_IN_WORDS = 10**15


class Wording:
    """One side's text, asked for the numbers that only the other side has in digits."""

    def __init__(self, text: str, words: Vocabulary) -> None:
        self._text = text
        self._folded = fold(text)
        self._words = words

    @property
    def has_number_names(self) -> bool:
        """Without its ordinals, we would miss too many of a language's number words."""
        language = self._words.language
        return language in IMPLIED or _has_ordinals(language)

    def gives(self, value: Decimal) -> bool:
        if value > _LARGEST_IN_WORDS:
            return False
        multiples = [value / scale for scale in self._bare_scales if scale / 4 <= value < scale * 1000]
        return self._spells(value) or any(multiple <= 1 or self._spells(multiple) for multiple in multiples)

    def _spells(self, value: Decimal) -> bool:
        if value % 1:
            return value % 1 == Decimal("0.5") and bool(HALF.search(self._folded))
        number = int(value)
        return number in self._numerals or bool(_pattern(number, self._words).search(self._folded))

    @cached_property
    def months(self) -> set[int]:
        return {
            month
            for month, names in self._words.months.items()
            if any(
                re.search(_word_pattern(name), self._folded) for name in names if not re.search(r"\d", name)
            )
        }

    def names_unit(self, unit: str) -> bool:
        return any(name[:5] in self._folded for name in self._words.names_of(unit))

    @cached_property
    def _bare_scales(self) -> set[int]:
        """Words such as "million" with no digits before them: the rest of that number is in words too."""
        scales = set()
        for word in WORD.finditer(self._folded):
            if len(word[0]) > 2 and not re.search(
                r"\d\W*$", self._folded[max(0, word.start() - 3) : word.start()]
            ):
                scales.add(int(scale[1]) if (scale := self._words.scale_at(word[0])) else 0)
        return scales - {0}

    @cached_property
    def _numerals(self) -> set[int]:
        found = {han_value(numeral) for numeral in _HAN_NUMERAL.findall(self._text)}
        found |= {
            10 * len(tens) + _ROMAN_UNITS.index(units)
            for tens, units in _ROMAN.findall(self._text.translate(_CYRILLIC_ROMAN))
        }
        return found | {
            int(digit)
            for sign in re.findall("[²³¹⁰-₉¼-¾⅐-⅞①-⑳]", self._text)
            for digit in re.findall("[0-9]+", fold(sign))
        }


@lru_cache(maxsize=4096)
def _pattern(number: int, words: Vocabulary) -> re.Pattern[str]:
    patterns = [_word_pattern(name) for name in sorted(_names(number, words.language))]
    if 20 < number < 100 and number % 10:
        # One word, with its tens and units in either order and any form: "dvaatřicetiletý".
        tens, units = (
            "|".join(sorted({re.escape(name[:size]) for name in _names(part, words.language)})) or "(?!)"
            for part, size in ((number - number % 10, 6), (number % 10, 3))
        )
        patterns.append(rf"(?:{units})\w{{0,6}}(?:{tens})|(?:{tens})\w{{0,9}}(?:{units})")
    if implied := IMPLIED.get(words.language, {}).get(number):
        patterns.append(fold(implied) if words.language in HAN_LANGUAGES else rf"(?<!\w)(?:{fold(implied)})")
    return re.compile("|".join(patterns) or "(?!)")


def _word_pattern(name: str) -> str:
    """A name may be inflected or open a compound, the more freely the longer it is."""
    words = re.split(r"[\s-]+", name)
    if UNSPACED_LETTER.match(name):
        return re.escape(name)
    if re.match("[\u0590-\u06ff]", name):
        return r"\W?\w{0,3}".join(re.escape(re.sub("(?<=...)(?:ه|ون|ان|ة)$|^ال", "", word)) for word in words)
    if re.match("[\uac00-\ud7af]", name):
        return rf"(?<!\w){name}" + (r"(?!\w)" if len(name) == 1 else "")
    stems = (re.escape(word[:-1] if len(word) > 4 else word) for word in words)
    return (
        (r"(?<!\w)" if len(name) < 7 else "")
        + r"\w{0,3}[\s-]?(?:and )?".join(stems)
        + (r"\w?(?!\w)" if len(name) < 3 else "")
    )


def names(number: int, language: str, ordinal: bool) -> list[str]:
    """Every form that CLDR has."""
    from unicode_rbnf import FormatPurpose

    engine = _engine(language)
    if engine and number <= _LARGEST_NAMED and language not in HAN_LANGUAGES:
        # Some languages have no ordinals, and some of CLDR's rules are beyond the library.
        with suppress(Exception):
            spelled = engine.format_number(
                number, FormatPurpose.ORDINAL if ordinal else FormatPurpose.CARDINAL
            )
            return [name for name in spelled.text_by_ruleset.values() if name and not re.search(r"\d", name)]
    return []


def _names(number: int, language: str) -> set[str]:
    folded = {fold(name) for ordinal in (False, True) for name in names(number, language, ordinal)}
    return folded | {name.split()[-1] for name in folded if number in (100, 1000)}


def _has_ordinals(language: str) -> bool:
    engine = _engine(language)
    return engine is not None and any("spellout-ordinal" in name for name in engine.rulesets)


@lru_cache(maxsize=256)
def _engine(language: str) -> "RbnfEngine | None":
    from unicode_rbnf import RbnfEngine

    language = {"tl": "fil"}.get(language, language)
    return RbnfEngine.for_language(language) if language in RbnfEngine.get_supported_languages() else None
