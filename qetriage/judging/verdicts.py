"""From evidence to a verdict. Every function here is pure."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from qetriage.checks import numbers
from qetriage.checks.running import worst_first
from qetriage.judging import notes
from qetriage.judging.evidence import Evidence
from qetriage.judging.rules import Rules
from qetriage.judging.skips import has_words, is_copy
from qetriage.segment import Estimate, Finding, Judgement, Reason, Segment, Span, Verdict
from qetriage.text import languages

# Bounds for the cases in which a rule knows more than the model does.
WORTHLESS = Estimate(score=10, risk=0.95, worthless_risk=0.9)
RIGHT_COPY = Estimate(score=90, risk=0.02, worthless_risk=0.0)
# Not enough for `good`: one changed word may be a spelling, or a lost "not".
ADAPTED_COPY = Estimate(score=70, risk=0.1, worthless_risk=0.0)
NEARLY_A_COPY = 0.8
CHANGED_AMOUNT_RISK = 0.6

_SEVERITIES = ("minor", "major", "critical")


def decide(evidence: Evidence, rules: Rules, chosen: bool | None = None) -> Judgement:
    """`chosen` says whether a budget picked the segment, and then stands in for the threshold of risk."""
    segment, estimate = evidence.segment, bounded_estimate(evidence)
    if estimate is None:
        return _by_rules_alone(evidence)
    findings = tuple(worst_first(evidence.findings))
    worst = findings[0].weight if findings else None
    risky = not evidence.approved and (estimate.risk >= rules.flag_risk if chosen is None else chosen)

    if worst == "worthless" or (risky and estimate.worthless_risk >= rules.scratch_risk):
        verdict = Verdict.SCRATCH
    elif risky or worst == "serious":
        verdict = Verdict.RETRANSLATE
    elif evidence.approved and not findings:
        verdict = Verdict.GOOD
    elif findings or estimate.disputed or _may_be_untranslated(segment):
        verdict = Verdict.POST_EDIT
    elif estimate.risk <= rules.good_risk and estimate.score >= rules.good_score:
        verdict = Verdict.GOOD
    else:
        verdict = Verdict.POST_EDIT

    by_model = risky and worst != "worthless"
    modelled = notes.model_reasons(segment, estimate, verdict, rules) if by_model else []
    sure = [Reason(finding.id, finding.message) for finding in findings if finding.weight != "doubtful"]
    doubts = [Reason(finding.id, finding.message) for finding in findings if finding.weight == "doubtful"]
    spans = [span for finding in findings for span in finding.spans]
    if verdict is not Verdict.GOOD:
        spans += estimate.spans
    note = notes.write_note(segment, verdict, estimate, findings, modelled) if verdict.flagged else ""
    reasons = (*sure, *modelled, *doubts)
    judgement = Judgement(
        segment,
        verdict,
        _with_amounts(estimate, findings) if evidence.read_for_meaning else estimate,
        reasons,
        without_overlaps(spans),
        findings,
        note,
        evidence.replacement,
        evidence.approved,
    )
    note = notes.with_replacement(judgement)
    return replace(judgement, note=note if verdict.flagged else notes.with_advice(note, findings))


def bounded_estimate(evidence: Evidence) -> Estimate | None:
    """The model's estimate, overruled where a rule knows more. None for a segment that is skipped."""
    segment, estimate = evidence.segment, evidence.estimate
    if estimate is None:
        return None
    weights = {finding.weight for finding in evidence.findings}
    if "worthless" in weights:
        return _at_most(estimate, WORTHLESS)
    if "serious" in weights:
        return estimate
    if evidence.approved:
        return replace(_at_least(estimate, RIGHT_COPY), score=estimate.score)
    # The model may take a copy for bad, which is untrue where there is little or nothing to translate.
    variants = languages.copy_is_right(segment.pair)
    if evidence.nothing_to_translate or (variants and is_copy(segment)):
        return _at_least(estimate, RIGHT_COPY)
    only_numbers = not (has_words(segment.source) or has_words(segment.target))
    if only_numbers or (variants and _likeness(segment) >= NEARLY_A_COPY):
        return _at_least(estimate, ADAPTED_COPY)
    return estimate


def _with_amounts(estimate: Estimate, findings: Sequence[Finding]) -> Estimate:
    """A changed amount is a changed meaning. It is flagged anyway, so it takes no place in a budget."""
    if any(each.weight == "serious" and each.id in numbers.IDS for each in findings):
        return replace(estimate, risk=max(estimate.risk, CHANGED_AMOUNT_RISK))
    return estimate


def _by_rules_alone(evidence: Evidence) -> Judgement:
    """A sure fault needs no model. Without one the segment is skipped, since rules cannot call it usable."""
    segment, skip = evidence.segment, (evidence.skip,) if evidence.skip else ()
    findings = tuple(worst_first(evidence.findings)) if any(map(notes.is_beyond_model, skip)) else ()
    found = tuple(Reason(finding.id, finding.message) for finding in findings)
    if not findings or findings[0].weight == "doubtful":
        return Judgement(segment, Verdict.SKIPPED, reasons=skip + found, note=notes.with_advice("", findings))
    verdict = Verdict.SCRATCH if findings[0].weight == "worthless" else Verdict.RETRANSLATE
    spans = without_overlaps([span for finding in findings for span in finding.spans])
    note = notes.write_note(segment, verdict, None, findings, ())
    return Judgement(segment, verdict, None, found + skip, spans, findings, note)


def _at_most(estimate: Estimate, bound: Estimate) -> Estimate:
    return replace(
        estimate,
        score=min(estimate.score, bound.score),
        risk=max(estimate.risk, bound.risk),
        worthless_risk=max(estimate.worthless_risk, bound.worthless_risk),
    )


def _at_least(estimate: Estimate, bound: Estimate) -> Estimate:
    return replace(
        estimate,
        score=max(estimate.score, bound.score),
        risk=min(estimate.risk, bound.risk),
        worthless_risk=min(estimate.worthless_risk, bound.worthless_risk),
        spans=(),
        omitted=(),
        kind=None,
        change_risk=0.0,
        change=None,
        disputed=False,
    )


def _may_be_untranslated(segment: Segment) -> bool:
    """Neither a check nor the model can tell a name, which stays, from a heading that was passed over."""
    return is_copy(segment) and has_words(segment.source) and not languages.copy_is_right(segment.pair)


def _likeness(segment: Segment) -> float:
    """The share of pairs of neighbouring characters that source and target have in common."""
    source, target = (
        Counter(pairwise(f" {' '.join(text.prose.casefold().split())} "))
        for text in (segment.source, segment.target)
    )
    return (source & target).total() / max(source.total(), target.total())


def without_overlaps(spans: Sequence[Span]) -> tuple[Span, ...]:
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if merged and span.start < (last := merged[-1]).end:
            severity = max(last.severity, span.severity, key=_SEVERITIES.index)
            merged[-1] = Span(last.start, max(last.end, span.end), severity)
        else:
            merged.append(span)
    return tuple(merged)
