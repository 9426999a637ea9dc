"""The words that go with numbers in one language, from CLDR."""

import re
from decimal import Decimal
from functools import cached_property, lru_cache

from babel import Locale, UnknownLocaleError

from qetriage.checks.numbers.units import CURRENCIES, SYMBOLS, UNITS
from qetriage.checks.words import UNSPACED_LETTER, fold
from qetriage.text import languages

_SHORT_SCALES = {
    "k": 10**3,
    "m": 10**6,
    "mn": 10**6,
    "mln": 10**6,
    "mio": 10**6,
    "bn": 10**9,
    "mld": 10**9,
    "mrd": 10**9,
}
_MORE_SCALES = {
    "en": {"lakh": 10**5, "crore": 10**7, "b": 10**9, "tn": 10**12},
    "hi": {"मिलियन": 10**6, "बिलियन": 10**9, "ट्रिलियन": 10**12},
    "ar": {"ملايين": 10**6, "آلاف": 10**3, "بليون": 10**9, "تريليون": 10**12},
    "pt": {"milhões": 10**6, "bilhões": 10**9, "bilhão": 10**9},
    "vi": {"ngàn": 10**3, "tỉ": 10**9},
    "id": {"milyar": 10**9},
    "ro": {"de mii": 10**3, "de milioane": 10**6, "de miliarde": 10**9},
}
_LONGEST_NAME = 24
_STEM = 6


class Vocabulary:
    """Names are folded, and are looked up at the start of folded text."""

    def __init__(self, tag: str) -> None:
        self.language = languages.primary(tag)
        self.uses_listed_symbols = languages.script(tag) == "Latn" or self.language in ("ru", "uk")
        self._locale = _locale(tag)

    @cached_property
    def decimal_sign(self) -> str:
        """Empty where the language has both customs, or is unknown."""
        if not self._locale or self.language in ("es", "ar", "fa"):
            return ""
        return self._locale.number_symbols["latn"]["decimal"]

    @cached_property
    def scales(self) -> dict[str, int]:
        scales = dict(_SHORT_SCALES)
        for width in ("short", "long") if self._locale else ():
            for patterns in self._locale.compact_decimal_formats[width].values():  # type: ignore[union-attr]
                for size, pattern in patterns.items():
                    zeros, word = (
                        pattern.pattern.count("0"),
                        fold(re.sub("[0'.]", "", pattern.pattern)).strip(),
                    )
                    if zeros and len(word) > 1 and word not in SYMBOLS:
                        scales[word] = int(size) // 10 ** (zeros - 1)
        return scales | {fold(word): size for word, size in _MORE_SCALES.get(self.language, {}).items()}

    @cached_property
    def months(self) -> dict[int, set[str]]:
        months: dict[int, set[str]] = {month: set() for month in range(1, 13)}
        for context in ("format", "stand-alone") if self._locale else ():
            for width in ("wide", "abbreviated"):
                for month, name in self._locale.months[context][width].items():  # type: ignore[union-attr]
                    months[month].add(fold(name).rstrip("."))
        return months

    @cached_property
    def _units(self) -> dict[str, str]:
        names: dict[str, str] = {}
        if self._locale:
            for unit in UNITS:
                for pattern in self._unit_patterns(unit).values():
                    if pattern.startswith("{0}"):
                        names[fold(pattern[3:]).strip()] = unit
            for code in CURRENCIES.values():
                names[fold(self._locale.currencies.get(code, code))] = code
        return names

    def names_of(self, unit: str) -> list[str]:
        return [name for name, known in self._units.items() if known == unit]

    def spellings_of(self, unit: str) -> list[str]:
        """In small letters, but not folded."""
        patterns = self._unit_patterns(unit)
        return sorted(
            {text.replace("{0}", "").strip().lower() for form, text in patterns.items() if form != "per"}
        )

    @cached_property
    def per_words(self) -> list[str]:
        """The "per" of "5 per day", where it stands between the two."""
        patterns = (self._unit_patterns(unit).get("per", "") for unit in ("duration-day", "mass-kilogram"))
        return [found[1] for text in patterns if (found := re.fullmatch(r"\{0}\s(\w+)\s\w+", text))]

    def _unit_patterns(self, unit: str) -> dict[str, str]:
        patterns = self._locale._data["unit_patterns"].get(unit, {}).get("long", {}) if self._locale else {}
        return {form: text for form, text in patterns.items() if isinstance(text, str)}

    def scale_at(self, text: str) -> tuple[int, Decimal] | None:
        """The length and size of the word such as "million" that opens `text`."""
        found = _name_at(text, self.scales, self._scale_stems)
        return (len(found[0]), Decimal(self.scales[found[1]])) if found else None

    def unit_at(self, text: str) -> tuple[int, str] | None:
        found = _name_at(text, self._units, {})
        return (len(found[0]), self._units[found[1]]) if found else None

    @cached_property
    def _scale_stems(self) -> dict[str, str]:
        return {name[:_STEM]: name for name in self.scales if len(name) >= _STEM - 1 and " " not in name}


@lru_cache(maxsize=256)
def vocabulary(tag: str) -> Vocabulary:
    return Vocabulary(tag)


def _name_at(
    text: str, names: dict[str, int] | dict[str, str], stems: dict[str, str]
) -> tuple[str, str] | None:
    """The longest name that opens the text as a whole word, as written and as listed."""
    for end in range(min(len(text), _LONGEST_NAME), 0, -1):
        if (name := text[:end]) in names and (
            not text[end : end + 1].isalnum() or UNSPACED_LETTER.match(text, end - 1)
        ):
            return name, name
    word = re.match(r"\w*", text)[0]  # type: ignore[index]
    stem = stems.get(word[:_STEM]) or stems.get(word[: _STEM - 1])
    return (word, stem) if stem else None


def _locale(tag: str) -> Locale | None:
    for spelling in (tag, tag.partition("-")[0]):
        try:
            return Locale.parse(spelling, sep="-")
        except (ValueError, UnknownLocaleError):
            continue
    return None
