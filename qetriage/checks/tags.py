"""The file's inline tags, and HTML, Markdown and reStructuredText inside the text."""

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
    # Within each branch they are counted too, as variants.
    count = not has_branches(source) and not has_branches(target)
    lost, added = surplus(before, after, count=count), surplus(after, before, count=count)
    if lost:
        message = f"{_listed(source, lost)} missing"
        yield finding("tag-lost", message, _weight(lost, target), whole(target))
    if added:
        place = from_raw(target, added[0].start, added[0].end)
        yield finding(
            "tag-added", f"{_listed(target, added)} not in the source", _weight(added, source), place
        )
    if not lost and not added and (early := _closed_early(target)) and not _closed_early(source):
        message = f"the tag {_shown(target, early)} closes out of order"
        yield finding("tag-broken", message, "serious", from_raw(target, early.start, early.end))


def _tags(text: Text) -> list[Code]:
    return [code for code in text.codes if code.kind in ("tag", "html", "markup")]


def _weight(codes: Sequence[Code], other: Text) -> Weight:
    """Translators do break lines elsewhere, raise the endings of ordinals, and quote code in other ways."""
    harmless = (
        code.key in ("<br>", "<wbr>", "<nl>", "<sup>", "</sup>")
        or (code.key.startswith("`") and code.key.strip("`") in other.prose and other.prose.count("`") == 0)
        for code in codes
    )
    return "doubtful" if all(harmless) else "serious"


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


def _listed(text: Text, codes: Sequence[Code]) -> str:
    names = ", ".join(_shown(text, code) for code in codes[:3]) + (", …" if len(codes) > 3 else "")
    return f"the tag {names} is" if len(codes) == 1 else f"the tags {names} are"


def _shown(text: Text, code: Code) -> str:
    if code.kind == "markup":
        return shorten(text.raw[code.start : code.end])
    return shorten(
        code.tag.markup.partition(">")[0] + ">" if code.tag and "<" in code.tag.markup else code.key
    )
