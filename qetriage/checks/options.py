"""What a user can tell the checks."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

from qetriage.checks.glossary import Glossary
from qetriage.checks.terms import TermIndex


@dataclass(frozen=True)
class CheckOptions:
    disabled: Collection[str] = frozenset()
    glossary: Glossary = field(default_factory=Glossary)
    do_not_translate: Collection[str] = ()

    @cached_property
    def kept_terms(self) -> TermIndex:
        return TermIndex(self.do_not_translate)
