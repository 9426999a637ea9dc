"""Which segments are not ours to judge, and why."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from qetriage.checks.length import information
from qetriage.segment import TAG_MARK, Finding, Segment, SkipReason, Text
from qetriage.text import languages

FEWEST_KEYS = 5
SHORTEST_SENTENCE = 35

_KEY = re.compile(r"[A-Za-z][A-Za-z0-9-]*+(?:[._:][A-Za-z0-9-]++)++")


def is_copy(segment: Segment) -> bool:
    return segment.source.prose.split() == segment.target.prose.split()


def has_words(text: Text) -> bool:
    return any(map(str.isalpha, text.prose))


def has_digits(text: Text) -> bool:
    return any(map(str.isdigit, text.prose))


def keyed(segments: Sequence[Segment]) -> set[int]:
    """The places of sources such as `menu.file.save`, in a file that mostly has keys in place of text."""
    keys = {at for at, s in enumerate(segments) if _KEY.fullmatch(s.source.raw) and not is_copy(s)}
    sizes, counts = Counter(s.member for s in segments), Counter(segments[at].member for at in keys)
    members = {name for name, count in counts.items() if count >= FEWEST_KEYS and 2 * count > sizes[name]}
    return {at for at in keys if segments[at].member in members}


def holds_without_source(finding: Finding, segment: Segment) -> bool:
    """Whether the finding stands where the source is a key."""
    if finding.id in ("chatter", "wrong-language"):
        # A short one may be a label such as "Translation: on", or a language's own name.
        # With no source to show which words were taken over, a command line reads as English.
        text = segment.target.prose
        return information(text) >= SHORTEST_SENTENCE and set(text).isdisjoint("=\\|[]")
    if finding.id == "loop":
        return finding.weight == "worthless"  # the lighter ones go by the source's length
    return finding.id in ("refusal", "too-long", "forbidden-term")


def mass_copies(segments: Sequence[Segment]) -> set[int]:
    """The places of the copies in a file that is mostly copies, put there for want of a translation.

    Each member of a package and each language pair counts as a file of its own. Copies that the file
    accounts for say nothing about those that it does not.
    """
    translated: Counter[object] = Counter()
    copies, unexplained = defaultdict(list), defaultdict(list)
    for at, segment in enumerate(segments):
        if segment.locked or not (has_words(segment.source) and has_words(segment.target)):
            continue
        file = segment.member, segment.pair
        if not is_copy(segment):
            translated[file] += 1
        elif not languages.copy_is_right(segment.pair):
            if segment.marked_as_copy or segment.stage == "untranslated":
                copies[file].append(at)
            elif segment.origin in ("mt", "unknown"):
                unexplained[file].append(at)
    many = [places for file, places in unexplained.items() if len(places) > translated[file]]
    many += [
        places for file, places in copies.items() if len(places) + len(unexplained[file]) > translated[file]
    ]
    return {at for places in many for at in places}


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
