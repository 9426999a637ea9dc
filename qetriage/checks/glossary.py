"""A glossary: concepts, each with its terms in several languages."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from qetriage.checks.terms import TermIndex
from qetriage.segment import Pair
from qetriage.text import languages

# The languages of a two-column glossary that names none, which then serves every pair.
ANY_SOURCE, ANY_TARGET = "<source>", "<target>"


class Term(NamedTuple):
    language: str
    text: str
    forbidden: bool = False


class PairGlossary(NamedTuple):
    sources: TermIndex
    translations: dict[str, list[Term]]


@dataclass(frozen=True)
class Glossary:
    concepts: tuple[tuple[Term, ...], ...] = ()
    _by_pair: dict[Pair, PairGlossary] = field(default_factory=dict, compare=False, repr=False)

    def __add__(self, other: "Glossary") -> "Glossary":
        return Glossary(self.concepts + other.concepts)

    def for_pair(self, pair: Pair) -> PairGlossary:
        if pair not in self._by_pair:
            translations: dict[str, list[Term]] = defaultdict(list)
            for concept in self.concepts:
                if targets := _terms_in(concept, pair.target, ANY_TARGET):
                    for term in _terms_in(concept, pair.source, ANY_SOURCE):
                        translations[term.text] += targets
            self._by_pair[pair] = PairGlossary(TermIndex(translations), dict(translations))
        return self._by_pair[pair]


def _terms_in(concept: tuple[Term, ...], tag: str, wildcard: str) -> list[Term]:
    """Terms for this very locale, or else for any locale with its language and script."""
    exact = [term for term in concept if term.language in (tag, wildcard)]
    wanted = languages.primary(tag), languages.script(tag)
    return exact or [
        term
        for term in concept
        if tag and (languages.primary(term.language), languages.script(term.language)) == wanted
    ]
