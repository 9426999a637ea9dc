"""Which segments are not ours to judge, and why."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from qetriage.segment import TAG_MARK, Segment, SkipReason, Text
from qetriage.text import languages

FEWEST_KEYS = 5

_KEY = re.compile(r"[A-Za-z][A-Za-z0-9-]*+(?:[._:][A-Za-z0-9-]++)++")


def is_copy(segment: Segment) -> bool:
    return segment.source.prose.split() == segment.target.prose.split()


def has_words(text: Text) -> bool:
    return any(map(str.isalpha, text.prose))


def has_digits(text: Text) -> bool:
    return any(map(str.isdigit, text.prose))


def keyed(segments: Sequence[Segment]) -> set[int]:
    """The places of sources such as `menu.file.save`, in a file that mostly has keys in place of text."""
    keys = {at for at, s in enumerate(segments) if _KEY.fullmatch(s.source.prose) and not is_copy(s)}
    sizes, counts = Counter(s.member for s in segments), Counter(segments[at].member for at in keys)
    members = {name for name, count in counts.items() if count >= FEWEST_KEYS and 2 * count > sizes[name]}
    return {at for at in keys if segments[at].member in members}


def copies_not_translated(segments: Sequence[Segment]) -> list[Segment]:
    """Marks the copies in a file that is mostly copies: its tool put them there for want of a translation.

    Each member of a package and each language pair counts as a file of its own.
    """
    lead: Counter[object] = Counter()
    for segment in segments:
        if has_words(segment.source) and has_words(segment.target) and not segment.locked:
            lead[segment.member, segment.pair] += 1 if is_copy(segment) else -1
    return [
        replace(segment, marked_as_copy=True)
        if lead[segment.member, segment.pair] > 0 and not languages.copy_is_right(segment.pair)
        else segment
        for segment in segments
    ]


def skip_reason(segment: Segment, include: Collection[str]) -> SkipReason | None:
    """The reasons that the segment alone decides."""
    if segment.locked:
        return "locked"
    if segment.origin == "human" and "human" not in include:
        return "human"
    if segment.origin == "memory-match" and "memory-match" not in include:
        return "memory-match"
    target = segment.target.raw
    is_empty = not (target.replace(TAG_MARK, "") if has_words(segment.source) else target).strip()
    has_text = has_words(segment.source) or has_digits(segment.source)
    if is_empty or (segment.marked_as_copy and is_copy(segment) and has_text):
        return "not-translated"
    # A bare number is text too, when an engine wrote it.
    if has_words(segment.source) or has_words(segment.target) or (has_text and segment.origin == "mt"):
        return None
    return "no-words"
