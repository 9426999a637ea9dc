"""What a client sends and gets back, and the way from one to the other."""

from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from qetriage.errors import QetriageError
from qetriage.judging.judge import Judge
from qetriage.report import segment_fields
from qetriage.segment import Judgement, Segment, Severity, Tag, Text, Verdict
from qetriage.text import languages, prose

MAX_SEGMENTS = 2_000
MAX_CHARACTERS = 50_000
MAX_TAGS = 1_000


def _check_pair(pair: str) -> str:
    try:
        languages.parse_pair(pair)
    except QetriageError as error:
        raise ValueError(str(error)) from error
    return pair


class SegmentRequest(BaseModel):
    pair: Annotated[str, Field(max_length=80, examples=["en-de"]), AfterValidator(_check_pair)]
    source: str = Field(max_length=MAX_CHARACTERS, examples=["Take 5 mg a day."])
    target: str = Field(max_length=MAX_CHARACTERS, examples=["Nehmen Sie täglich 50 mg."])
    tags: list[Annotated[str, Field(pattern="^<[^<>]+>$", max_length=200)]] = Field(
        default=[],
        max_length=MAX_TAGS,
        description="How the editor spells the inline tags in these two texts, such as `<g0>`, `</g0>` and "
        "`<x1/>`. HTML and placeholders need not be listed.",
        examples=[[]],
    )


class ScoreRequest(BaseModel):
    segments: list[SegmentRequest] = Field(max_length=MAX_SEGMENTS)


class ReasonAnswer(BaseModel):
    id: str
    message: str


class SpanAnswer(BaseModel):
    start: int
    end: int = Field(description="Exclusive.")
    severity: Severity


class SegmentAnswer(BaseModel):
    model_config = ConfigDict(extra="allow")

    id: str = Field(description="The segment's place in the request, from 1.")
    source: str = Field(description="As scored, without tags and placeholders.")
    target: str = Field(description="As scored, without tags and placeholders.")
    score: float | None = Field(description="Estimated rating, 0-100. Null if not scored.")
    risk: float | None = Field(description="Chance that the segment is bad. Null if not scored.")
    verdict: Verdict
    reasons: list[ReasonAnswer]
    spans: list[SpanAnswer] = Field(description="Doubtful words, in code points of this answer's target.")
    sent_spans: list[SpanAnswer] = Field(description="The same words, in code points of the target as sent.")
    note: str = Field(description="For a flagged segment, the line to show the translator.")


class ScoreAnswer(BaseModel):
    segments: list[SegmentAnswer]


def score(judge: Judge, requests: Sequence[SegmentRequest], first_id: int = 1) -> list[dict[str, Any]]:
    segments = [
        Segment(
            id=str(number),
            pair=languages.parse_pair(request.pair),
            source=prose.extract(list(_parts(request.source, set(request.tags)))),
            target=prose.extract(list(_parts(request.target, set(request.tags)))),
        )
        for number, request in enumerate(requests, first_id)
    ]
    return [
        {**segment_fields(judgement), "sent_spans": _sent_spans(judgement)}
        for judgement in judge.decide(judge.assess(segments))
    ]


def _parts(text: str, tags: Collection[str]) -> Iterator[str | Tag]:
    first, *rest = text.split("<")
    yield first
    for piece in rest:
        name, bracket, after = piece.partition(">")
        if (markup := f"<{name}{bracket}") in tags:
            yield Tag(key=markup, markup=markup, role=_role(markup))
            yield after
        else:
            yield f"<{piece}"


def _role(markup: str) -> Literal["open", "close", "standalone"]:
    if markup.startswith("</"):
        return "close"
    return "standalone" if markup.endswith("/>") else "open"


def _sent_spans(judgement: Judgement) -> list[dict[str, Any]]:
    target = judgement.segment.target
    places = _sent_places(target)
    return [
        {
            "start": places[target.raw_offsets[span.start]],
            "end": places[target.raw_offsets[span.end - 1] + 1],
            "severity": span.severity,
        }
        for span in judgement.spans
        if span.start < span.end
    ]


def _sent_places(text: Text) -> list[int]:
    """Where each code point of `raw`, and its end, stood before each tag shrank to one mark."""
    widths = {code.start: len(code.tag.markup) for code in text.codes if code.tag}
    return list(accumulate((widths.get(place, 1) for place in range(len(text.raw))), initial=0))
