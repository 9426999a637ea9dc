"""The terms that a near match in the memory lends to a segment."""

from collections.abc import Iterator, Sequence

from qetriage.checks.words import fold
from qetriage.consistency.renderings import Aligned, term_finding
from qetriage.consistency.vocabulary import content_words, stem
from qetriage.estimator.protocol import Estimator
from qetriage.segment import Finding, Pair, Translation

# Beyond this the target is worded anew, and no single term is at fault.
MOST_OTHER_WORDS = 3

NearMatch = tuple[Pair, Translation, Translation]  # the segment, then the memory's unit


def lent_terms(matches: Sequence[NearMatch], estimator: Estimator) -> list[tuple[Finding, ...]]:
    """The model is asked only where the targets differ by more than the sources do."""
    wanted = [match for match in dict.fromkeys(matches) if _may_differ(*match)]
    texts = list(dict.fromkeys(translation for _, *both in wanted for translation in both))
    links = dict(zip(texts, estimator.link_words(texts), strict=True)) if texts else {}
    found = {
        match: tuple(_findings(*(Aligned(match[0], each, links[each]) for each in match[1:])))
        for match in wanted
    }
    return [found.get(match, ()) for match in matches]


def _may_differ(pair: Pair, ours: Translation, theirs: Translation) -> bool:
    lost, gained = (
        _missing(one.target, other.target, pair.target) - _missing(one.source, other.source, pair.source)
        for one, other in ((theirs, ours), (ours, theirs))
    )
    return 0 < max(lost, gained) <= MOST_OTHER_WORDS


def _missing(text: str, other: str, language: str) -> int:
    folded = fold(other)
    return sum(stem(word, language) not in folded for word in set(content_words(text, language)))


def _findings(ours: Aligned, theirs: Aligned) -> Iterator[Finding]:
    language = ours.pair.source
    for term in dict.fromkeys(stem(word, language) for word in content_words(ours.texts.source, language)):
        if (usual := theirs.rendering(term)) and (found := ours.rendering(term) or ours.stray(term)):
            finding = term_finding(ours, found, usual, "in a near match in the memory")
            if finding and not theirs.has_form_of(found):
                yield finding
