"""A part of the report that a stage supplies ready-made."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Section:
    """Plain text and numbers. Only `segment_data` may hold the text of a segment."""

    key: str  # its name in the JSON summary, and in each segment that has data
    title: str
    sentences: tuple[str, ...]
    data: Mapping[str, Any]
    header: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()
    segment_data: Mapping[int, Mapping[str, Any]] = field(default_factory=dict)  # by position
    doubt: str = ""  # a reason to trust the estimates less, which widens their intervals
