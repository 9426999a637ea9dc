"""What the network learns from."""

from dataclasses import dataclass
from math import nan

from qetriage.segment import ErrorKind, Span


@dataclass(frozen=True, slots=True)
class Example:
    """A label that is `nan` or `None` is unknown, and teaches nothing."""

    source: str
    target: str
    rating: float
    weight: float = 1.0  # of the rating
    rated: bool = False  # by people on this scale; otherwise the rating is inferred from another label
    hter: float = nan
    penalty: float = nan
    critical: float = nan
    errors: tuple[Span, ...] | None = None
    edits: tuple[Span, ...] | None = None
    omitted: tuple[Span, ...] | None = None  # in the source
    kind: ErrorKind | None = None


# Examples that share a source or a target. Their differences are learnt too, which keeps the network
# from learning only how hard a source is.
Group = tuple[Example, ...]
