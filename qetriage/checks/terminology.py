"""Terms that the user's glossary or do-not-translate list prescribes."""

import re
from collections.abc import Iterator
from itertools import islice

from qetriage.checks.findings import counterpart, finding, shorten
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
    glossary = options.glossary.for_pair(segment.pair)
    for term, start, _ in _distinct(glossary.sources, source):
        translations = glossary.translations[term]
        allowed = list(dict.fromkeys(known.text for known in translations if not known.forbidden))
        if any(holds_term(target, text) for text in allowed):
            continue
        wanted = shorten(" or ".join(f"“{text}”" for text in allowed))
        forbidden = TermIndex(known.text for known in translations if known.forbidden)
        if used := next(forbidden.find(segment.target.prose), None):
            message = f"the glossary forbids “{shorten(used.term)}”" + (f": use {wanted}" if allowed else "")
            yield finding("forbidden-term", message, "serious", (used.start, used.end))
        elif allowed:
            place = counterpart(segment.source, start, segment.target)
            yield finding("glossary", f"the glossary has {wanted} for “{shorten(term)}”", "doubtful", place)
    for term, start, _ in _distinct(options.kept_terms, source):
        # "Windows" is a product and "windows" is not. Some languages inflect a name's last vowel.
        if source.startswith(term, start) and re.sub("(?<=...)[aeiouy]$", "", fold(term)) not in target:
            place = counterpart(segment.source, start, segment.target)
            yield finding("do-not-translate", f"“{shorten(term)}” must stay as it is", "serious", place)


def _distinct(index: TermIndex, text: str) -> Iterator[Occurrence]:
    found = {(occurrence.term, text[occurrence.start]): occurrence for occurrence in index.find(text)}
    return islice(found.values(), _MOST_TERMS)
