"""What the checks across a job see of the evidence, and what their findings do to a verdict."""

from collections.abc import Sequence
from dataclasses import replace

from qetriage import memory
from qetriage.consistency import Line, Standing
from qetriage.judging import notes
from qetriage.judging.evidence import Evidence
from qetriage.judging.skips import has_words, is_copy
from qetriage.judging.verdicts import without_overlaps
from qetriage.segment import Finding, Judgement, Reason, Verdict


def line_of(evidence: Evidence) -> Line | None:
    """None for a segment that is untranslated, or of which the memory has said what it should be."""
    segment, skip = evidence.segment, evidence.skip
    is_told = any(each.id in memory.IDS for each in evidence.findings)
    if is_told or not (has_words(segment.source) and has_words(segment.target)):
        return None
    if skip and (skip.id in ("not-translated", "no-words") or (segment.locked and is_copy(segment))):
        return None
    is_open = not evidence.approved and (not skip or notes.is_beyond_model(skip))
    if any(each.weight != "doubtful" for each in evidence.findings):
        return Line.of(segment, Standing.FAULTY, is_open)
    if segment.origin == "human":
        return Line.of(segment, Standing.PERSON, is_open)
    is_approved = segment.origin == "memory-match" or not is_open
    return Line.of(segment, Standing.MEMORY if is_approved else Standing.MACHINE, is_open)


def with_findings(judgement: Judgement, findings: Sequence[Finding]) -> Judgement:
    """They are doubtful, so they flag nothing and move no score. The memory has the last word on a term."""
    settled = {each.spans for each in judgement.findings if each.id == "term-inconsistent"}
    findings = [each for each in findings if each.id != "term-inconsistent" or each.spans not in settled]
    if not findings:
        return judgement
    return replace(
        judgement,
        verdict=Verdict.POST_EDIT if judgement.verdict is Verdict.GOOD else judgement.verdict,
        reasons=(*judgement.reasons, *(Reason(each.id, each.message) for each in findings)),
        spans=without_overlaps([*judgement.spans, *(span for each in findings for span in each.spans)]),
        findings=(*judgement.findings, *findings),
        note=notes.with_advice(judgement.note, findings),
    )
