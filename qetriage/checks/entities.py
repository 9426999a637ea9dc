"""Character references that an engine left in the text, such as `&#39;` for an apostrophe."""

import html
import re
from collections.abc import Iterator

from qetriage.checks.findings import finding, from_raw
from qetriage.checks.options import CheckOptions
from qetriage.segment import Finding, Segment
from qetriage.text.prose import ENTITY

IDS = ("stray-entity",)
_DAMAGED = re.compile(
    r"&amp;(?:#[0-9]{1,7}|amp|quot|apos|nbsp|lt|gt);|& ?# ?[0-9]{2,5} ;|"
    r"& (?:# ?[0-9]{2,5}|amp|quot|apos|nbsp) ?;"
)


def check(segment: Segment, options: CheckOptions) -> Iterator[Finding]:
    source, target = segment.source, segment.target
    if "&" not in target.raw:
        return
    for match in () if _DAMAGED.search(source.raw) else _DAMAGED.finditer(target.raw):
        message = f"“{match[0]}” will show as it stands"
        yield finding("stray-entity", message, "serious", from_raw(target, *match.span()))
    # A source with markup or references of its own is HTML, where references are right.
    if ENTITY.search(source.raw) or any(code.kind == "html" for code in source.codes):
        return
    for match in ENTITY.finditer(target.prose):
        if len(character := html.unescape(match[0])) == 1 and not _DAMAGED.match(target.prose, match.start()):
            meant = (
                "a space" if character.isspace() else character if character.isprintable() else "a character"
            )
            yield finding("stray-entity", f"“{match[0]}” stands in place of {meant}", "serious", match.span())
