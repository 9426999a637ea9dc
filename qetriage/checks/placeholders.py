"""What a program fills in must still be there, and the target must be valid in the source's syntax."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from qetriage.checks.code_differences import surplus
from qetriage.checks.findings import Weight, finding, from_raw, shorten, whole
from qetriage.checks.options import CheckOptions
from qetriage.segment import Code, Finding, Segment, Text
from qetriage.text import syntaxes

IDS = ("placeholder-lost", "placeholder-added", "placeholder-broken", "line-break")

_COUNT = re.compile(
    r"^%(?:[0-9]+\$|\(.*\))(?:[a-zA-Z]*[du]|<PRI.*)$|count|num|total|limit|amount|\bn\b", re.IGNORECASE
)
_NAMELESS = re.compile(r"%[0-9]+(?:\$.*)?|\{[0-9].*")


def check(segment: Segment, options: CheckOptions) -> Iterator[Finding]:
    source, target = segment.source, segment.target
    before, after = (syntaxes.read(text.raw, source.syntaxes, source.raw) for text in (source, target))
    broken = after.error and not before.error
    # Branches are compared one by one, as variants.
    faults = [] if before.choices or after.choices else list(_differences(segment, before.codes, after.codes))
    yield from faults
    if broken:
        yield finding("placeholder-broken", after.error, "serious", whole(target))
    elif all(fault.weight == "doubtful" for fault in faults):
        for name in source.syntaxes:
            for fault in syntaxes.SYNTAXES[name].faults(source.raw, target.raw):
                yield finding(*fault, whole(target))


def _differences(segment: Segment, *codes: Sequence[Code]) -> Iterator[Finding]:
    source, target = segment.source, segment.target
    before, after = ([code for code in side if code.kind == "placeholder"] for side in codes)
    lost, added = surplus(before, after), surplus(after, before)
    before_keys, after_keys = {code.key for code in before}, {code.key for code in after}
    if not added and len({code.key for code in lost}) == 1 and _may_be_left_out(lost[0], before, segment):
        return
    if len(lost) != len(added) and any(code.in_order for code in added):
        lost, added = _without_shifted(source, lost, target, added)
    # Where the file names the syntax, we know that the program may use a value any number of times.
    repeated: Weight = "doubtful" if set(segment.syntaxes) - {"gettext"} else "serious"
    for old, new in zip_longest(lost, added):
        if old and new:
            message = f"{_shown(source, old)} became {_shown(target, new)}"
            if _shown(source, old) == _shown(target, new):
                message = f"{_shown(target, new)} has moved, and would be filled with another value"
            yield finding("placeholder-broken", message, "serious", from_raw(target, new.start, new.end))
        elif old:
            message = f"{_shown(source, old)} is missing" + (" once" if old.key in after_keys else "")
            weight = repeated if old.key in after_keys else "serious"
            yield finding("placeholder-lost", message, weight, whole(target))
        else:
            fault = "is there once too often" if new.key in before_keys else "is not in the source"
            weight = repeated if new.key in before_keys and not _is_doubled(target, new) else "serious"
            place = from_raw(target, new.start, new.end)
            yield finding("placeholder-added", f"{_shown(target, new)} {fault}", weight, place)


def _may_be_left_out(code: Code, codes: Sequence[Code], segment: Segment) -> bool:
    """A plural form for a single number may say it in a word, as Arabic does for two."""
    form, source = segment.form, segment.source
    if not form or not form.counts:
        return False
    if form.argument:
        return code.key == form.argument
    if not all(syntaxes.SYNTAXES[name].runs_without(code) for name in source.syntaxes):
        return False
    if any(_COUNT.search(each.key) for each in codes):
        return bool(_COUNT.search(code.key))
    counts_a_word = re.match(r"\s[^\W\d]", source.raw[code.end : code.end + 2])
    return bool((counts_a_word and (len(codes) == 1 or _NAMELESS.fullmatch(code.key))) or code.key == "%1")


def _is_doubled(text: Text, code: Code) -> bool:
    """A sentence may well name a value twice, but not twice in a row."""
    return text.raw[max(0, code.start - 200) : code.start].rstrip().endswith(text.raw[code.start : code.end])


def _without_shifted(
    source: Text, lost: Sequence[Code], target: Text, added: Sequence[Code]
) -> tuple[list[Code], list[Code]]:
    """One lost `%s` renumbers those after it, which are not at fault themselves."""
    old = [replace(code, key=_shown(source, code)) for code in lost]
    new = [replace(code, key=_shown(target, code)) for code in added]
    return surplus(old, new), surplus(new, old)


def _shown(text: Text, code: Code) -> str:
    return shorten(text.raw[code.start : code.end])
