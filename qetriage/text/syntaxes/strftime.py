"""Date formats. Each language picks its own directives, so only the parts of the date are compared."""

import re
from collections.abc import Iterator

from qetriage.segment import Code
from qetriage.text.syntaxes.base import Fault, Reading, Syntax

_DIRECTIVE = re.compile(r"%(?:%|[-_0^#:]{0,2}[EO]?([aAbBcCdDeFgGhHIjklmMnNpPqrRsStTuUVwWxXyYzZf+]))?")
_SURE = re.compile(
    r"(?<![0-9%])%[-_0]?[EO]?[YyHIMBbAa](?![A-Za-z0-9])|%[-_0]?[de][./-]%[-_0]?m|%m[./-]%[-_0]?[de]"
)
_OTHER_FORMAT = re.compile(r"%(?:[s(]|[0-9]\$|l?l[du]|[a-zA-Z]{4})")
_PARTS = {
    "year": "YyGgCcDFx+",
    "month": "bBhmcDFx+",
    "day": "dejcDFx+",
    "hour": "HIklcrRTX+",
    "minutes": "McrRTX+",
}
_WHOLE_DATES = frozenset("cxX+")


class Strftime(Syntax):
    name = "strftime"
    family = "percent"
    sign = re.compile(r"(?<![0-9])%[-_0^]?[A-Za-z]")

    def guess(self, source: str, target: str) -> bool:
        return bool(_SURE.search(source)) and not _OTHER_FORMAT.search(source)

    def read(self, raw: str, source: str) -> Reading:
        reading = Reading()
        for match in _DIRECTIVE.finditer(raw):
            if match[0] == "%":
                reading.error = f"“{raw[match.start() : match.end() + 1]}” is no part of a date format"
            elif match[1]:
                reading.codes.append(Code("syntax", match[0], *match.span()))
        # What a bare format gains, as in "%Y年%m月" and "%d de %B", translates nothing.
        if not any(map(str.isalpha, _DIRECTIVE.sub("", source))):
            reading.hidden.append((0, len(raw)))
        return reading

    def faults(self, source: str, target: str) -> Iterator[Fault]:
        before, after = (set(_DIRECTIVE.findall(text)) - {""} for text in (source, target))
        lost = [
            part
            for part, letters in _PARTS.items()
            if (before - _WHOLE_DATES) & set(letters) and not after & set(letters)
        ]
        if before and not after:
            yield Fault("placeholder-lost", "the date format is missing")
        elif lost:
            yield Fault("placeholder-lost", f"the date format has lost its {' and '.join(lost)}")
