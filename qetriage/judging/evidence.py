"""What is known of a segment before anything is decided."""

from dataclasses import dataclass

from qetriage.segment import Estimate, Finding, Reason, Replacement, Segment


@dataclass(frozen=True, slots=True)
class Evidence:
    segment: Segment
    skip: Reason | None = None  # why it is not ours to judge
    findings: tuple[Finding, ...] = ()
    estimate: Estimate | None = None  # as the model gave it; None when skipped
    nothing_to_translate: bool = False  # the target is a copy of nothing but names and codes
    replacement: Replacement | None = None
    approved: bool = False  # the memory has this very target
    read_for_meaning: bool = False  # by a model whose risk counts a changed meaning as bad
