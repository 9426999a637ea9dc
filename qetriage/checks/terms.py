"""Finds listed terms in text, allowing for inflection."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from qetriage.checks.words import TOKEN, UNSPACED_LETTER, fold

_SYLLABIC = re.compile("[\uac00-\ud7af]")
_LONGEST_ENDING = 2
_SHORTEST_STEM = 4
LONGEST_ABBREVIATION = 4


class Occurrence(NamedTuple):
    term: str
    start: int
    end: int


class TermIndex:
    """Finds the longest terms of a list in a source, in time that does not grow with the list."""

    def __init__(self, terms: Iterable[str]) -> None:
        self._terms: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._prefixes: set[tuple[str, ...]] = set()
        for term in terms:
            if words := tuple(map(fold, TOKEN.findall(term))):
                self._terms[words].append(term)
                self._prefixes.update(words[:length] for length in range(1, len(words) + 1))

    def find(self, text: str) -> Iterator[Occurrence]:
        tokens = list(TOKEN.finditer(text)) if self._terms else []
        forms = [_base_forms(fold(token[0])) for token in tokens]
        position = 0
        while position < len(tokens):
            words = self._longest(forms, position)
            if words:
                start, end = tokens[position].start(), tokens[position + len(words) - 1].end()
                terms = (term for term in self._terms[words] if _case_fits(term, text[start:end]))
                yield from (Occurrence(term, start, end) for term in terms)
            position += len(words) or 1

    def _longest(self, forms: list[list[str]], position: int) -> tuple[str, ...]:
        longest: tuple[str, ...] = ()
        prefixes = [longest]
        while prefixes and position < len(forms):
            longer = ((*prefix, form) for prefix in prefixes for form in forms[position])
            prefixes = [prefix for prefix in longer if prefix in self._prefixes]
            longest = next((prefix for prefix in prefixes if prefix in self._terms), longest)
            position += 1
        return longest


def holds_term(folded_text: str, term: str) -> bool:
    """Lenient, so that inflected, compounded and reordered forms count: each word's stem is somewhere."""
    words = [fold(word) for word in term.replace("-", " ").split()]
    content = [word for word in words if len(word) > 3] or words
    return all(_stem(word) in folded_text for word in content)


def _case_fits(term: str, found: str) -> bool:
    """The abbreviation "IT" is not the word "it", but "INVOICE" is "invoice"."""
    return not term.isupper() or len(term) > LONGEST_ABBREVIATION or found[: len(term)].isupper()


def _stem(word: str) -> str:
    if UNSPACED_LETTER.search(word) or _SYLLABIC.search(word):
        return re.sub("(?<=.)(?:する|하다|[\u3041-\u3096])$", "", word)
    ending = 0 if len(word) < 4 else 1 if len(word) < 6 else 2 if len(word) < 9 else 3
    return word[: len(word) - ending]


def _base_forms(word: str) -> list[str]:
    shortest = 2 if _SYLLABIC.match(word) else _SHORTEST_STEM
    forms = [word] + [word[:-cut] for cut in range(1, _LONGEST_ENDING + 1) if len(word) - cut >= shortest]
    if word.endswith("ies"):
        forms.append(word[:-3] + "y")
    elif len(word) == _SHORTEST_STEM and word.endswith("s"):
        forms.append(word[:-1])
    return forms
