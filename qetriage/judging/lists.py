"""The glossaries and lists that a user's rules name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

from qetriage import checks
from qetriage.errors import InputError, UsageError
from qetriage.judging.rules import JudgeOptions, Rules

Loaded = TypeVar("Loaded")


@dataclass(frozen=True, slots=True)
class Lists:
    check_options: checks.CheckOptions
    accepted: checks.AcceptList | None


def read_lists(options: JudgeOptions) -> Callable[[Rules], Lists]:
    """Reads every file at once, and raises UsageError for one that cannot be read."""
    read = cache(_read)

    @cache
    def lists_for(rules: Rules) -> Lists:
        check_options = checks.CheckOptions(
            disabled=frozenset(rules.disabled_checks),
            glossary=read(checks.load_glossary, rules.glossary) or checks.Glossary(),
            do_not_translate=read(checks.load_terms, rules.do_not_translate) or (),
        )
        return Lists(check_options, read(checks.load_accept_list, rules.accept))

    for rules in options.all_rules:
        lists_for(rules)
    return lists_for


def _read(load: Callable[[Path], Loaded], path: Path | None) -> Loaded | None:
    try:
        return load(path) if path else None
    except InputError as error:
        raise UsageError(str(error)) from error
