"""The language that a column's name stands for: `de`, `pt_BR`, `German (Austria)`, `Deutsch`, `allemand`."""

import unicodedata
from collections.abc import Sequence
from functools import cache

import regex
from babel import Locale

from qetriage.text import languages

_WRITTEN_IN = (
    "en de fr es it pt nl sv da no fi pl cs sk hu ro bg el tr ru uk ar he ja ko zh zh_Hant th vi id hi"
)
_VARIANTS = {"simplified": "Hans", "traditional": "Hant", "latin": "Latn", "cyrillic": "Cyrl"}
_VARIANTS |= {"prc": "CN", "uk": "GB", "usa": "US", "brazilian": "BR", "european": "", "modern": ""}
_WORD = regex.compile(r"[\p{L}\p{M}]+|[0-9]+")


def words_of(name: str) -> tuple[str, ...]:
    """In lower case and without accents."""
    plain = regex.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))
    return tuple(_WORD.findall(unicodedata.normalize("NFC", plain)))


def language_tag(words: Sequence[str]) -> str:
    """Of a tag alone. Empty unless every word is a part of it, so `de_description` names no language."""
    tag = languages.normalise("-".join(words)) if words and len(words[0]) <= 3 else ""
    # `in` was once Indonesian, and is far more often a word.
    return tag if languages.is_known(tag) and tag.count("-") >= len(words) - 1 and words[0] != "in" else ""


def language_named(words: Sequence[str]) -> str:
    """Of a tag, or of a name with perhaps a region, a script or the tag beside it."""
    if not words or (tag := language_tag(words)):
        return tag if words else ""
    names, variants = _names()
    for cut in range(len(words), 0, -1):
        for name, rest in ((words[:cut], words[cut:]), (words[-cut:], words[:-cut])):
            if not (tag := names.get(tuple(name), "")):
                continue
            if not rest:
                return tag
            if languages.primary(again := language_named(rest)) == languages.primary(tag):
                return again
            if (variant := variants.get(tuple(rest))) is not None:
                return languages.normalise(f"{tag}-{variant}")
    return ""


@cache
def _names() -> tuple[dict[tuple[str, ...], str], dict[tuple[str, ...], str]]:
    names: dict[tuple[str, ...], str] = {("farsi",): "fa", ("bahasa", "indonesia"): "id"}
    variants: dict[tuple[str, ...], str] = {(word,): variant for word, variant in _VARIANTS.items()}
    for locale in map(Locale.parse, _WRITTEN_IN.split()):
        for tag, name in locale.languages.items():
            # In other languages, the names of the rarest ones are too often ordinary words.
            if tag != "root" and (locale.language == "en" or len(tag.partition("_")[0]) == 2):
                names.setdefault(words_of(name), languages.normalise(tag))
        for region, name in locale.territories.items():
            variants.setdefault(words_of(name), region)
            variants.setdefault((region.lower(),), region)
    return names, variants
