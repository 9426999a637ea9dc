"""Carries a segment's inline codes through an engine as short marks, and checks that they came back."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from qetriage.segment import TAG_MARK, Code, Parts, Tag, Text
from qetriage.text import prose

_MARK = re.compile(r"(</?g[0-9]{1,6}>|<x[0-9]{1,6} ?/>)")
_BREAKS = "\t\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029"
# Besides codes: what would break the line, read as a mark, or be taken for a typing error.
_FRAGILE = re.compile(rf"{_MARK.pattern}|[{_BREAKS}]\s*|%%|{TAG_MARK}")
_UNWRITABLE = re.compile(f"[\x00-\x1f\x85\u2028\u2029\ud800-\udfff{TAG_MARK}\ufffd-\uffff]")


@dataclass(frozen=True, slots=True)
class Marked:
    line: str  # what the engine gets
    source: Text
    originals: dict[str, str | Tag]  # by mark, in the source's order
    ordered: tuple[str, ...]  # marks that must not change places with one another

    def restore(self, answer: str) -> Parts | None:
        """None unless each code is there once, where it can stand, and no other code has appeared."""
        pieces = _MARK.split(answer.strip())
        pieces[1::2] = marks = [mark.replace(" ", "") for mark in pieces[1::2]]
        if (
            sorted(marks) != sorted(self.originals)
            or _parents(marks) != _parents(list(self.originals))
            or tuple(filter(set(self.ordered).__contains__, marks)) != self.ordered
        ):
            return None
        raw = self.source.raw
        body = (self.originals[piece] if index % 2 else piece for index, piece in enumerate(pieces))
        leading, trailing = raw[: len(raw) - len(raw.lstrip())], raw[len(raw.rstrip()) :]
        parts = tuple(part for part in (leading, *body, trailing) if part)
        return parts if _keys(prose.extract_target(parts, self.source)) == _keys(self.source) else None


def is_plain_line(answer: str) -> bool:
    """A second line is an engine's comment, and XML cannot hold control characters."""
    return bool(answer.strip()) and not _UNWRITABLE.search(answer.strip())


def mark(source: Text) -> Marked | None:
    """None for a plural or select, whose branches differ by language and cannot be marks."""
    if any(code.kind == "branch" for code in source.codes):
        return None
    openers = _pair_up(source.codes)
    paired = set(openers.values())
    line: list[str] = []
    originals: dict[str, str | Tag] = {}
    ordered: list[str] = []
    numbers: dict[int, int] = {}
    position = len(source.raw) - len(source.raw.lstrip())
    for start, end, code in _stretches(source):
        if start in openers:
            name = f"</g{numbers[openers[start]]}>"
        else:
            numbers[start] = len(numbers) + 1
            name = f"<g{len(numbers)}>" if start in paired else f"<x{len(numbers)}/>"
            if code and start not in paired and _keeps_its_place(code):
                ordered.append(name)
        originals[name] = code.tag if code and code.tag else source.raw[start:end]
        line += (source.raw[position:start], name)
        position = end
    line.append(source.raw[position:].rstrip())
    return Marked("".join(line), source, originals, tuple(ordered))


def _stretches(source: Text) -> Iterator[tuple[int, int, Code | None]]:
    raw = source.raw
    position, last = len(raw) - len(raw.lstrip()), len(raw.rstrip())
    for code in (*source.codes, None):
        for match in _FRAGILE.finditer(raw, position, code.start if code else last):
            yield match.start(), match.end(), None
        if code:
            yield code.start, code.end, code
            position = code.end


def _pair_up(codes: Sequence[Code]) -> dict[int, int]:
    """For the start of each closing code, the start of the code that it closes."""
    openers: dict[int, int] = {}
    closed_names = {code.key.replace("/", "") for code in codes if code.key.startswith("</")}
    stack: list[Code] = []
    for code in codes:
        if stack and _closes(code, stack[-1]):
            openers[code.start] = stack.pop().start
        elif code.tag.role == "open" if code.tag else code.key in closed_names:
            stack.append(code)
    return openers


def _closes(code: Code, opener: Code) -> bool:
    if code.tag:
        return code.tag.role == "close" and opener.tag is not None
    return code.key == "</" + opener.key[1:]


def _keeps_its_place(code: Code) -> bool:
    if code.tag:
        return code.tag.role != "standalone"
    is_template_logic = code.key.startswith(("{%", "{{#", "{{/", "{/", "<")) or code.key.endswith(">")
    return is_template_logic or code.in_order


def _parents(marks: Sequence[str]) -> dict[str, str] | None:
    """The pair that each pair stands in, or None when pairs overlap."""
    parents: dict[str, str] = {}
    stack = [""]
    for name in marks:
        if name.startswith("<g"):
            parents[name] = stack[-1]
            stack.append(name)
        elif name.startswith("</") and stack.pop() != name.replace("/", ""):
            return None
    return parents


def _keys(text: Text) -> Counter[str]:
    return Counter(code.key for code in text.codes)
