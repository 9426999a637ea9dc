"""The `[judge]` section."""

from typing import Self

from pydantic import Field, model_validator

from qetriage.asking.settings import AskingSettings

USUAL_MAX_REQUESTS = 200


class OpinionSettings(AskingSettings):
    section = "judge"
    usual_key_env = "QETRIAGE_JUDGE_KEY"

    all: bool = False
    max_requests: int | None = Field(None, ge=1)

    @model_validator(mode="after")
    def _check_named(self) -> Self:
        if not self.url:
            raise ValueError("name the judge with --judge-url and --judge-model")
        return self

    @property
    def cap(self) -> int | None:
        return self.max_requests or (None if self.all else USUAL_MAX_REQUESTS)
