"""The tokens that edits and n-grams are counted in."""

import unicodedata

import regex

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_TOKEN = regex.compile(rf"{_UNSPACED}\p{{M}}*|[\w--{_UNSPACED}]+|\S", regex.VERSION1)


def tokenise(text: str) -> list[str]:
    """Lower-case words and marks. In scripts written without spaces, each character is a word."""
    return _TOKEN.findall(unicodedata.normalize("NFC", text).lower())


def is_punctuation(token: str) -> bool:
    return unicodedata.category(token[0]).startswith("P")


def space_unspaced(text: str) -> str:
    return regex.sub(rf"{_UNSPACED}\p{{M}}*", r" \g<0> ", text)
