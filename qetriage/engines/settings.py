"""Which engine to ask, and how long to wait for it."""

import os
import shlex
import shutil
from pathlib import Path
from typing import Self

from pydantic import Field, field_validator, model_validator

from qetriage.asking.settings import AskingSettings
from qetriage.errors import UsageError
from qetriage.segment import Pair
from qetriage.text import languages

DEFAULT_MARGIN = 15.0  # see docs/engines.md


class EngineSettings(AskingSettings):
    section = "engine"
    usual_key_env = "QETRIAGE_ENGINE_KEY"

    command: tuple[str, ...] | None = Field(None, repr=False)  # it may hold a secret
    pairs: tuple[Pair, ...] = ()
    margin: float = Field(DEFAULT_MARGIN, ge=0, le=100)
    batch_size: int = Field(50, ge=1)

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
        return self

    @property
    def label(self) -> str:
        if self.command and not self.name:
            return " ".join(Path(self.command[0]).stem.split())
        return super().label

    @property
    def program(self) -> str | None:
        found = self.command and shutil.which(os.path.expanduser(self.command[0]))  # noqa: PTH111, Path drops "./"
        return str(Path(found).absolute()) if found else None

    def serves(self, pair: Pair) -> bool:
        def primary(pair: Pair) -> list[str]:
            return [languages.primary(side) for side in pair]

        return not self.pairs or primary(pair) in map(primary, self.pairs)

    def check_ready(self) -> None:
        if self.command and not self.program:
            raise UsageError(
                f"The engine's program {self.label!r} was not found. Install it or give its path."
            )
        super().check_ready()
