"""The verdict on a segment that was scored."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from qetriage import languages
from qetriage.checks import CheckOptions
from qetriage.checks.untranslated import translatable
from qetriage.policy import notes
from qetriage.policy.skips import has_words, is_copy
from qetriage.segment import Estimate, Finding, Judgement, Reason, Segment, Span, Verdict
from qetriage.settings import Rules

# Bounds for the cases in which a rule knows more than the model does.
WORTHLESS = Estimate(score=10, risk=0.95, worthless_risk=0.9)
RIGHT_COPY = Estimate(score=90, risk=0.02, worthless_risk=0.0)
# Not enough for `good`: one changed word may be a spelling, or a lost "not".
ADAPTED_COPY = Estimate(score=70, risk=0.1, worthless_risk=0.0)
NEARLY_A_COPY = 0.8

_WEIGHTS = ("worthless", "serious", "doubtful")
_SEVERITIES = ("minor", "major", "critical")


def decide(
    segment: Segment,
    estimate: Estimate,
    findings: Sequence[Finding],
    rules: Rules,
    chosen: bool | None = None,
) -> Judgement:
    """`chosen` says whether a budget picked the segment, and then stands in for the threshold of risk."""
    findings = tuple(sorted(findings, key=lambda finding: _WEIGHTS.index(finding.weight)))
    worst = findings[0].weight if findings else None
    if worst == "worthless":
        estimate = _at_most(estimate, WORTHLESS)
    risky = estimate.risk >= rules.flag_risk if chosen is None else chosen

    if worst == "worthless" or (risky and estimate.worthless_risk >= rules.scratch_risk):
        verdict = Verdict.SCRATCH
    elif risky or worst == "serious":
        verdict = Verdict.RETRANSLATE
    elif findings or _may_be_untranslated(segment):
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
    return Judgement(segment, verdict, estimate, reasons, _without_overlaps(spans), findings, note)


def allow_for_copies(
    segment: Segment, estimate: Estimate, findings: Sequence[Finding], options: CheckOptions
) -> Estimate:
    """The model may take a copy for bad, which is untrue where there is little or nothing to translate."""
    if any(finding.weight != "doubtful" for finding in findings):
        return estimate
    variants = languages.copy_is_right(segment.pair)
    if is_copy(segment) and (variants or _only_names_and_codes(segment, options)):
        return _at_least(estimate, RIGHT_COPY)
    only_numbers = not (has_words(segment.source) or has_words(segment.target))
    if only_numbers or (variants and _likeness(segment) >= NEARLY_A_COPY):
        return _at_least(estimate, ADAPTED_COPY)
    return estimate


def riskiest(risks: Mapping[int, float], percent: float) -> set[int]:
    """That share of the places in `risks`, rounded up. Of equal risks the first come first."""
    count = math.ceil(round(len(risks) * percent / 100, 9))
    return set(sorted(risks, key=lambda place: -risks[place])[:count])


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
    )


def _may_be_untranslated(segment: Segment) -> bool:
    """Neither a check nor the model can tell a name, which stays, from a heading that was passed over."""
    return is_copy(segment) and has_words(segment.source) and not languages.copy_is_right(segment.pair)


def _only_names_and_codes(segment: Segment, options: CheckOptions) -> bool:
    return not any(map(str.isalpha, translatable(segment.source.prose, options)))


def _likeness(segment: Segment) -> float:
    """The share of pairs of neighbouring characters that source and target have in common."""
    source, target = (
        Counter(pairwise(f" {' '.join(text.prose.casefold().split())} "))
        for text in (segment.source, segment.target)
    )
    return (source & target).total() / max(source.total(), target.total())


def _without_overlaps(spans: Sequence[Span]) -> tuple[Span, ...]:
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if merged and span.start < (last := merged[-1]).end:
            severity = max(last.severity, span.severity, key=_SEVERITIES.index)
            merged[-1] = Span(last.start, max(last.end, span.end), severity)
        else:
            merged.append(span)
    return tuple(merged)
