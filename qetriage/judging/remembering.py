"""Adds what the client's memory knows to the evidence."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from qetriage.consistency.lending import NearMatch, lent_terms
from qetriage.estimator.protocol import Estimator
from qetriage.judging import notes
from qetriage.judging.evidence import Evidence
from qetriage.memory import Memory
from qetriage.segment import Pair, Translation


def with_memory(
    evidence: Sequence[Evidence],
    memory_for: Callable[[Pair], Memory],
    disabled: Callable[[Pair], Collection[str]],
    estimator: Estimator | None,
) -> list[Evidence]:
    """Without an `estimator`, near matches lend nothing."""
    result = list(evidence)
    near: dict[int, NearMatch] = {}
    for at, each in enumerate(evidence):
        segment = each.segment
        memory, off = memory_for(segment.pair), disabled(segment.pair)
        if not memory.indexes or (each.skip and not notes.is_beyond_model(each.skip)):
            continue
        known = memory.recall(
            segment, near=bool(estimator) and not each.skip and "term-inconsistent" not in off
        )
        findings = tuple(finding for finding in known.findings if finding.id not in off)
        result[at] = replace(each, findings=each.findings + findings, approved=known.approved)
        if known.near:
            near[at] = segment.pair, Translation(segment.source.prose, segment.target.prose), known.near
    for at, findings in zip(
        near, lent_terms(list(near.values()), estimator) if estimator else (), strict=True
    ):
        result[at] = replace(result[at], findings=result[at].findings + findings)
    return result
