"""Whom to ask and how long to wait, with the guards on addresses and keys."""

import os
from typing import ClassVar, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from qetriage.errors import UsageError
from qetriage.system.hosts import is_loopback


class AskingSettings(BaseModel):
    """A URL may hold a secret, so only `label` is ever shown."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True, allow_inf_nan=False)

    section: ClassVar[str]  # what users call it: its section, and the start of its flags
    usual_key_env: ClassVar[str]

    url: str | None = Field(None, repr=False)
    model: str | None = Field(None, min_length=1)
    key_env: str | None = Field(None, repr=False)
    name: str | None = Field(None, min_length=1, max_length=60)
    timeout: float = Field(60, gt=0, le=86_400)
    time_limit: float = Field(1800, gt=0, le=86_400)
    parallel: int = Field(4, ge=1, le=64)
    instructions: str = ""
    temperature: float | None = Field(None, ge=0, le=2)
    keep_answers: bool = True

    @field_validator("url")
    @classmethod
    def _check_url(cls, url: str | None) -> str | None:
        if url is None:
            return None
        try:
            parts = urlsplit(url)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not (usable and url.isascii() and url.isprintable() and " " not in url):
            raise ValueError("give the API's base URL, such as http://127.0.0.1:11434/v1")
        if "@" in parts.netloc:
            raise ValueError(f"the URL must not hold a user or password; put the key in {cls.usual_key_env}")
        return url

    @model_validator(mode="after")
    def _check_model(self) -> Self:
        if self.url and not self.model:
            raise ValueError(f"the {self.section}'s URL needs a model: add --{self.section}-model")
        return self

    @property
    def label(self) -> str:
        return " ".join(str(self.name or self.model).split())

    @property
    def key(self) -> str:
        return os.environ.get(self.key_env or self.usual_key_env, "").strip()

    @property
    def on_this_machine(self) -> bool:
        return is_loopback(urlsplit(self.url or "").hostname or "")

    def check_ready(self) -> None:
        """Find the user's own mistakes before any work starts. Nothing is run or sent."""
        if not self.url:
            return
        # The name is not repeated, because people paste the key itself there.
        if self.key_env and not self.key:
            raise UsageError(
                f"The variable that --{self.section}-key-env names is not set. Give its name, not the key."
            )
        if not (self.key.isascii() and self.key.isprintable()):
            raise UsageError(f"The {self.section}'s key holds characters that no key has. Copy it again.")
        if self.key and urlsplit(self.url).scheme == "http" and not self.on_this_machine:
            raise UsageError(
                f"The {self.section}'s key would cross the network unencrypted. Use an https URL."
            )
