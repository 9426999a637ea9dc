"""Whether a text gives a number in words, where the other side has digits."""

import re
from contextlib import suppress
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from qetriage.checks.numbers.vocabulary import HAN_SCALES, Vocabulary
from qetriage.checks.words import UNSPACED_LETTER, WORD, fold

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

# Words that imply a number without being its name, and forms that CLDR lacks. Each is the start of a word.
_IMPLIED = {
    "en": {
        0: "no|none|nil|nought|midnight|love", 1: r"an?\b|single|once|per\b|each|every|top|last|next|annual|daily|year|hour|day|week|month",
        2: "both|twice|double|couple|pair|twin|dual|half|bi|fortnight|another", 3: "thrice|tri|hat.trick|treble", 4: "quar|quad",
        6: "half", 8: "quarter.?final", 10: "decade|teen", 12: "dozen|noon|midday|midnight", 14: "fortnight", 15: "fortnight|quarter",
        18: "year and a half", 20: "two decades|score", 24: "midnight|(?:a?round.the.clock)", 25: "quarter", 30: "half|three decades",
        40: "four decades", 45: "quarter", 50: "half|five decades", 100: "centur|centen", 1000: "millenni",
    },
    "de": {0: "kein|mitternacht", 2: "beide|doppel", 10: "jahrzehnt", 12: "dutzend|mittag|mitternacht", 30: "halb", 50: "halfte"},
    "fr": {0: "aucun|minuit", 10: "dizaine|decennie", 12: "midi|minuit", 30: "demi", 50: "moitie"},
    "es": {0: "ningun|medianoche", 2: "amb[oa]s|doble", 10: "decada", 12: "mediodia|medianoche", 30: "media", 50: "mitad"},
    "ru": {1: "перв|раз|един", 2: "дво|дву|обо|оба|обе", 3: "тро", 4: "четвер", 5: "пятер", 30: "пол", 50: "полов"},
    "uk": {1: "одн|перш", 2: "дв|друг|об", 3: "тр[ьиеіо]", 4: "чотир|четв", 5: "п'ят", 6: "ш[еоі]ст", 7: "с[еі]м|сьом", 8: "в[оі]с[ьі]м"},
    "pl": {1: "pierwsz", 2: "dw|drug|ob", 3: "trz|troj", 4: "czw", 5: "piat", 6: "szost", 7: "siodm", 8: "osm", 9: "dziewiat", 10: "dziesiat"},
    "cs": {1: "prvn", 2: "dv|druh|ob", 3: "tr[eio]", 4: "ctvrt|ctyr", 5: "pat|pet", 6: "sest", 7: "sedm", 8: "osm", 9: "dev[ai]t", 10: "des[ai]t"},
}  # fmt: skip
_HAN_DIGITS = {
    character: value
    for value, characters in enumerate(("〇零", "一壹", "二两兩双", "三", "四", "五", "六", "七", "八", "九"))
    for character in characters
}
_HAN_NUMERAL = re.compile(f"[{''.join(_HAN_DIGITS)}十百千万萬亿億]{{1,20}}")
_ROMAN = re.compile(r"(?<![A-Za-z])(X{0,3})(IX|IV|V?I{0,3})(?<=[IVX])(?![A-Z]|[a-z]{3})")
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_CYRILLIC_ROMAN = str.maketrans("ХІ", "XI")
_HALF = re.compile("half|halb|demi|medi[oa]|mezz|mei[oa]|полтор|полов|пів|1⁄2|半|반|نصف")
_LARGEST = 10**6


class Wording:
    """One side's text, asked for the numbers that only the other side has in digits."""

    def __init__(self, text: str, words: Vocabulary) -> None:
        self._text = text
        self._folded = fold(text)
        self._words = words

    @property
    def has_number_names(self) -> bool:
        return _engine(self._words.language) is not None

    def gives(self, value: Decimal) -> bool:
        if any(scale / 4 <= value < scale * 1000 and value % (scale // 100) == 0 for scale in self._bare_scales):
            return True
        if value % 1:
            return value % 1 == Decimal("0.5") and bool(_HALF.search(self._folded))
        number = int(value)
        return number in self._numerals or bool(_pattern(number, self._words).search(self._folded))

    def names_month(self, value: Decimal) -> bool:
        names = self._words.months.get(int(value), ()) if value % 1 == 0 else ()
        return any(re.search(_word_pattern(name), self._folded) for name in names if not re.search(r"\d", name))

    @cached_property
    def _bare_scales(self) -> set[int]:
        """Words such as "million" with no digits before them: the rest of that number is in words too."""
        scales = set()
        for word in WORD.finditer(self._folded):
            if len(word[0]) > 2 and not re.search(r"\d\W*$", self._folded[max(0, word.start() - 3) : word.start()]):
                scales.add(int(scale[1]) if (scale := self._words.scale_at(word[0])) else 0)
        return scales - {0}

    @cached_property
    def _numerals(self) -> set[int]:
        found = {_han_value(numeral) for numeral in _HAN_NUMERAL.findall(self._text)}
        found |= {10 * len(tens) + _ROMAN_UNITS.index(units) for tens, units in _ROMAN.findall(self._text.translate(_CYRILLIC_ROMAN))}
        return found | {int(digit) for sign in re.findall("[²³¹⁰-₉¼-¾⅐-⅞①-⑳]", self._text) for digit in re.findall("[0-9]+", fold(sign))}


def _han_value(numeral: str) -> int:
    total = section = digits = 0
    for character in numeral:
        size = 10 if character == "十" else HAN_SCALES.get(character)
        if size is None:
            digits = 10 * digits + _HAN_DIGITS[character]
        elif size < 10_000:
            section, digits = section + (digits or 1) * size, 0
        else:
            total, section, digits = total + (section + digits or 1) * size, 0, 0
    return total + section + digits


@lru_cache(maxsize=4096)
def _pattern(number: int, words: Vocabulary) -> re.Pattern[str]:
    patterns = [_word_pattern(name) for name in sorted(_names(number, words.language))]
    if implied := _IMPLIED.get(words.language, {}).get(number):
        patterns.append(rf"(?<!\w)(?:{fold(implied)})")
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
    return r"(?<!\w)" + r"\w{0,3}[\s-]?".join(stems) + (r"\w?(?!\w)" if len(name) < 3 else "")


def _names(number: int, language: str) -> set[str]:
    from unicode_rbnf import FormatPurpose

    engine = _engine(language)
    names: set[str] = set()
    if engine and number <= _LARGEST and language not in ("zh", "ja"):
        for purpose in (FormatPurpose.CARDINAL, FormatPurpose.ORDINAL):
            # Some languages have no ordinals, and some of CLDR's rules are beyond the library.
            with suppress(Exception):
                names.update(map(fold, engine.format_number(number, purpose).text_by_ruleset.values()))
    if number in (100, 1000):
        names |= {name.split()[-1] for name in names}
    return {name for name in names if name and not re.search(r"\d", name)}


@lru_cache(maxsize=256)
def _engine(language: str) -> "RbnfEngine | None":
    from unicode_rbnf import RbnfEngine

    language = {"tl": "fil"}.get(language, language)
    return RbnfEngine.for_language(language) if language in RbnfEngine.get_supported_languages() else None
