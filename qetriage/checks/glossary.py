"""A glossary: concepts, each with its terms in several languages."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from qetriage.checks.terms import TermIndex
from qetriage.checks.words import fold
from qetriage.segment import Pair
from qetriage.text import languages

# The languages of columns that name none, which then serve every pair.
ANY_SOURCE, ANY_TARGET = "<source>", "<target>"


class Term(NamedTuple):
    language: str
    text: str
    forbidden: bool = False
    unapproved: str = ""  # a status that neither approves nor forbids
    source_only: bool = False


Concept = tuple[Term, ...]


class Translations(NamedTuple):
    approved: list[str]
    forbidden: list[str]
    unapproved: list[Term]


class PairGlossary(NamedTuple):
    sources: TermIndex
    translations: dict[str, Translations]
    banned: frozenset[str]  # forbidden whatever the source
    banned_index: TermIndex  # with the approved terms, of which they may be a part


@dataclass(frozen=True)
class Glossary:
    concepts: tuple[Concept, ...] = ()
    code_page: str = ""
    has_header: bool = True
    _by_pair: dict[Pair, PairGlossary] = field(default_factory=dict, compare=False, repr=False)

    def for_pair(self, pair: Pair) -> PairGlossary:
        if pair not in self._by_pair:
            self._by_pair[pair] = self._select(pair)
        return self._by_pair[pair]

    def _select(self, pair: Pair) -> PairGlossary:
        by_source: dict[str, list[Term]] = defaultdict(list)
        spellings: dict[str, str] = {}
        banned: list[str] = []
        for concept in self.concepts:
            targets = [term for term in _terms_in(concept, pair.target, ANY_TARGET) if not term.source_only]
            tags = {term.language for term in concept}
            if len(tags) == 1:
                banned += (
                    term.text for term in (concept if ANY_SOURCE in tags else targets) if term.forbidden
                )
            elif targets:
                for term in _terms_in(concept, pair.source, ANY_SOURCE):
                    # "Invoice" and "invoice" are one term, but "IT" and "it" are two.
                    key = term.text if term.text.isupper() else fold(term.text)
                    by_source[spellings.setdefault(key, term.text)] += targets
        translations = {source: _by_status(targets) for source, targets in by_source.items()}
        approved = {text for each in translations.values() for text in each.approved} if banned else set()
        folded = set(map(fold, approved))
        banned = [text for text in dict.fromkeys(banned) if fold(text) not in folded]
        return PairGlossary(
            TermIndex(translations), translations, frozenset(banned), TermIndex([*banned, *approved])
        )


def _by_status(terms: Sequence[Term]) -> Translations:
    forbidden = dict.fromkeys(term.text for term in terms if term.forbidden)
    others = [term for term in terms if term.text not in forbidden]
    # Phrase calls every term "New" until somebody approves it, and many teams never do.
    approved = dict.fromkeys(term.text for term in others if not term.unapproved) or dict.fromkeys(
        term.text for term in others if term.unapproved.casefold() == "new"
    )
    return Translations([*approved], [*forbidden], [term for term in others if term.text not in approved])


def _terms_in(concept: Concept, tag: str, wildcard: str) -> list[Term]:
    """Terms for this very locale, or else for any locale with its language and script."""
    wanted = languages.primary(tag), languages.script(tag)
    named = [term for term in concept if term.language == tag] or [
        term
        for term in concept
        if tag and (languages.primary(term.language), languages.script(term.language)) == wanted
    ]
    return named + [term for term in concept if term.language == wildcard]
