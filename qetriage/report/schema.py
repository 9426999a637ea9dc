"""The shape of `NAME.qe.json`. Every other form of the summary is made from it alone."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, Field, ValidationError

from qetriage.errors import InputError
from qetriage.reliability.counts import Interval
from qetriage.reliability.profile import PairRecord
from qetriage.report.options import Work
from qetriage.segment import ErrorKind, Origin, Reason, Span, Verdict

Chance = Annotated[float, Field(ge=0, le=1)]


class Assessment(BaseModel):
    """What `score` and `serve` say of a segment."""

    id: str
    source: str
    target: str
    score: float | None
    risk: Chance | None
    verdict: Verdict
    reasons: tuple[Reason, ...]
    spans: tuple[Span, ...]
    omitted: tuple[Span, ...] = ()
    kind: ErrorKind | None = None
    note: str = ""
    predicted: float | None = None


class ReplacedTarget(BaseModel):
    old_target: str
    engine: str  # empty when the target was cleared


class Piece(NamedTuple):
    text: str
    severity: str = ""  # of the doubt about it
    kind: Literal["", "code", "tag"] = ""  # a code is part of the text, and a tag is the file's own markup


class Shown(BaseModel):
    """Source and target with their tags and placeholders."""

    source: tuple[Piece, ...]
    target: tuple[Piece, ...]


class ReportEntry(Assessment):
    """An assessment and its place in the job."""

    number: str
    member: str = ""
    line: int = 0
    pair: str
    source_language: str
    target_language: str
    origin: Origin
    engine: str = ""
    words: int
    work: Work
    replacement: ReplacedTarget | None = None
    shown: Shown | None = None
    rating: float | None = None  # from an audit
    details: dict[str, dict[str, Any]] = {}  # by the key of the section that supplied them


def worst_first(entries: Sequence[ReportEntry]) -> list[int]:
    rank = {verdict: place for place, verdict in enumerate(Verdict)}
    return sorted(range(len(entries)), key=lambda at: (rank[entries[at].verdict], -(entries[at].risk or 0)))


class QuoteRow(BaseModel):
    work: Work
    segments: int
    words: int
    weight: float
    weighted_words: float


class Basis(BaseModel):
    """What the estimates rest on."""

    rests_on: str
    doubts: list[str]
    held_out: dict[str, PairRecord | None]


class ReviewPoint(BaseModel):
    """Reading the worst segments, up to this many words, is expected to find this many bad ones."""

    segments: int
    words: int
    caught: float


class Audit(BaseModel):
    rated: int
    bad: int
    overturned: bool  # whether the audit rules out one of the intervals that the model gave


class Summary(BaseModel, extra="allow"):
    """The extra keys hold the data of the report's sections."""

    counts: dict[Verdict, int]
    words: dict[Verdict, int]
    unit: Literal["words", "characters", "words and characters"]
    skipped: dict[str, int]
    unscored: int = 0  # flagged by a rule where the model cannot judge, and so outside every estimate
    unscored_words: int = 0
    mean_score: float | None
    bad: Interval | None
    bad_flagged: Interval | None
    bad_missed: Interval | None
    not_good: Interval | None
    sure_faults: int
    wanted_recall: float | None
    review_curve: list[ReviewPoint]
    quote: list[QuoteRow]
    weighted_words: float
    basis: Basis | None
    audit: Audit | None = None

    @property
    def flagged(self) -> int:
        return self.counts[Verdict.SCRATCH] + self.counts[Verdict.RETRANSLATE]

    @property
    def judged_flags(self) -> int:
        return self.flagged - self.unscored

    @property
    def flagged_words(self) -> int:
        """Among the judged."""
        return self.words[Verdict.SCRATCH] + self.words[Verdict.RETRANSLATE] - self.unscored_words

    @property
    def judged(self) -> int:
        return sum(self.counts.values()) - self.counts[Verdict.SKIPPED] - self.unscored

    @property
    def total_words(self) -> int:
        return sum(self.words.values())

    @property
    def judged_words(self) -> int:
        return self.total_words - self.words[Verdict.SKIPPED] - self.unscored_words


class ShownSection(BaseModel):
    title: str
    sentences: tuple[str, ...]
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


class Report(BaseModel, populate_by_name=True):
    version: Literal[1] = Field(default=1, alias="schema")
    name: str
    signature: str
    output_sha256: str
    side_files_sha256: dict[str, str] = {}
    summary: Summary
    sections: list[ShownSection] = []
    audit_sample: list[int] = []  # positions in `segments`
    segments: list[ReportEntry]

    def to_json(self) -> bytes:
        return self.model_dump_json(by_alias=True, indent=1).encode("utf-8") + b"\n"


def read_report(path: Path) -> Report:
    try:
        return Report.model_validate_json(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    except ValidationError as error:
        if any(fault["loc"] == ("schema",) for fault in error.errors()):
            raise InputError(f"{path}: was written by a newer qetriage; upgrade to read it") from error
        raise InputError(
            f"{path}: is not a qetriage report; name the NAME.qe.json that triage wrote"
        ) from error
