"""All that judging asks of a model. Whatever has these members can stand in, or combine two models."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from qetriage.estimator.word_links import WordLinks
from qetriage.segment import Estimate, Translation
from qetriage.system.terminal import Advance


class Estimator(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def identity(self) -> str:
        """A hash of all that decides its estimates."""

    @property
    def folder(self) -> Path | None:
        """Where its `reliability.json` is, if it has been measured."""

    @property
    def reads_meaning(self) -> bool:
        """Whether its estimates have a `change_risk`."""

    def covers(self, language: str) -> bool: ...

    def estimate(self, translations: Sequence[Translation], advance: Advance | None = None) -> list[Estimate]:
        """In order, and each regardless of the others. `advance` is told of every translation."""

    def link_words(self, translations: Sequence[Translation]) -> list[WordLinks]:
        """In order, and each regardless of the others."""
