"""What a user can tell the judge, with its defaults and ranges."""

from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from qetriage import checks, consistency, memory
from qetriage.errors import QetriageError
from qetriage.segment import Pair
from qetriage.text import languages, syntaxes

CHECK_IDS = (*checks.CHECK_IDS, *consistency.IDS, *memory.IDS)


def _words(value: Any) -> Any:
    """A list, a comma-separated string, or a repeated flag."""
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list | tuple) or not all(isinstance(item, str) for item in items):
        return value
    return sorted({word.strip().lower() for item in items for word in item.split(",")} - {""})


def _known_checks(ids: tuple[str, ...]) -> tuple[str, ...]:
    if unknown := [name for name in ids if name not in CHECK_IDS]:
        raise ValueError(f"no check is called {unknown[0]}; the checks are {', '.join(CHECK_IDS)}")
    return ids


def _known_syntaxes(names: tuple[str, ...]) -> tuple[str, ...]:
    if unknown := [name for name in names if name not in syntaxes.NAMES]:
        raise ValueError(f"no syntax is called {unknown[0]}; the syntaxes are {', '.join(syntaxes.NAMES)}")
    return names


def _pair(value: Any) -> Pair:
    if isinstance(value, Pair):
        return value
    try:
        return languages.parse_pair(str(value))
    except QetriageError as error:
        raise ValueError(str(error)) from error


def _one_or_more(value: Any) -> Any:
    return [value] if isinstance(value, str | PathLike) else value


def _number(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


Chance = Annotated[float, BeforeValidator(_number), Field(ge=0, le=1, allow_inf_nan=False)]
Percent = Annotated[float, BeforeValidator(_number), Field(ge=0, le=100, allow_inf_nan=False)]
LanguagePair = Annotated[Pair, BeforeValidator(_pair)]


class Rules(BaseModel):
    """The settings that a language pair may have of its own."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    # A missed bad segment costs about twice a false flag, so flagging pays from 1 in 3.
    flag_risk: Chance = 1 / 3
    # Work from scratch throws the target away, so it takes much more than an even chance.
    scratch_risk: Chance = 0.8
    good_risk: Chance = 0.03
    good_score: Percent = 85
    disabled_checks: Annotated[tuple[str, ...], BeforeValidator(_words), AfterValidator(_known_checks)] = ()
    syntax: Annotated[tuple[str, ...], BeforeValidator(_words), AfterValidator(_known_syntaxes)] = ()
    glossary: Path | None = None
    do_not_translate: Path | None = None
    accept: Path | None = None
    memory: Annotated[tuple[Path, ...], BeforeValidator(_one_or_more)] = ()


class JudgeOptions(Rules):
    budget: Percent | None = None
    recall: Annotated[Percent, Field(gt=0)] | None = None
    include: Annotated[tuple[Literal["human", "memory-match"], ...], BeforeValidator(_words)] = ()
    # In rising order of precedence. Each holds only the keys that were given for its pair.
    pairs: tuple[tuple[LanguagePair, Rules], ...] = ()

    def rules_for(self, pair: Pair) -> Rules:
        values = {key: getattr(self, key) for key in Rules.model_fields}
        for section, rules in self.pairs:
            if all(map(_covers, section, pair)):
                values |= {key: getattr(rules, key) for key in rules.model_fields_set}
        return Rules(**values)

    @property
    def all_rules(self) -> tuple[Rules, ...]:
        """The general rules, and those of each pair's section."""
        return self.rules_for(Pair("", "")), *(rules for _, rules in self.pairs)


def _covers(section: str, language: str) -> bool:
    """`de` covers `de-CH`, and `zh-TW` covers `zh-Hant-TW`."""
    return languages.primary(section) == languages.primary(language) and set(section.split("-")[1:]) <= set(
        language.split("-")[1:]
    )
