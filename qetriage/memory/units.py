"""What a memory holds, and the keys under which a text is found."""

import hashlib
import unicodedata
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from qetriage.checks.wording import words
from qetriage.segment import TAG_MARK, Text

KEY_WORDS = 4
_TYPOGRAPHY = str.maketrans({"’": "'", "…": "...", TAG_MARK: None, "\u00ad": None, "\u200b": None})


class Variant(NamedTuple):
    """A unit's text in one language."""

    language: str
    text: str  # with placeholders, and without tags; empty where the memory has only the prose
    prose: str
    replaced: str = ""  # the machine translation that a translator changed into this

    @classmethod
    def of(cls, language: str, text: Text) -> "Variant":
        return cls(language, " ".join(text.raw.replace(TAG_MARK, "").split()), text.prose)


class Unit(NamedTuple):
    variants: Sequence[Variant]  # the source first
    context: str = ""


def plain(text: str) -> str:
    """Without what tools change on the way: spaces, tags and the shape of an apostrophe."""
    return "".join(unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY).split())


def exact_key(source_words: Sequence[str]) -> int:
    return _number(" ".join(source_words))


def near_keys(source_words: Sequence[str]) -> list[int]:
    """Long words are rare ones. A sentence with two of its longest changed still shares a pair of them."""
    longest = sorted(set(filter(str.isalpha, source_words)), key=lambda word: (-len(word), word))
    return [_number(" ".join(pair)) for pair in combinations(longest[:KEY_WORDS], 2)]


def words_of(prose: str) -> list[str]:
    """A question is not the statement with the same words."""
    return words(prose) + ["?"] * prose.rstrip().endswith(("?", "？", "؟"))


def _number(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=6).digest(), signed=True)
