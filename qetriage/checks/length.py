"""Targets that are longer than the file allows, or far too short to be whole."""

import re
from collections.abc import Iterator

from qetriage.checks.findings import finding, from_raw, word_at
from qetriage.checks.options import CheckOptions
from qetriage.segment import TAG_MARK, Finding, Segment, Text

IDS = ("too-long", "cut-off")

# How many Latin letters one character of a denser script stands for, beyond the one that it is.
_DENSE_SCRIPTS = (
    (re.compile("[\u3400-\u9fff]"), 2.4),
    (re.compile("[\uac00-\ud7af]"), 1.6),
    (re.compile("[\u1200-\u137f]"), 0.7),
    (re.compile("[\u0590-\u05ff]"), 0.35),
    (re.compile("[\u0600-\u06ff]"), 0.15),
)
_SENTENCE_END = re.compile(r"""[.!?。！？．｡।॥۔؟։።។။:;：；"'”“’»」』)）\]]\s*\Z""")
_NO_FULL_STOP = re.compile("[\u0e00-\u0eff]")
_SHORTEST_SOURCE = 30
_LONG_SOURCE = 70


def check(segment: Segment, options: CheckOptions) -> Iterator[Finding]:
    if segment.limit:
        yield from _over_limit(segment.target, segment.limit.size, segment.limit.unit)
    source, target = segment.source.prose.strip(), segment.target.prose.strip()
    size = information(source)
    if source.isascii() and " " not in source:  # a key or an address, not a sentence
        return
    if size < _SHORTEST_SOURCE or (share := information(target) / size) > 0.6:
        return
    unfinished = bool(
        _SENTENCE_END.search(source[-3:])
        and not _SENTENCE_END.search(target[-3:])
        and not _NO_FULL_STOP.search(target)
    )
    place = word_at(segment.target, len(segment.target.prose))
    if unfinished and share < (0.55 if size >= _LONG_SOURCE else 0.45):
        yield finding(
            "cut-off",
            "the translation breaks off" if target else "the target has no words",
            "worthless",
            place,
        )
    elif share < (0.36 if size >= _LONG_SOURCE else 0.25):
        yield finding("cut-off", "most of the source has no translation", "worthless", place)
    elif unfinished or share < 0.5:
        yield finding("cut-off", "much shorter than the source: part may be missing", "doubtful", place)


def information(text: str) -> float:
    """The length that the text would have in Latin letters."""
    size = len(" ".join(text.split()))
    return (
        size
        if text.isascii()
        else size + sum(extra * len(script.findall(text)) for script, extra in _DENSE_SCRIPTS)
    )


def _over_limit(target: Text, limit: int, unit: str) -> Iterator[Finding]:
    size, first_beyond = 0, None
    for position, character in enumerate(target.raw):
        if character != TAG_MARK:
            size += len(character.encode(errors="replace")) if unit == "byte" else 1
            if size > limit and first_beyond is None:
                first_beyond = position
    if first_beyond is not None:
        message = f"{size} {'bytes' if unit == 'byte' else 'characters'}, and the limit is {limit}"
        yield finding("too-long", message, "serious", from_raw(target, first_beyond, len(target.raw)))
