"""Placeholders and ICU messages: what a program fills in must still be there, spelled as it was."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from qetriage.checks.code_differences import has_branches, moved, surplus
from qetriage.checks.findings import finding, from_raw, shorten, whole
from qetriage.checks.options import CheckOptions
from qetriage.segment import Code, Finding, Segment, Text
from qetriage.text import languages
from qetriage.text.codes import CodeScanner

IDS = ("placeholder-lost", "placeholder-added", "placeholder-broken")

_UNNUMBERED = re.compile(r"%[^(<{$%]*[a-zA-Z@]|\{(?:[:!][^{}]*)?\}")
_ICU_FORMAT = re.compile(r"\{([\w.]+),\s*[a-z].*", re.DOTALL)
# These look like ordinary text in some languages, so they count only where the source has them.
_BARE = re.compile(r"(?<![\w%])%L?[1-9](?![0-9$]|[.,][0-9]|[A-Fa-f]\w)|(?<![\w$])\$[a-z_][A-Za-z0-9_]{2,}+")
_PERCENT_SIGN_FIRST = frozenset(("tr", "eu", "ku", "az", "fa", "ar"))


def check(segment: Segment, options: CheckOptions) -> Iterator[Finding]:
    source, target = segment.source, segment.target
    before, after = _placeholders(source), _placeholders(target)
    if languages.primary(segment.pair.source) not in _PERCENT_SIGN_FIRST and (bare := _bare(source)):
        before, after = before + bare, after + _bare(target)
    if not before and not after:
        return
    faults = list(_differences(segment, before, after))
    yield from faults or _broken_syntax(source, target)


def _differences(segment: Segment, before: Sequence[Code], after: Sequence[Code]) -> Iterator[Finding]:
    source, target = segment.source, segment.target
    count = not has_branches(source) and not has_branches(target)
    if count:
        before, after = _numbered(before), _numbered(after)
    lost, added = surplus(before, after, count=count), surplus(after, before, count=count)
    before_keys, after_keys = {code.key for code in before}, {code.key for code in after}
    if len(lost) != len(added) and count:
        lost, added = _without_shifted(source, lost, target, added)
    for old, new in zip_longest(lost, added):
        if old and new:
            message = f"{_shown(source, old)} became {_shown(target, new)}"
            yield finding("placeholder-broken", message, "serious", from_raw(target, new.start, new.end))
        elif old:
            message = f"{_shown(source, old)} is missing" + (" once" if old.key in after_keys else "")
            yield finding("placeholder-lost", message, "serious", whole(target))
        else:
            fault = "is there once too often" if new.key in before_keys else "is not in the source"
            place = from_raw(target, new.start, new.end)
            yield finding("placeholder-added", f"{_shown(target, new)} {fault}", "serious", place)


def _placeholders(text: Text) -> list[Code]:
    found: list[Code] = []
    for code in text.codes:
        if code.kind == "html":
            inside = CodeScanner(text.raw[code.start + 1 : code.end - 1], {})
            found += moved([inner for inner in inside if inner.kind == "placeholder"], code.start + 1)
        elif code.kind == "placeholder" or (code.kind == "icu" and code.key.startswith("{")):
            argument = _ICU_FORMAT.fullmatch(code.key)
            found.append(replace(code, key=f"{{{argument[1]}}}") if argument else code)
    return found


def _bare(text: Text) -> list[Code]:
    return [
        Code("placeholder", match[0], text.raw_offsets[match.start()], text.raw_offsets[match.end() - 1] + 1)
        for match in _BARE.finditer(text.prose)
    ]


def _numbered(codes: Sequence[Code]) -> list[Code]:
    """`%s %d` is `%1$s %2$d`, so that a target may reorder arguments by numbering them, but not without."""
    numbered, position = [], 0
    for code in codes:
        if _UNNUMBERED.fullmatch(code.key):
            position += 1
            key = f"%{position}${code.key[1:]}" if code.key[0] == "%" else f"{{{position - 1}{code.key[1:]}"
            code = replace(code, key=key)
        numbered.append(code)
    return numbered


def _without_shifted(
    source: Text, lost: Sequence[Code], target: Text, added: Sequence[Code]
) -> tuple[list[Code], list[Code]]:
    """One lost `%s` renumbers those after it, which are not at fault themselves."""
    old = [replace(code, key=_shown(source, code)) for code in lost]
    new = [replace(code, key=_shown(target, code)) for code in added]
    return surplus(old, new, count=True), surplus(new, old, count=True)


def _broken_syntax(source: Text, target: Text) -> Iterator[Finding]:
    if has_branches(target) and (fault := _message_fault(source, target)):
        yield finding("placeholder-broken", fault, "serious", whole(target))
    elif source.raw.count("{") - source.raw.count("}") != target.raw.count("{") - target.raw.count("}"):
        yield finding("placeholder-broken", "the braces { } no longer pair up", "serious", whole(target))


def _message_fault(source: Text, target: Text) -> str:
    before, after = ([code.key for code in text.codes if code.kind == "icu"] for text in (source, target))
    forms = {f"{form} {{" for form in ("zero", "one", "two", "few", "many")}
    if "other {" in before and sum(key.startswith("{") for key in after) > after.count("other {"):
        return "a plural or select has lost its “other” branch"
    unknown = [key for key in set(after) - set(before) - forms if key.endswith(" {") and key[0] != "="]
    if before and unknown:
        return f"“{shorten(min(unknown)[:-2])}” is no branch of the source: keywords stay as they are"
    if "#" in before and "#" not in after and not any(code.kind == "placeholder" for code in target.codes):
        return "the plural has lost its number, #"
    return ""


def _shown(text: Text, code: Code) -> str:
    return shorten(text.raw[code.start : code.end])
