"""Asks the model about segments."""

from collections.abc import Sequence
from dataclasses import replace

from qetriage.checks.numbers import respell_amounts
from qetriage.estimator.protocol import Estimator
from qetriage.segment import Estimate, Segment, Span, Translation
from qetriage.system.terminal import Advance


def estimates_of(
    segments: Sequence[Segment], estimator: Estimator, advance: Advance | None
) -> list[Estimate]:
    """A model that reads for meaning is spared right conversions, which it would take for errors."""
    if not segments:
        return []
    if not estimator.reads_meaning:
        return estimator.estimate(
            [Translation(each.source.prose, each.target.prose) for each in segments], advance
        )
    respelled = list(map(respell_amounts, segments))
    estimates = estimator.estimate([Translation(each.source, each.target) for each in respelled], advance)
    return [
        replace(estimate, omitted=_moved(estimate.omitted, each.source_offsets))
        for estimate, each in zip(estimates, respelled, strict=True)
    ]


def _moved(spans: Sequence[Span], places: Sequence[int]) -> tuple[Span, ...]:
    moved = (Span(places[span.start], places[span.end], span.severity) for span in spans)
    return tuple(span for span in moved if span.start < span.end)
