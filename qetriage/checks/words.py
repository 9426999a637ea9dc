"""Words and addresses in text of any script."""

import re
import unicodedata
from collections.abc import Iterable

import regex

from qetriage.text.prose import UNSPACED

WORD = regex.compile(rf"(?V1)[{UNSPACED}]|[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+")
TOKEN = regex.compile(rf"(?V1)[{UNSPACED}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+[+#]*")
UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")

_BARE_HOST = r"(?<![A-Za-z0-9.@-])(?:[a-z0-9-]{2,63}+\.){1,4}(?:com|org|net|edu|gov|io|eu)(?=/[a-z0-9])"
_URL = rf"(?:(?:https?|ftps?)://|www\.|{_BARE_HOST})[A-Za-z0-9À-ž\-._~:/?#@!$&*+,;=%]++"
_EMAIL = r"(?<![A-Za-z0-9À-ž._%+@-])[A-Za-z0-9À-ž._%+-]{1,64}+@[A-Za-z0-9-]{1,63}+(?:\.[A-Za-z0-9-]{1,63}+)++"
_ADDRESS = re.compile(f"(?P<url>{_URL})|(?P<email>{_EMAIL})", re.IGNORECASE)
_MAY_HOLD_ADDRESS = re.compile(r"://|@|[wW]{3}\.|\.[a-z]{2,3}/")
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0640\u093c\u00ad\u200b-\u200f]")
_SAME_LETTERS = str.maketrans({"ı": "i", "’": "'", "ँ": "ं", "ة": "ه", "ى": "ي"})
_HANGUL = re.compile("[\u1100-\u11ff\u3099\u309a]")


def addresses(text: str) -> list[re.Match[str]]:
    return list(_ADDRESS.finditer(text)) if _MAY_HOLD_ADDRESS.search(text) else []


def without_addresses(text: str) -> str:
    """Of the same length, so that positions hold."""
    if not _MAY_HOLD_ADDRESS.search(text):
        return text
    return _ADDRESS.sub(lambda match: " " * len(match[0]), text)


def blanked(text: str, places: Iterable[tuple[int, int]]) -> str:
    characters = list(text)
    for start, end in places:
        characters[start:end] = " " * (end - start)
    return "".join(characters)


def fold(text: str) -> str:
    """Without the case, accents and vowel points that one word may or may not be written with."""
    if text.isascii():
        return text.lower()
    folded = _MARKS.sub("", unicodedata.normalize("NFKD", text.casefold())).translate(_SAME_LETTERS)
    return unicodedata.normalize("NFC", folded) if _HANGUL.search(folded) else folded
