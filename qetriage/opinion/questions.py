"""What the language model is told of a segment, and where its quotes stand in the text."""

import json
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice

from qetriage.checks import CheckOptions
from qetriage.segment import Segment, Text

LONGEST_NEIGHBOUR = 1000
MOST_TERMS = 50
LONGEST_QUOTE = 2000
_AROUND_A_QUOTE = " \t\n\"'`“”„‘’«»「」…"


def write_question(segment: Segment, neighbours: Sequence[Segment | None], lists: CheckOptions) -> str:
    """As JSON, so that no text can pass for another part of the question."""
    question: dict[str, object] = dict(_sides(segment))
    for key, other in zip(("before", "after"), neighbours, strict=False):
        if other and not other.locked and (other.member, other.pair) == (segment.member, segment.pair):
            question[key] = {side: text[:LONGEST_NEIGHBOUR] for side, text in _sides(other).items()}
    source, glossary = segment.source.prose, lists.glossary.for_pair(segment.pair)
    if terms := {
        term: {"use": glossary.translations[term].approved, "avoid": glossary.translations[term].forbidden}
        for term, _, _ in islice(glossary.sources.find(source), MOST_TERMS)
    }:
        question["glossary"] = terms
    if names := sorted({term for term, _, _ in islice(lists.kept_terms.find(source), MOST_TERMS)}):
        question["do_not_translate"] = names
    return json.dumps(question, ensure_ascii=False)


def locate(quote: str, text: Text, *, loosely: bool) -> tuple[int, int] | None:
    """A stretch of the prose, which is empty where only a code is quoted.

    `loosely` overlooks letter case, spacing, the form of accents, and quotation marks around it.
    """
    quote = quote.strip(_AROUND_A_QUOTE if loosely else None)
    if not 0 < len(quote) <= LONGEST_QUOTE:
        return None
    pattern = re.escape(quote)
    if loosely:
        forms = unicodedata.normalize("NFC", quote), unicodedata.normalize("NFD", quote)
        pattern = "(?i:{})".format("|".join(r"\s+".join(map(re.escape, form.split())) for form in forms))
    if found := re.search(rf"(?<!\w){pattern}(?!\w)", text.prose) or re.search(pattern, text.prose):
        return found.span()
    pieces = _pieces(text)
    if found := re.search(pattern, "".join(pieces)):
        places = [place for place, piece in enumerate(pieces) for _ in piece]
        first, last = places[found.start()], places[found.end() - 1]
        return bisect_left(text.raw_offsets, first), bisect_left(text.raw_offsets, last + 1)
    return None


def _sides(segment: Segment) -> dict[str, str]:
    return {"source": "".join(_pieces(segment.source)), "target": "".join(_pieces(segment.target))}


def _pieces(text: Text) -> list[str]:
    """What is shown for each code point of the raw text. Placeholders stay, or words would seem missing."""
    pieces = list(text.raw)
    for code in text.codes:
        if code.tag:
            pieces[code.start] = "<x/>" if code.tag.role == "standalone" else ""
    return pieces
