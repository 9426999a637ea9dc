"""The file's inline tags, and HTML inside the text."""

from collections import Counter
from collections.abc import Iterator, Sequence

from qetriage.checks.code_differences import has_branches, surplus
from qetriage.checks.findings import Weight, finding, from_raw, shorten, whole
from qetriage.checks.options import CheckOptions
from qetriage.segment import Code, Finding, Segment, Text

IDS = ("tag-lost", "tag-added", "tag-broken")


def check(segment: Segment, options: CheckOptions) -> Iterator[Finding]:
    source, target = segment.source, segment.target
    before, after = _tags(source), _tags(target)
    if not before and not after:
        return
    count = not has_branches(source) and not has_branches(target)
    lost, added = surplus(before, after, count=count), surplus(after, before, count=count)
    if lost:
        message = f"{_listed(lost)} missing"
        yield finding("tag-lost", message, _weight(lost), whole(target))
    if added:
        place = from_raw(target, added[0].start, added[0].end)
        yield finding("tag-added", f"{_listed(added)} not in the source", _weight(added), place)
    if not lost and not added and (early := _closed_early(target)) and not _closed_early(source):
        message = f"the tag {_shown(early)} closes out of order"
        yield finding("tag-broken", message, "serious", from_raw(target, early.start, early.end))


def _tags(text: Text) -> list[Code]:
    return [code for code in text.codes if code.kind in ("tag", "html")]


def _weight(codes: Sequence[Code]) -> Weight:
    """Translators do break lines elsewhere, and raise the endings of ordinals."""
    return (
        "doubtful" if all(code.key in ("<br>", "<wbr>", "<sup>", "</sup>") for code in codes) else "serious"
    )


def _closed_early(text: Text) -> Code | None:
    """The first end tag that comes before its start or, in HTML, crosses another pair."""
    closed = {code.key for code in text.codes if code.kind == "html"}
    open_html: list[str] = []
    depth: Counter[str] = Counter()
    for code in text.codes:
        if code.kind == "html" and code.key.startswith("</"):
            if not open_html or open_html.pop() != code.key:
                return code
        elif code.kind == "html":
            if (end := f"</{code.key[1:]}") in closed:
                open_html.append(end)
        elif (role := _role(code)) != "standalone":
            pair = "" if code.tag else code.key[1:-1]
            depth[pair] += 1 if role == "open" else -1
            if depth[pair] < 0:
                return code
    return None


def _role(code: Code) -> str:
    if code.tag:
        return code.tag.role
    return {"{>": "open", "<}": "close"}.get(code.key[0] + code.key[-1], "standalone")


def _listed(codes: Sequence[Code]) -> str:
    names = ", ".join(_shown(code) for code in codes[:3]) + (", …" if len(codes) > 3 else "")
    return f"the tag {names} is" if len(codes) == 1 else f"the tags {names} are"


def _shown(code: Code) -> str:
    return shorten(
        code.tag.markup.partition(">")[0] + ">" if code.tag and "<" in code.tag.markup else code.key
    )
