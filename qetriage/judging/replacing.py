"""The one way to put a new target in a segment's place."""

from dataclasses import replace
from typing import TypeVar

from qetriage.judging.evidence import Evidence
from qetriage.segment import TAG_MARK, Judgement, Parts, Replacement, ReplacementKind
from qetriage.text import prose

Record = TypeVar("Record", Evidence, Judgement)


def replace_target(old: Record, parts: Parts, kind: ReplacementKind, engine: str = "") -> Record:
    """Only the segment changes. The old target is the one that the file came with, placeholders and all."""
    segment = replace(old.segment, target=prose.extract_target(parts, old.segment.source, old.segment.form))
    if kind != "cleared":
        segment = replace(segment, origin="mt", engine=engine, marked_as_copy=False)
    old_target = old.replacement.old_target if old.replacement else old.segment.target.raw
    replacement = Replacement(old_target.replace(TAG_MARK, ""), engine, kind, tuple(parts))
    return replace(old, segment=segment, replacement=replacement)
