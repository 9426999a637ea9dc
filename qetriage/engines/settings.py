"""Which engine to ask, and how long to wait for it."""

import os
import shlex
import shutil
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from qetriage.errors import UsageError
from qetriage.segment import Pair
from qetriage.system.hosts import is_loopback
from qetriage.text import languages

DEFAULT_KEY_ENV = "QETRIAGE_ENGINE_KEY"
DEFAULT_MARGIN = 15.0  # see docs/engines.md


class EngineSettings(BaseModel):
    """A command or a URL may hold a secret, so only `label` is ever shown."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True, allow_inf_nan=False)

    command: tuple[str, ...] | None = Field(None, repr=False)
    url: str | None = Field(None, repr=False)
    model: str | None = Field(None, min_length=1)
    key_env: str | None = Field(None, repr=False)
    name: str | None = Field(None, min_length=1, max_length=60)
    pairs: tuple[Pair, ...] = ()
    margin: float = Field(DEFAULT_MARGIN, ge=0, le=100)
    timeout: float = Field(60, gt=0, le=86_400)
    time_limit: float = Field(300, gt=0, le=86_400)
    batch_size: int = Field(50, ge=1)
    parallel: int = Field(4, ge=1, le=64)
    instructions: str = ""
    temperature: float | None = Field(None, ge=0, le=2)
    keep_answers: bool = True

    @field_validator("command", mode="before")
    @classmethod
    def _split_command(cls, command: object) -> object:
        if not isinstance(command, str):
            return command
        lexer = shlex.shlex(command, posix=True)
        lexer.whitespace_split, lexer.commenters = True, ""
        if os.name == "nt":
            lexer.escape = ""
        return tuple(lexer)

    @field_validator("command")
    @classmethod
    def _check_command(cls, command: tuple[str, ...] | None) -> tuple[str, ...] | None:
        if command is not None and not (command and command[0]):
            raise ValueError("the command is empty")
        if command and {"|", "&&", "||", ">", "<", "2>", "2>&1"} & set(command):
            raise ValueError("the command runs without a shell; put pipes and redirections in a script")
        return command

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
            raise ValueError("give the API's base URL, such as http://localhost:11434/v1")
        if "@" in parts.netloc:
            raise ValueError(f"the URL must not hold a user or password; put the key in {DEFAULT_KEY_ENV}")
        return url

    @field_validator("pairs", mode="before")
    @classmethod
    def _parse_pairs(cls, pairs: object) -> object:
        if isinstance(pairs, list | tuple):
            return [languages.parse_pair(pair) if isinstance(pair, str) else pair for pair in pairs]
        raise ValueError('give a list, such as ["en-es"]')

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        if (self.command is None) == (self.url is None):
            raise ValueError("name one engine: either --engine-command, or --engine-url with --engine-model")
        if self.url and not self.model:
            raise ValueError("an engine URL needs a model: add --engine-model")
        return self

    @property
    def label(self) -> str:
        name = self.name or (Path(self.command[0]).stem if self.command else self.model)
        return " ".join(str(name).split())

    @property
    def key(self) -> str:
        return os.environ.get(self.key_env or DEFAULT_KEY_ENV, "").strip()

    @property
    def program(self) -> str | None:
        found = self.command and shutil.which(os.path.expanduser(self.command[0]))  # noqa: PTH111, Path drops "./"
        return str(Path(found).absolute()) if found else None

    @property
    def on_this_machine(self) -> bool:
        return is_loopback(urlsplit(self.url or "").hostname or "")

    def serves(self, pair: Pair) -> bool:
        def primary(pair: Pair) -> list[str]:
            return [languages.primary(side) for side in pair]

        return not self.pairs or primary(pair) in map(primary, self.pairs)

    def check_ready(self) -> None:
        """Find the user's own mistakes before any work starts. Nothing is run or sent."""
        if self.command and not self.program:
            raise UsageError(
                f"The engine's program {self.label!r} was not found. Install it or give its path."
            )
        if not self.url:
            return
        # The name is not repeated, because people paste the key itself there.
        if self.key_env and not self.key:
            raise UsageError(
                "The variable that --engine-key-env names is not set. Give its name, not the key."
            )
        if not (self.key.isascii() and self.key.isprintable()):
            raise UsageError("The engine's key holds characters that no key has. Copy it again.")
        if self.key and urlsplit(self.url).scheme == "http" and not self.on_this_machine:
            raise UsageError("The engine's key would cross the network unencrypted. Use an https URL.")
