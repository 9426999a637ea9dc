"""Tells a new version of a job from another job that has the same file name."""

from collections.abc import Iterable
from typing import NamedTuple

# Of the shorter job's source text. Unrelated jobs share a little: "OK", a footer, a legal notice.
LEAST_SHARED = 1 / 3


class Line(NamedTuple):
    source: str
    target: str
    target_language: str


def is_same_job(earlier: Iterable[Line], new: Iterable[Line]) -> bool:
    """One text put into two languages is two jobs, but a language that was only named wrongly is not."""
    old_lines, new_lines = set(earlier), set(new)
    languages = {(line.source, line.target_language.casefold()) for line in old_lines}
    targets = {(line.source, line.target) for line in old_lines}
    shared = _length(
        line
        for line in new_lines
        if (line.source, line.target_language.casefold()) in languages
        or (line.source, line.target) in targets
    )
    old_length = _length(old_lines)
    return not old_length or (shared > 0 and shared >= LEAST_SHARED * min(old_length, _length(new_lines)))


def _length(lines: Iterable[Line]) -> int:
    return sum(map(len, {line.source for line in lines}))
