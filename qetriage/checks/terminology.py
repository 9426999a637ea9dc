"""Terms that the user's glossary or do-not-translate list prescribes."""

import re
from collections.abc import Iterator
from itertools import islice

from qetriage.checks.findings import counterpart, finding, shorten
from qetriage.checks.glossary import PairGlossary
from qetriage.checks.options import CheckOptions
from qetriage.checks.terms import Occurrence, TermIndex, holds_term
from qetriage.checks.words import fold, without_addresses
from qetriage.segment import Finding, Segment

IDS = ("glossary", "forbidden-term", "do-not-translate")
_MOST_TERMS = 200


def check(segment: Segment, options: CheckOptions) -> Iterator[Finding]:
    if not options.glossary.concepts and not options.do_not_translate:
        return
    source, target = without_addresses(segment.source.prose), fold(segment.target.prose)
    yield from _against_glossary(segment, source, options.glossary.for_pair(segment.pair))
    for term, start, _ in _distinct(options.kept_terms, source):
        # "Windows" is a product and "windows" is not. Some languages inflect a name's last vowel.
        if source.startswith(term, start) and re.sub("(?<=...)[aeiouy]$", "", fold(term)) not in target:
            place = counterpart(segment.source, start, segment.target)
            yield finding("do-not-translate", f"“{shorten(term)}” must stay as it is", "serious", place)


def _against_glossary(segment: Segment, source: str, glossary: PairGlossary) -> Iterator[Finding]:
    prose = segment.target.prose
    target, found = fold(prose), list(_distinct(glossary.sources, source))
    approved_here = [text for term, _, _ in found for text in glossary.translations[term].approved]
    for term, start, _ in found:
        approved, forbidden, _ = glossary.translations[term]
        wanted = shorten(" or ".join(f"“{text}”" for text in approved))
        if used := _first_use(forbidden, approved_here, prose):
            message = f"the glossary forbids “{shorten(used.term)}”" + (f": use {wanted}" if approved else "")
            # Beside the right term, the forbidden word may translate something else.
            rest = fold(f"{prose[: used.start]} {prose[used.end :]}")
            is_sure = not any(holds_term(rest, text) for text in approved)
            yield finding("forbidden-term", message, "serious" if is_sure else "doubtful", used[1:])
        elif approved and not any(holds_term(target, text) for text in approved):
            place = counterpart(segment.source, start, segment.target)
            yield finding("glossary", f"the glossary has {wanted} for “{shorten(term)}”", "doubtful", place)
    for term, start, end in _distinct(glossary.banned_index, without_addresses(prose)):
        if term in glossary.banned:
            yield finding(
                "forbidden-term", f"the glossary forbids “{shorten(term)}”", "serious", (start, end)
            )


def _first_use(forbidden: list[str], approved: list[str], target: str) -> Occurrence | None:
    """Of a forbidden term that is not an approved one, or a part of one."""
    if not forbidden:
        return None
    right = set(map(fold, approved))
    uses = TermIndex([*approved, *forbidden]).find(target)
    return next((use for use in uses if fold(use.term) not in right), None)


def _distinct(index: TermIndex, text: str) -> Iterator[Occurrence]:
    found = {(occurrence.term, text[occurrence.start]): occurrence for occurrence in index.find(text)}
    return islice(found.values(), _MOST_TERMS)
