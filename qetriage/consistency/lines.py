"""All that the checks across a job keep of a segment."""

from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import NamedTuple

from qetriage.segment import Finding, Pair, Segment, Translation


class Standing(IntEnum):
    """A line is held to those of a higher standing, however few they are."""

    FAULTY = -1  # it has a sure fault, and is an example to none
    MACHINE = 0
    MEMORY = 1  # a match, a locked segment, or what the client's memory approves
    PERSON = 2


class Line(NamedTuple):
    pair: Pair
    source: str
    target: str
    standing: Standing = Standing.MACHINE
    is_open: bool = True  # it may get a finding; the others only serve as a reference
    context: str = ""
    placeholders: tuple[str, ...] = ()
    is_plural_form: bool = False

    @classmethod
    def of(cls, segment: Segment, standing: Standing, is_open: bool) -> "Line":
        source, target = segment.source, segment.target
        placeholders = tuple(code.key for code in source.codes if code.kind == "placeholder")
        is_form = segment.form is not None
        return cls(
            segment.pair,
            source.prose,
            target.prose,
            standing,
            is_open,
            segment.context,
            placeholders,
            is_form,
        )

    @property
    def translation(self) -> Translation:
        return Translation(self.source, self.target)


Lines = Mapping[Line, int]  # of one language pair, each with how often the job has it
Found = Iterable[tuple[Line, Finding]]


def elsewhere(count: int, standing: Standing) -> str:
    kind = {Standing.MACHINE: "other", Standing.MEMORY: "approved", Standing.PERSON: "confirmed"}[standing]
    if count > 1:
        return f"in {count:,} {kind} segments"
    return {"other": "in another segment", "approved": "in an approved segment"}.get(
        kind, f"in a {kind} segment"
    )
