"""The glossaries and lists that a user's rules name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from qetriage import checks
from qetriage.checks.lists import TermList
from qetriage.errors import InputError, UsageError
from qetriage.judging.rules import JudgeOptions, Rules
from qetriage.memory import Index, Memory
from qetriage.segment import Pair

Load = Callable[[Path, Pair], Any]
_NO_PAIR = Pair("", "")


@dataclass(frozen=True, slots=True)
class Lists:
    rules: Rules
    check_options: checks.CheckOptions
    kept: TermList
    accepted: checks.AcceptList
    memory: Memory


def read_lists(options: JudgeOptions, keep_indexes: bool) -> Callable[[Pair], Lists]:
    """Reads every file at once, and raises UsageError for one that cannot be read."""
    read_first = cache(_read)
    index_of = cache(lambda path: _read(lambda *_: Index(path, keep_indexes), path, _NO_PAIR))

    def read(load: Load, path: Path | None, pair: Pair) -> Any:
        """Text that is not Unicode is read again once the job's languages narrow its code page."""
        loaded = read_first(load, path, _NO_PAIR) if path else None
        return _read(load, path, pair) if path and loaded and loaded.code_page and all(pair) else loaded

    def lists_of(rules: Rules, pair: Pair) -> Lists:
        kept = read(checks.load_terms, rules.do_not_translate, pair) or TermList()
        check_options = checks.CheckOptions(
            disabled=frozenset(rules.disabled_checks),
            glossary=read(checks.load_glossary, rules.glossary, pair) or checks.Glossary(),
            do_not_translate=kept.terms,
        )
        accepted = read(checks.load_accept_list, rules.accept, pair) or checks.AcceptList()
        return Lists(rules, check_options, kept, accepted, Memory(tuple(map(index_of, rules.memory))))

    for rules in options.all_rules:
        lists_of(rules, _NO_PAIR)
    return lru_cache(maxsize=1024)(lambda pair: lists_of(options.rules_for(pair), pair))


def _read(load: Load, path: Path, pair: Pair) -> Any:
    try:
        return load(path, pair)
    except InputError as error:
        raise UsageError(str(error)) from error
