"""reStructuredText's inline markup, with Sphinx's roles. It only works with no letter right beside it."""

import re

from qetriage.segment import Code
from qetriage.text.syntaxes.base import Reading, Syntax

_INLINE = re.compile(
    r"(?<![^\W_])(?<![`*])(?:``(?P<literal>\S(?:[^`]|`(?!`)){0,500}+)(?<!\s)``"
    r"|(?P<role>:[A-Za-z][\w:+.-]{0,40}:)?`(?P<text>[^\s`][^`]{0,500}+)(?<!\s)`(?P<link>__?)?"
    r"|(?P<stars>\*\*?)(?P<stressed>[^\s*][^*]{0,500}+)(?<!\s)(?P=stars)"
    r"|\|(?P<substitution>[\w.-]{1,60}+)\|_{0,2})(?![\w`*(（])"
)
_TITLED = re.compile(r"(.*?\S)\s*<([^<>]++)>", re.DOTALL)
_ROLES_WITH_PROSE = (
    ":guilabel:",
    ":menuselection:",
    ":abbr:",
    ":dfn:",
    ":emphasis:",
    ":strong:",
    ":term:",
    ":index:",
    ":kbd:",
)


class Rst(Syntax):
    name = "rst"
    family = "markup"
    sign = re.compile(r"[`*|]")
    _sure = re.compile(r":[a-z]{1,40}:`[^`]{1,500}+`|`[^`]{1,500}+`_|(?<!`)``[^\s`][^`']{0,500}+``(?!`)")

    def guess(self, source: str, target: str) -> bool:
        return bool(self._sure.search(source))

    def read(self, raw: str, source: str) -> Reading:
        reading = Reading(hidden=[match.span() for match in re.finditer(r"\\ ", raw)])
        for match in _INLINE.finditer(raw):
            key, (start, end) = _key_and_prose(match)
            reading.codes.append(Code("markup", key, match.start(), start))
            if end < match.end():
                reading.codes.append(Code("syntax", "`", end, match.end()))
        return reading


def _key_and_prose(match: re.Match[str]) -> tuple[str, tuple[int, int]]:
    if match["stars"]:
        return match["stars"], match.span("stressed")
    role, nothing = match["role"] or "_" * bool(match["link"]), (match.end(), match.end())
    if not role:
        return match[0], nothing
    titled = _TITLED.fullmatch(match.string, *match.span("text"))
    if role in _ROLES_WITH_PROSE or (role == "_" and (not titled or "://" in titled[2])):
        return role, titled.span(1) if titled else match.span("text")
    return (
        (f"{role}`{titled[2]}`", titled.span(1))
        if titled
        else (f"{role}`{match['text'].lstrip('~')}`", nothing)
    )
