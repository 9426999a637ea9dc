"""The frozen records that the stages hand to one another."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple

BAD_RATING = 50
WORTHLESS_RATING = 25
NOTABLE_CHANGE_RISK = 0.25  # from here the model points at the words, and a note names the change
TAG_MARK = "\ufffc"

Severity = Literal["minor", "major", "critical"]
ErrorKind = Literal["omission", "addition", "mistranslation", "untranslated", "fluency"]
Change = Literal["negation", "opposite", "modal", "roles", "word", "name", "number", "omission", "addition"]
Origin = Literal["mt", "human", "memory-match", "unknown"]
Stage = Literal["untranslated", "translated", "unknown"]
ReplacementKind = Literal["picked", "retranslated", "cleared"]
SkipReason = Literal[
    "locked", "human", "memory-match", "not-translated", "no-words", "accepted", "language-not-covered"
]


class Verdict(StrEnum):
    """Listed worst first."""

    SCRATCH = "scratch"
    RETRANSLATE = "retranslate"
    POST_EDIT = "post-edit"
    GOOD = "good"
    SKIPPED = "skipped"

    @property
    def flagged(self) -> bool:
        return self in (Verdict.SCRATCH, Verdict.RETRANSLATE)


class Pair(NamedTuple):
    """Normalised language tags, such as `en-US` and `zh-Hant-TW`. A side is empty when unknown."""

    source: str
    target: str

    def __str__(self) -> str:
        return f"{self.source}-{self.target}"


@dataclass(frozen=True, slots=True)
class Tag:
    """An XML inline code. Paired elements give one Tag for each end."""

    key: str  # equal in source and target when it is the same code
    markup: str  # as the file spells it, so that a new target can carry it
    role: Literal["open", "close", "standalone"] = "standalone"


Parts = Sequence[str | Tag]


@dataclass(frozen=True, slots=True)
class Code:
    """A stretch of `Text.raw` that is not prose."""

    # A `branch` frames the forms of a plural or select. `syntax` is all else that need not match.
    kind: Literal["tag", "html", "markup", "placeholder", "branch", "syntax"]
    key: str  # equal in source and target when it is the same code
    start: int
    end: int
    tag: Tag | None = None
    in_order: bool = False  # the program fills it by its place among the others, as it does `%s`


@dataclass(frozen=True, slots=True)
class Text:
    raw: str  # as the translator sees it, with one TAG_MARK for each Tag
    prose: str  # what is scored and reported
    codes: tuple[Code, ...] = ()
    raw_offsets: Sequence[int] = ()  # for each code point of `prose`, its place in `raw`
    syntaxes: tuple[str, ...] = ()  # those in which it was read


@dataclass(frozen=True, slots=True)
class PluralForm:
    counts: tuple[int, ...] = ()  # the numbers that it serves, if so few that it may leave the count out
    argument: str = ""  # the key of the count's placeholder, where the syntax names it
    fault: str = ""  # what is wrong with the set of forms that it opens


@dataclass(frozen=True, slots=True)
class LengthLimit:
    size: int
    unit: Literal["char", "byte"] = "char"


@dataclass(frozen=True, slots=True)
class Segment:
    id: str  # the file's own id, which need not be unique
    pair: Pair
    source: Text
    target: Text
    number: str = ""  # what the translator's editor calls it
    line: int = 0
    member: str = ""  # its file inside a package
    origin: Origin = "unknown"
    engine: str = ""  # the MT system, where the file names it
    locked: bool = False
    marked_as_copy: bool = False
    stage: Stage = "unknown"  # what its state says, whatever the target holds
    source_assumed: bool = False  # the source language is a default, which the text may contradict
    limit: LengthLimit | None = None
    syntaxes: tuple[str, ...] = ()  # those that the file names
    form: PluralForm | None = None  # where the file has a segment for each form of a plural
    context: str = ""  # what the file states to tell it from others with the same source
    draft: bool = False  # the file says that its target is not finished


class Translation(NamedTuple):
    """All that the estimator sees of a segment."""

    source: str
    target: str


@dataclass(frozen=True, slots=True)
class Span:
    """Code points of a prose text, end exclusive."""

    start: int
    end: int
    severity: Severity


@dataclass(frozen=True, slots=True)
class Estimate:
    score: float
    risk: float  # chance that it is bad: its meaning has changed, or it is rated BAD_RATING or less
    worthless_risk: float = 0.0  # chance of a rating of WORTHLESS_RATING or less
    spans: tuple[Span, ...] = ()  # doubtful words of the target
    omitted: tuple[Span, ...] = ()  # words of the source that seem to have no translation
    kind: ErrorKind | None = None
    novelty: float = 0.0  # share of held-out training-like text that is more typical than this, 0-1
    predicted: float | None = None  # on the user's own label, from a model made by `train`
    change_risk: float = 0.0  # chance that the meaning has changed; 0 from a model that ignores it
    change: Change | None = None
    disputed: bool = False  # one of two models doubts it, whatever they come to together


@dataclass(frozen=True, slots=True)
class Finding:
    """A fault found by rule.

    `doubtful` only keeps a segment from `good`, `serious` is sure and flags it, `worthless` is sure
    and means work from scratch.
    """

    id: str
    message: str
    weight: Literal["doubtful", "serious", "worthless"]
    spans: tuple[Span, ...] = ()
    is_quiet: bool = False  # for the report alone, though others of its id are written as a note


@dataclass(frozen=True, slots=True)
class Reason:
    id: str
    message: str


@dataclass(frozen=True, slots=True)
class Replacement:
    """A target that qetriage changed on request."""

    old_target: str
    engine: str  # empty when the target was cleared
    kind: ReplacementKind
    parts: Parts  # the new target


@dataclass(frozen=True, slots=True)
class Judgement:
    segment: Segment  # with the new target, when it was replaced
    verdict: Verdict
    estimate: Estimate | None = None  # None when skipped, or flagged by a rule where the model cannot judge
    reasons: tuple[Reason, ...] = ()
    spans: tuple[Span, ...] = ()
    findings: tuple[Finding, ...] = ()
    note: str = ""  # what the translator reads; it opens with what to do
    replacement: Replacement | None = None
    approved: bool = False  # by the client's memory, which no model may overrule

    @property
    def has_changed_meaning(self) -> bool:
        return any(reason.id == "meaning-changed" for reason in self.reasons)

    @property
    def has_sure_fault(self) -> bool:
        return any(finding.weight != "doubtful" for finding in self.findings)
