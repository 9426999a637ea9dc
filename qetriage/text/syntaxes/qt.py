"""Qt's and KDE's `%1` and `%n`. A percent sign needs no escape, so `%%1` is a sign and a placeholder."""

import re

from qetriage.segment import Code
from qetriage.text.syntaxes.base import Reading, Syntax

_PLACEHOLDER = re.compile(r"%L?([1-9][0-9]?|n)")
_SURE = re.compile(
    r"%L?(?:1(?![0-9$A-F]|[.,][0-9])|n(?!\w))|%2(?![\w$]|[.,][0-9]).{0,200}?%3(?![\w$])", re.DOTALL
)
_PRINTF = re.compile(r"%(?:[0-9]\$|\.[0-9]|l*[sdu@](?![a-z]))")


class Qt(Syntax):
    name = "qt"
    family = "percent"
    sign = _PLACEHOLDER

    def guess(self, source: str, target: str) -> bool:
        # Turkish writes one percent as "%1".
        is_percentage = re.search(r"(?<![%\w])1\s?(?:[%％]|p[eoru]+[ -]?[cz]ent)", target, re.IGNORECASE)
        return bool(_SURE.search(source)) and not _PRINTF.search(source) and not is_percentage

    def read(self, raw: str, source: str) -> Reading:
        known = set(_PLACEHOLDER.findall(source))
        # After this fence, KDE has a script that gives the same text, inflected.
        text = raw.partition("|/|")[0]
        return Reading(
            [
                Code("placeholder", f"%{match[1]}", *match.span())
                for match in _PLACEHOLDER.finditer(text)
                if match[1] in known or len(match[1]) == 1
            ],
            [(len(text), len(raw))],
        )
