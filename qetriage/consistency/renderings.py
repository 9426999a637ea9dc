"""What a translation made of a term, going by the model's word alignment."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import fmean
from typing import NamedTuple

from qetriage.checks.wording import quoted
from qetriage.checks.words import UNSPACED_LETTER, fold
from qetriage.consistency.vocabulary import are_related, content_word, is_slight, share_a_root, stem
from qetriage.estimator.word_links import Link, WordLinks
from qetriage.segment import Finding, Pair, Span, Translation

# How odd a word is, in units of similarity. Fitted to planted words against translators' own departures.
SURROUNDINGS, TERM_MATCH, DISTANCE = 0.75, 0.5, 0.07
ODD, ODD_ELSEWHERE = -0.13, -0.08
NEARLY_BEST = 0.85
USUAL_MATCH = 0.6  # stands for the surroundings of a term that is alone
NEIGHBOURS = 2
REACH = 2
_LONGEST_TERM = 60


class Rendering(NamedTuple):
    term: str  # as the source spells it
    word: str  # as the target spells it
    start: int
    is_in_place: bool  # it stands where the term's neighbours went

    @property
    def folded(self) -> str:
        return fold(self.word)


class Aligned(NamedTuple):
    """Terms are stems. In an unspaced script a term is two characters, and so has two links."""

    pair: Pair
    texts: Translation
    links: WordLinks

    def rendering(self, term: str) -> Rendering | None:
        """The target's word that is most like the term, unless another word has a better claim to it."""
        source, target = self.links
        for places in self._places(term):
            best = max((source[at] for at in places), key=lambda link: link.similarity)
            choices = [(best.similarity, best.partner)] * self._is_free_for(places, best.partner)
            choices += [(link.similarity, at) for at, link in enumerate(target) if link.partner in places]
            similarity, at = max(choices, default=(-math.inf, 0))
            if similarity >= NEARLY_BEST * best.similarity and self._is_content(at):
                return self._found(places, at)
        return None

    def stray(self, term: str, doubt: float = 0) -> Rendering | None:
        """A word that translates nothing, where the term should be, in a sentence that is otherwise close.

        `doubt` is how much odder it must be, because the term is not surely one.
        """
        source, target = self.links
        places = next(self._places(term), None)
        if not places or is_slight(_spanned(self.texts.source, source, places[0], places[-1])):
            return None
        others = {at: link.similarity for at, link in enumerate(source) if at not in places}
        near = [
            each for at, each in others.items() if places[0] - NEIGHBOURS <= at <= places[-1] + NEIGHBOURS
        ]
        surroundings = (fmean(others.values()) + fmean(near)) / 2 if others else USUAL_MATCH
        room = SURROUNDINGS * surroundings - TERM_MATCH * max(source[at].similarity for at in places) - doubt
        strays = [
            (room - link.similarity - DISTANCE * math.log1p(sum(self._distances(places, at))), at)
            for at, link in enumerate(target)
            if (link.partner in places or source[link.partner].partner != at)
            and self._is_content(at)
            and not is_slight(self._word(link))
        ]
        if not strays:
            return None
        oddness, at = max(strays)
        found = self._found(places, at)
        return found if oddness >= (ODD if found.is_in_place else ODD_ELSEWHERE) else None

    def has_form_of(self, usual: Rendering) -> bool:
        language, target = self.pair.target, fold(self.texts.target)
        return stem(usual.folded, language) in target or any(
            are_related(fold(self._word(link)), usual.folded) for link in self.links.target
        )

    def _distances(self, places: range, at: int) -> tuple[int, int]:
        """From a word of the target to where the words before the term went, and those after it."""
        source, target = self.links

        def distance(side: range, edge: int) -> int:
            anchors = (source[each].partner for each in side if target[source[each].partner].partner == each)
            return min(abs(anchor - at) for anchor in list(islice(anchors, NEIGHBOURS)) or [edge])

        before, after = range(places[0] - 1, -1, -1), range(places[-1] + 1, len(source))
        return distance(before, -1), distance(after, len(target))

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

    def _found(self, places: range, at: int) -> Rendering:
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
        word = _spanned(self.texts.target, target, first, last)
        return Rendering(term, word, target[first].start, min(self._distances(places, at)) <= REACH)


def term_finding(aligned: Aligned, found: Rendering, usual: Rendering, where: str) -> Finding | None:
    """None where the target has the usual word after all, or keeps a name such as "Sunday Times"."""
    is_kept = found.word in aligned.texts.source
    if is_kept or aligned.has_form_of(usual) or share_a_root(found.folded, usual.folded, aligned.pair.target):
        return None
    term, ours, theirs = (quoted(text, _LONGEST_TERM) for text in (found.term, found.word, usual.word))
    span = Span(found.start, found.start + len(found.word), "minor")
    return Finding(
        "term-inconsistent", f"{term} is {theirs} {where}, but here is {ours}", "doubtful", (span,)
    )


def _spanned(text: str, links: Sequence[Link], first: int, last: int) -> str:
    return text[links[first].start : links[last].end]
