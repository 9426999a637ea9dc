"""The errors that a language model names, and how they flag a segment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from qetriage.judging.notes import LONGEST_QUOTE, MOST_FINDINGS
from qetriage.segment import Judgement, Reason, Span, Verdict
from qetriage.system.terminal import one_line

MOST_IN_A_NOTE = 3
_DOUBTFUL = ". Doubtful: "  # the editor plugins highlight the quotes that follow it


@dataclass(frozen=True, slots=True)
class Objection:
    span: Span
    in_source: bool  # where the span is: words that were left out are quoted from the source
    quote: str  # empty where only a code is meant
    explanation: str

    @property
    def message(self) -> str:
        quote = self.quote if len(self.quote) <= LONGEST_QUOTE else self.quote[: LONGEST_QUOTE - 3] + "..."
        side = "the source's " if self.in_source else ""
        place = f" at {side}“{quote}”" if quote else ""
        words = f": {self.explanation.rstrip('.')}" if self.explanation else ""
        return one_line(f"the judge sees a {self.span.severity} error{place}{words}")


def flag(judgement: Judgement, objections: Sequence[Objection]) -> Judgement:
    """`objections` come gravest first. Scores and risks stay the model's."""
    quoted = [each for each in objections if each.quote]
    in_target = [each for each in quoted if not each.in_source]
    estimate, ours = judgement.estimate, tuple(Reason("judge", each.message) for each in objections)
    if estimate:
        left_out = [each.span for each in quoted if each.in_source]
        estimate = replace(estimate, omitted=_laid_over(estimate.omitted, left_out))
    was_flagged = judgement.verdict.flagged
    return replace(
        judgement,
        verdict=judgement.verdict if was_flagged else Verdict.RETRANSLATE,
        estimate=estimate,
        reasons=judgement.reasons + ours if was_flagged else ours + judgement.reasons,
        spans=_laid_over(judgement.spans, [each.span for each in in_target]),
        note=_note(judgement, [each.message for each in ours], [each.quote for each in in_target]),
    )


def _note(judgement: Judgement, messages: Sequence[str], quotes: Sequence[str]) -> str:
    said = "; ".join(messages[:MOST_IN_A_NOTE])
    if judgement.verdict.flagged and judgement.reasons[0].id != "chosen-for-review":
        words, _, earlier = judgement.note.partition(_DOUBTFUL)
        words = f"{words}; {said}"
    else:
        doubts = (finding.message for finding in judgement.findings[:MOST_FINDINGS])
        words, earlier = "; ".join([f"Check or retranslate: {said}", *doubts]), ""
    whole = (f"“{quote}”" for quote in dict.fromkeys(quotes) if len(quote) <= LONGEST_QUOTE)
    doubtful = ", ".join(filter(None, [*(each for each in whole if each not in earlier), earlier]))
    return one_line(words + _DOUBTFUL + doubtful if doubtful else words)


def _laid_over(below: Sequence[Span], above: Sequence[Span]) -> tuple[Span, ...]:
    """Spans must not overlap, so the later of two that do is left out."""
    kept: list[Span] = []
    for span in above:
        if _is_apart(span, kept):
            kept.append(span)
    kept += [span for span in below if _is_apart(span, kept)]
    return tuple(sorted(kept, key=lambda span: span.start))


def _is_apart(span: Span, others: Sequence[Span]) -> bool:
    return all(span.end <= other.start or other.end <= span.start for other in others)
