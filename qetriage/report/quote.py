"""The kind of work that each segment needs, and the weighted words for a quote."""

from collections.abc import Mapping, Sequence

from qetriage.report.options import Work
from qetriage.report.schema import QuoteRow, ReportEntry
from qetriage.segment import Judgement, Verdict

# Shares of the rate for a new word. They are a starting point for a negotiation, not a measurement.
DEFAULT_WEIGHTS: dict[Work, float] = {
    "scratch": 1.0,
    "retranslate": 1.0,
    "small-fix": 0.7,
    "post-edit": 0.7,
    "good": 0.4,
    "repetition": 0.2,
    "memory-match": 0.5,
    "not-translated": 1.0,
    "not-judged": 1.0,
    "no-work": 0.0,
}
_BY_VERDICT: dict[Verdict, Work] = {
    Verdict.SCRATCH: "scratch",
    Verdict.RETRANSLATE: "retranslate",
    Verdict.POST_EDIT: "post-edit",
    Verdict.GOOD: "good",
}
_BY_SKIP_REASON: dict[str, Work] = {
    "memory-match": "memory-match",
    "not-translated": "not-translated",
    "language-not-covered": "not-judged",
}


def kinds_of_work(judgements: Sequence[Judgement]) -> list[Work]:
    """A repetition has the source and the target of an earlier segment that is paid for."""
    seen = set()
    kinds: list[Work] = []
    for judgement in judgements:
        segment, kind = judgement.segment, _kind_of_work(judgement)
        text = (segment.pair, segment.source.raw, segment.target.raw)
        if kind != "no-work":
            kind = "repetition" if text in seen else kind
            seen.add(text)
        kinds.append(kind)
    return kinds


def _kind_of_work(judgement: Judgement) -> Work:
    if judgement.verdict is Verdict.SKIPPED:
        return _BY_SKIP_REASON.get(judgement.reasons[0].id, "no-work")
    # Judging these too, with --include, does not change what they cost.
    if judgement.segment.origin == "human":
        return "no-work"
    if judgement.segment.origin == "memory-match":
        return "memory-match"
    if judgement.verdict is Verdict.RETRANSLATE and judgement.note.startswith("Fix"):
        return "small-fix"
    return _BY_VERDICT[judgement.verdict]


def quote(entries: Sequence[ReportEntry], weights: Mapping[Work, float]) -> list[QuoteRow]:
    rows = []
    for work, weight in {**DEFAULT_WEIGHTS, **weights}.items():
        sizes = [entry.words for entry in entries if entry.work == work]
        words = sum(sizes)
        weighted = round(words * weight, 1)
        rows.append(
            QuoteRow(work=work, segments=len(sizes), words=words, weight=weight, weighted_words=weighted)
        )
    return rows
