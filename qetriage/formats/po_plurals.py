"""Which source text each plural form translates."""

import gettext
import re
from collections import Counter
from dataclasses import replace

from qetriage.segment import Text
from qetriage.text import prose

_RULE = re.compile(r"\bplural\s*=([^;]{1,1000})")
_COUNT = re.compile(r"%.*[diu]$|^\{[0-9]?\}$|count|num|\bn\b", re.IGNORECASE)
_NUMBERS_TRIED = range(200)


class PluralForms:
    def __init__(self, header: str) -> None:
        try:
            rule = _RULE.search(header)
            form_of = gettext.c2py(rule[1].strip() if rule else "n != 1")
            forms = [form_of(number) for number in _NUMBERS_TRIED]
        except (ValueError, ZeroDivisionError):  # a template still says "plural=EXPRESSION"
            forms = [int(number != 1) for number in _NUMBERS_TRIED]
        self._numbers_served = Counter(forms)
        self._singular = forms[1] if len(self._numbers_served) > 1 else None

    def source(self, form: int, singular: str, plural: str, target: Text) -> Text:
        """The form for one also serves 21 in Russian, and then needs the plural's placeholder."""
        source = prose.extract(plural)
        if form == self._singular:
            one = prose.extract(singular)
            if not (_keys(target) - _keys(one)) & _keys(source):
                source = one
        return _without_count(source, target) if self._numbers_served[form] == 1 else source


def _keys(text: Text) -> set[str]:
    return {code.key for code in text.codes}


def _without_count(source: Text, target: Text) -> Text:
    """A form that serves a single number may say it in a word, as Arabic does for two."""
    kept = _keys(target)
    for code in source.codes:
        if (
            code.kind == "placeholder"
            and code.key not in kept
            and _COUNT.search(source.raw[code.start : code.end])
        ):
            return replace(source, codes=tuple(other for other in source.codes if other is not code))
    return source
