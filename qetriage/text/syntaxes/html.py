"""HTML and XML written out in the text."""

import re

from qetriage.segment import TAG_MARK, Code
from qetriage.text.syntaxes.base import Reading, Syntax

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


def _is_tag(match: re.Match[str], closed: set[str]) -> bool:
    name, attributes = match["name"], match["attributes"]
    if not name or match["end"] or match["empty"] or "=" in attributes or name.lower() in closed:
        return True
    return not attributes and bool(_KNOWN.fullmatch(name.lower())) and not (len(name) > 1 and name.istitle())
