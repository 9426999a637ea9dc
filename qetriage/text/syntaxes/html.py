"""HTML and XML written out in the text."""

import re
from collections.abc import Iterator

from qetriage.segment import TAG_MARK, Code
from qetriage.text.syntaxes.base import Fault, Reading, Syntax

INLINE = re.compile(
    "a|abbr|b|bdi|bdo|big|cite|code|del|dfn|em|font|i|ins|kbd|mark|q|s|samp|small|span|strike|strong|sub|sup|"
    "tt|u|var|wbr"
)
# Names that are also words in angle brackets ("<title>", "<mark>") need an end tag or an attribute.
_KNOWN = re.compile(
    "a|b|blockquote|br|dd|div|dl|dt|em|h[1-6]|hr|i|img|kbd|li|ol|p|pre|span|strong|sub|sup|"
    "tbody|td|th|thead|tr|tt|u|ul|wbr"
)
_VALUE = rf"""(?:"[^"<{TAG_MARK}]*+"|'[^'<{TAG_MARK}]*+'|[^\s"'<>{TAG_MARK}]++)"""
_ATTRIBUTE = rf"\s++[\w:@.…-]++(?:\s*+=\s*+{_VALUE})?+"
_TAG = re.compile(
    rf"<(?P<end>/)?(?P<name>[A-Za-z][A-Za-z0-9:_-]*+|[0-9]{{1,2}})(?P<attributes>(?:{_ATTRIBUTE})*+)"
    rf"\s*+(?P<empty>/)?>|<!--[^<>{TAG_MARK}]*-->"
)
_ASSIGNMENT = re.compile(rf"\s([\w:@.-]++)\s*+=\s*+({_VALUE})")
_END_TAG = re.compile(r"</([A-Za-z0-9:_-]++)\s*+>")


class Html(Syntax):
    name = family = "html"

    def read(self, raw: str, source: str) -> Reading:
        closed = {name.lower() for name in _END_TAG.findall(raw) + _END_TAG.findall(source)}
        return Reading(
            [
                Code("html", f"<{tag['end'] or ''}{(tag['name'] or '!----').lower()}>", *tag.span())
                for tag in _TAG.finditer(raw)
                if _is_tag(tag, closed)
            ]
        )

    def faults(self, source: str, target: str) -> Iterator[Fault]:
        before, after = _attributes(source), _attributes(target)
        lost, added = (
            [name for name in one if name not in other] for one, other in ((before, after), (after, before))
        )
        curly = [name for name, is_curly in after.items() if is_curly and not before.get(name, True)]
        if lost and added:
            yield Fault("tag-broken", f"the attribute {lost[0][:40]} became {added[0][:40]}")
        elif curly:
            yield Fault("tag-broken", f"the attribute {curly[0][:40]} needs straight quotes")


def _attributes(raw: str) -> dict[str, bool]:
    """Their names, and whether a value opens with a typographer's quote."""
    found: dict[str, bool] = {}
    for tag in _TAG.finditer(raw):
        for name, value in _ASSIGNMENT.findall(tag["attributes"] or ""):
            found[name.lower()] = found.get(name.lower()) or value[0] in "„“”«»‘’「"
    return found


def _is_tag(match: re.Match[str], closed: set[str]) -> bool:
    name, attributes = match["name"], match["attributes"]
    if not name or match["end"] or match["empty"] or "=" in attributes or name.lower() in closed:
        return True
    return not attributes and bool(_KNOWN.fullmatch(name.lower())) and not (len(name) > 1 and name.istitle())
