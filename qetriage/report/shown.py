"""A segment as its translator sees it: tags and placeholders in place, and the doubts marked."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import get_args

from qetriage.checks.code_differences import has_branches, surplus
from qetriage.report.schema import Piece, ReportEntry, Shown
from qetriage.segment import Finding, Judgement, Severity, Span, Text, Verdict

_ABOUT_CODES = ("placeholder-", "tag-")
_LONGEST_TAG = 24


def with_codes(judgement: Judgement) -> Shown | None:
    """None when the prose and its spans say it all."""
    source, target, estimate = judgement.segment.source, judgement.segment.target, judgement.estimate
    spans = _own_spans(judgement)
    if not source.codes and not target.codes and spans == judgement.spans:
        return None
    omitted = estimate.omitted if estimate and judgement.verdict is not Verdict.GOOD else ()
    faulty = any(finding.id.startswith(_ABOUT_CODES) for finding in judgement.findings)
    return Shown(
        source=_pieces(source, omitted, target if faulty else None),
        target=_pieces(target, spans, source if faulty else None),
    )


def sides(entry: ReportEntry) -> tuple[Sequence[Piece], Sequence[Piece]]:
    if entry.shown:
        return entry.shown.source, entry.shown.target
    omitted = () if entry.verdict is Verdict.GOOD else entry.omitted
    return _marked(entry.source, omitted), _marked(entry.target, entry.spans)


def _own_spans(judgement: Judgement) -> Sequence[Span]:
    """A finding about a code borrows the word beside it, which is not in doubt."""
    prose = judgement.segment.target.prose

    def borrows(finding: Finding) -> bool:
        words = (prose[span.start : span.end] for span in finding.spans)
        return finding.id.startswith(_ABOUT_CODES) and any(word not in finding.message for word in words)

    by_rules_alone = len(judgement.reasons) == len(judgement.findings)
    # Beside a sure fault, words that the model merely doubts would look like faults too.
    if not any(map(borrows, judgement.findings)) and not (by_rules_alone and judgement.has_sure_fault):
        return judgement.spans
    spans = tuple(span for finding in judgement.findings if not borrows(finding) for span in finding.spans)
    return spans + judgement.estimate.spans if judgement.estimate and not by_rules_alone else spans


def _pieces(text: Text, spans: Sequence[Span], other: Text | None) -> tuple[Piece, ...]:
    """The codes that `other` lacks are marked too."""
    levels = [""] * len(text.raw)
    for offset, level in zip(text.raw_offsets, _levels(text.prose, spans), strict=True):
        levels[offset] = level
    counted = other is not None and not has_branches(text) and not has_branches(other)
    unmatched = {code.start for code in surplus(text.codes, other.codes, count=counted)} if other else ()
    pieces, done = [], 0
    for code in text.codes:
        pieces += _runs(text.raw[done : code.start], levels[done : code.start])
        spelled = code.key[:_LONGEST_TAG] if code.tag else text.raw[code.start : code.end]
        pieces.append(Piece(spelled, "major" * (code.start in unmatched), "tag" if code.tag else "code"))
        done = code.end
    return (*pieces, *_runs(text.raw[done:], levels[done:]))


def _marked(prose: str, spans: Sequence[Span]) -> list[Piece]:
    return _runs(prose, _levels(prose, spans)) if spans else [Piece(prose)]


def _levels(prose: str, spans: Sequence[Span]) -> list[str]:
    """For each character, the highest severity of the spans over it."""
    levels = [""] * len(prose)
    for span in sorted(spans, key=lambda span: get_args(Severity).index(span.severity)):
        levels[span.start : span.end] = [span.severity] * len(levels[span.start : span.end])
    return levels


def _runs(text: str, levels: Iterable[str]) -> list[Piece]:
    pieces, start = [], 0
    for level, run in groupby(levels):
        end = start + len(list(run))
        pieces.append(Piece(text[start:end], level))
        start = end
    return pieces
