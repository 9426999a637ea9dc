"""Which source text each plural form translates, and whether an entry has all its forms."""

import re
from collections.abc import Sequence

from qetriage.formats.po_entries import PoEntry
from qetriage.segment import PluralForm, Text
from qetriage.text import plurals, prose, variants

_RULE = re.compile(r"\bplural\s*=([^;]{1,1000})")
_DECLARED = re.compile(r"\bnplurals\s*=\s*([0-9]{1,2})")


class PluralForms:
    def __init__(self, header: str, language: str) -> None:
        rule, declared = _RULE.search(header), _DECLARED.search(header)
        self._served = plurals.by_rule(rule[1].strip()) if rule and declared else {}
        self._declared = int(declared[1]) if declared else 0
        self._language = language

    def read(self, entry: PoEntry, replaced: bool) -> list[tuple[Text, PluralForm | None]]:
        """The source of each target, and what form it is. One that we `replaced` may be rightly empty."""
        one = prose.extract(entry.source)
        if entry.plural is None:
            return [(one, None)] * len(entry.targets)
        other, targets = prose.extract(entry.plural), [field.text for field in entry.targets]
        served = [self._served.get(form, frozenset()) for form in range(len(targets))]
        if not self._served:
            served = plurals.by_position(self._language, len(targets))
        fault = self._fault(targets, replaced)
        first = next((form for form, target in enumerate(targets) if target), 0)
        return [
            (
                variants.source_for(numbers, one, other, prose.extract_target(target, other)),
                PluralForm(plurals.sayable(numbers), fault=fault if form == first else ""),
            )
            for form, (numbers, target) in enumerate(zip(served, targets, strict=True))
        ]

    def _fault(self, targets: Sequence[str], replaced: bool) -> str:
        # Some platforms add CLDR's form for millions, which the program never reaches, and keep the header.
        is_spare = self._declared < len(targets) == plurals.most_forms(self._language)
        if self._declared and self._declared != len(targets) and not is_spare:
            return f"the header asks for {self._declared} plural forms, and the entry has {len(targets)}"
        if not all(targets) and not replaced:
            return f"plural form {targets.index('')} is empty"
        return plurals.too_few(len(targets), self._language)
