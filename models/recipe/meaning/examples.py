"""What the meaning model learns from."""

import difflib
from dataclasses import dataclass, replace
from math import nan

import regex

from qetriage.text.prose import UNSPACED

MAJOR_PENALTY = 5
Places = tuple[tuple[int, int], ...]
_WORD = regex.compile(rf"(?V1)[{UNSPACED}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+")
_SEEN_FROM_THE_OTHER_SIDE = {"omission": "addition", "addition": "omission"}


@dataclass(frozen=True, slots=True)
class Example:
    """A label that is `nan` or `None` is unknown, and teaches nothing."""

    source: str
    target: str
    changed: float = nan  # the chance that the meaning differs
    weight: float = 1.0  # of `changed`
    kind: str | None = None
    source_words: Places | None = None  # that the target does not render
    target_words: Places | None = None  # that are wrong
    rating: float = nan
    hter: float = nan
    penalty: float = nan

    def mirrored(self) -> "Example":
        return replace(
            self,
            source=self.target,
            target=self.source,
            kind=self.kind and _SEEN_FROM_THE_OTHER_SIDE.get(self.kind, self.kind),
            source_words=self.target_words,
            target_words=self.source_words,
        )


# Versions of one segment, which are also trained on their differences.
Group = tuple[Example, ...]


def right(source: str, target: str, weight: float = 1.0) -> Example:
    return Example(source, target, 0, weight, source_words=(), target_words=(), penalty=0)


def wrong(clean: Example, target: str, kind: str | None, errors: int = 1) -> Example:
    """`clean` with a changed target. Only after an addition is the source known to be all rendered."""
    words = new_words(clean.target, target)
    return Example(
        clean.source,
        target,
        changed=1,
        weight=clean.weight,
        kind=kind,
        source_words=() if kind == "addition" else None,
        target_words=() if kind == "omission" else words or None,
        penalty=errors * MAJOR_PENALTY,
    )


def new_words(old: str, new: str) -> Places:
    before, after = _WORD.findall(old.lower()), list(_WORD.finditer(new))
    steps = difflib.SequenceMatcher(None, before, [word[0].lower() for word in after], False).get_opcodes()
    return tuple(
        (after[start].start(), after[end - 1].end())
        for step, _, _, start, end in steps
        if step in ("replace", "insert")
    )
