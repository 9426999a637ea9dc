"""What a translation made of a term, going by the model's word alignment."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from qetriage.checks.wording import quoted
from qetriage.checks.words import UNSPACED_LETTER, fold
from qetriage.consistency.vocabulary import are_related, content_word, stem
from qetriage.estimator.word_links import Link, WordLinks
from qetriage.segment import Finding, Pair, Span, Translation

# As shares of how alike the term and its usual translation are.
MISSING_BELOW = 0.7
STRAY_BELOW = 0.4
NEIGHBOURS = 3
REACH = 2
_LONGEST_TERM = 60


class Rendering(NamedTuple):
    term: str  # as the source spells it
    word: str  # as the target spells it
    start: int
    similarity: float

    @property
    def folded(self) -> str:
        return fold(self.word)


class Aligned(NamedTuple):
    """Terms are stems. In an unspaced script a term is two characters, and so has two links."""

    pair: Pair
    texts: Translation
    links: WordLinks

    def rendering(self, term: str) -> Rendering | None:
        """The target's word that is most like the term, if no other word of the source is more like it."""
        for places in self._places(term):
            best = max((self.links.source[at] for at in places), key=lambda link: link.similarity)
            if self._is_free_for(places, best.partner) and self._is_content(best.partner):
                return self._found(places, best.partner, best.similarity)
        return None

    def stray(self, term: str, usual: Rendering) -> Rendering | None:
        """Where nothing translates the term: a word in its place that translates nothing else either."""
        source, target = self.links
        for places in self._places(term):
            if max(source[at].similarity for at in places) >= MISSING_BELOW * usual.similarity:
                return None
            around = range(max(places[0] - NEIGHBOURS, 0), min(places[-1] + NEIGHBOURS + 1, len(source)))
            anchors = [
                source[at].partner
                for at in around
                if at not in places and target[source[at].partner].partner == at
            ]
            strays = [
                (link.similarity, at)
                for at, link in enumerate(target)
                if (source[link.partner].partner != at or self._is_free_for(places, at))
                and link.similarity < STRAY_BELOW * usual.similarity
                and (not anchors or min(abs(at - anchor) for anchor in anchors) <= REACH)
                and self._is_content(at)
                and self._word(link) not in self.texts.source
            ]
            if strays:
                return self._found(places, min(strays)[1], min(strays)[0])
        return None

    def has_form_of(self, usual: Rendering) -> bool:
        language, target = self.pair.target, fold(self.texts.target)
        return stem(usual.folded, language) in target or any(
            are_related(fold(self._word(link)), usual.folded) for link in self.links.target
        )

    def _is_free_for(self, places: range, at: int) -> bool:
        """An article beside the term takes after it, and is no rival."""
        partner = self.links.target[at].partner
        link = self.links.source[partner]
        is_beside = places[0] - 1 <= partner <= places[-1] + 1
        return partner in places or (
            is_beside and not content_word(self.texts.source[link.start : link.end], self.pair.source)
        )

    def _word(self, link: Link) -> str:
        return self.texts.target[link.start : link.end]

    def _is_content(self, at: int) -> bool:
        return bool(content_word(self._word(self.links.target[at]), self.pair.target))

    def _places(self, term: str) -> Iterator[range]:
        spelled = [fold(self.texts.source[link.start : link.end]) for link in self.links.source]
        for at, word in enumerate(spelled):
            if UNSPACED_LETTER.match(term):
                if "".join(spelled[at : at + 2]) == term:
                    yield range(at, at + 2)
            elif stem(word, self.pair.source) == term:
                yield range(at, at + 1)

    def _found(self, places: range, at: int, similarity: float) -> Rendering:
        """In an unspaced script, a word is the neighbouring characters that answer the same source word."""
        source, target = self.links

        def joins(other: int) -> bool:
            if not 0 <= other < len(target) or target[other].partner not in (*places, target[at].partner):
                return False
            return self._is_content(other) and all(
                UNSPACED_LETTER.match(self._word(target[each])) for each in (at, other)
            )

        first = last = at
        while joins(first - 1):
            first -= 1
        while joins(last + 1):
            last += 1
        term = _spanned(self.texts.source, source, places[0], places[-1])
        return Rendering(
            term, _spanned(self.texts.target, target, first, last), target[first].start, similarity
        )


def term_finding(aligned: Aligned, found: Rendering, usual: Rendering, where: str) -> Finding | None:
    """None where the target has the usual word after all, in another form or as the end of a compound."""
    if aligned.has_form_of(usual) or stem(found.folded, aligned.pair.target) in usual.folded:
        return None
    term, ours, theirs = (quoted(text, _LONGEST_TERM) for text in (found.term, found.word, usual.word))
    span = Span(found.start, found.start + len(found.word), "minor")
    return Finding(
        "term-inconsistent", f"{term} is {theirs} {where}, but here is {ours}", "doubtful", (span,)
    )


def _spanned(text: str, links: Sequence[Link], first: int, last: int) -> str:
    return text[links[first].start : links[last].end]
