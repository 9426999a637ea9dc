"""Placeholders in braces: Python's and .NET's formats, templates, and Phrase's tags."""

import re
import string
from collections.abc import Iterable, Iterator

from qetriage.segment import TAG_MARK, Code
from qetriage.text.syntaxes.base import Fault, Reading, Syntax

UNPAIRED = "the braces { } no longer pair up"

_INSIDE = f"[^{{}}{TAG_MARK}]"
_FORMAT = (
    r"(?:(?<=[0-9]):|[:!](?=[^\s{}]{0,60}\}| ?[%<>^0-9.,])|,-?[0-9]|"
    r",\s*(?:number|date|time|duration|ordinal|spellout)\b)"
)
_ANY = re.compile(
    "|".join(
        (
            rf"\{{\{{\{{{_INSIDE}{{1,100}}\}}\}}\}}",
            rf"\$?\{{\{{{_INSIDE}{{1,200}}\}}\}}",
            rf"\{{%{_INSIDE}{{1,200}}%\}}",
            rf"\$\{{{_INSIDE}{{1,100}}\}}",
            rf"%?\{{(?!\.\.) ?[$/]?[\w.\[\]-]{{0,80}}+ ?(?:{_FORMAT}{_INSIDE}{{0,60}})?\}}",
            r"\{(?:[0-9]{1,4}|[biu_^]{1,4})>|<(?:[0-9]{1,4}|[biu_^]{1,4})\}",
        )
    )
)
_FIELD = re.compile(rf"\{{\{{|\}}\}}|\{{(?:{_INSIDE}|\{{\w*+\}}){{0,200}}+\}}")
_UNNUMBERED = re.compile(r"\{(?:[:!][^{}]*)?\}")
# Each language orders a date in its own way.
_DATED = re.compile(
    r"(\{\w+):(?:(?:%-?[A-Za-z]|d{1,4}+|M{1,4}+|y{2,4}+|[Hhmst]{1,2}+)(?:'[^']*+'|[^A-Za-zА-я%{}'])*+){2,}\}"
)
_TYPED = re.compile(r"\{\s*([\w.]+)\s*,\s*[a-z].*", re.DOTALL)


class Braces(Syntax):
    """What looks like a placeholder in any of them."""

    name = family = "braces"
    sign = re.compile("[{}]")

    def read(self, raw: str, source: str) -> Reading:
        if "{" in source and not _ANY.search(source):  # its braces hold prose
            return Reading()
        reading = Reading(list(_codes(_ANY.finditer(raw))))
        # Turkish puts the percent sign first, which is not Ruby's "%{name}".
        if "%{" not in source:
            reading.codes = [
                Code(code.kind, code.key[1:], code.start + 1, code.end) if code.key[0] == "%" else code
                for code in reading.codes
            ]
        return reading

    def faults(self, source: str, target: str) -> Iterator[Fault]:
        balance = source.count("{") - source.count("}") - target.count("{") + target.count("}")
        if balance and _ANY.search(source):
            yield Fault("placeholder-broken", UNPAIRED)


class Format(Syntax):
    """Python's `str.format`, whose rules for braces .NET shares."""

    family = "braces"
    sign = Braces.sign

    def __init__(self, name: str) -> None:
        self.name = name

    def read(self, raw: str, source: str) -> Reading:
        found = list(_FIELD.finditer(raw))
        escapes = [(match.start(), match.start() + 1) for match in found if match[0] in ("{{", "}}")]
        reading = Reading(list(_codes(match for match in found if match[0] not in ("{{", "}}"))), escapes)
        try:
            names = {name for _, name, _, _ in string.Formatter().parse(raw) if name is not None}
        except ValueError:
            reading.error = UNPAIRED
        else:
            if "" in names and (self.name == "dotnet" or any(map(str.isdigit, names))):
                reading.error = "{} stands among numbered placeholders"
        return reading


def _codes(matches: Iterable[re.Match[str]]) -> Iterator[Code]:
    position = 0
    for match in matches:
        key = match[0]
        if in_order := bool(_UNNUMBERED.fullmatch(key)):
            key, position = f"{{{position}{key[1:]}", position + 1
        elif dated := _DATED.fullmatch(key):
            key = f"{dated[1]}:date}}"
        elif typed := _TYPED.fullmatch(key):
            key = f"{{{typed[1]}}}"
        # Templates ignore space inside their braces; format strings do not.
        elif key.startswith(("{{", "{%", "${")) or "," in key:
            key = "".join(key.split())
        yield Code("placeholder", key, *match.span(), in_order=in_order)
