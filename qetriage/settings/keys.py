"""Every setting: each stage's own options, and those of the run."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import Field

from qetriage.asking.settings import AskingSettings
from qetriage.engines import EngineSettings
from qetriage.estimator import SHIPPED
from qetriage.formats import States
from qetriage.judging.rules import JudgeOptions, LanguagePair
from qetriage.opinion import OpinionSettings
from qetriage.report import ReportOptions


class Settings(JudgeOptions):
    pair: LanguagePair | None = None
    states: States = States()
    report: ReportOptions = ReportOptions()
    done_marker: Annotated[str, Field(pattern=r"^\.?[\w.-]{1,32}$")] | None = None
    model: Annotated[str, Field(min_length=1)] = SHIPPED[0]
    encoder: Path | None = None
    annotate: bool = False

    clear_scratch: bool = False
    reports: Path | None = None
    workers: Annotated[int, Field(ge=1)] | None = None
    cache: bool = True
    cluster: str | None = None
    engine: EngineSettings | None = None
    opinion: OpinionSettings | None = Field(None, alias="judge")

    # The files that these settings were read from, or would have been if they existed.
    sources: tuple[Path, ...] = ()

    def without_engine(self) -> Self:
        return self.model_copy(update={"engine": None})

    @property
    def asked(self) -> list[AskingSettings]:
        """Those outside qetriage that are sent text and waited for."""
        return [each for each in (self.opinion, self.engine) if each]

    @property
    def files(self) -> tuple[Path, ...]:
        """The settings are stale once any of these has changed, appeared or gone."""
        lists = (
            path
            for rules in self.all_rules
            for path in (rules.glossary, rules.do_not_translate, rules.accept, *rules.memory)
        )
        return (*self.sources, *dict.fromkeys(filter(None, lists)))
