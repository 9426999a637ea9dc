"""The `[report]` section of the settings."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

Work = Literal[
    "scratch",
    "retranslate",
    "small-fix",
    "post-edit",
    "good",
    "repetition",
    "memory-match",
    "not-translated",
    "not-judged",
    "no-work",
]


class ReportOptions(BaseModel, frozen=True, extra="forbid"):
    no_text_page: bool = False
    audit_size: int = Field(default=50, ge=0, le=500)
    weights: dict[Work, Annotated[float, Field(ge=0, le=10)]] = {}
