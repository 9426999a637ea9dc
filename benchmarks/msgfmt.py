"""Plants faults in a catalogue, and lets gettext's `msgfmt -c` say which of them break it."""

import io
import os
import re
import subprocess
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from random import Random

from translate.misc.multistring import multistring
from translate.storage import pypo

from qetriage.formats import open_document
from qetriage.segment import Pair, Segment

_DIRECTIVE = re.compile(
    r"%%|%(?:\(\w+\)|[0-9]\$)?[-0-9.*]*(?:[lzh]*[a-zA-Z]|<\w+>)|%[1-9]|\{\w*(?:[:,][^{}]*)?\}"
)


def _faults(target: str, random: Random) -> Iterator[tuple[str, str]]:
    yield "line break at an end", target.strip("\n") if target != target.strip("\n") else target + "\n"
    if not (found := list(_DIRECTIVE.finditer(target))):
        return
    match = random.choice(found)
    old, before, after = match[0], target[: match.start()], target[match.end() :]
    changes = {
        "lost": "",
        "doubled": f"{old} {old}",
        "split by a space": f"{old[0]} {old[1:]}",
        "end lost": old[:-1],
        "case changed": old.swapcase(),
        "type changed": old[:-1] + ("d" if old[-1] == "s" else "s"),
        "renamed or renumbered": re.sub(r"(?<=[({])\w+|(?<=%)[1-9]", "7", old),
        "in full width": old.translate(str.maketrans("%{}()", "％｛｝（）")),
        "percent sign added": f"{old} 5% ",
        "apostrophe before it": f"l'{old}",
    }
    yield from ((fault, before + new + after) for fault, new in changes.items() if new != old)
    first, last = found[0], found[-1]
    if first[0] != last[0]:
        middle = target[first.end() : last.start()]
        yield "two swapped", target[: first.start()] + last[0] + middle + first[0] + target[last.end() :]


def _planted(unit: pypo.pounit, random: Random) -> Iterator[tuple[str, list[str]]]:
    forms = list(unit.target.strings) if unit.hasplural() else [str(unit.target)]
    at = random.randrange(len(forms))
    for fault, target in _faults(forms[at], random):
        if target.strip():
            yield fault, [*forms[:at], target, *forms[at + 1 :]]
    if len(forms) > 1:
        yield "plural form lost", forms[:-1]


def refused_entries(data: bytes, pair: Pair, size: int) -> Iterator[tuple[str, list[Segment]]]:
    """Each refused fault, with its entry's segments. Faults are planted in `size` entries with a format."""
    random, store = Random(0), pypo.pofile(io.BytesIO(data))
    store.updateheader(add=True, Content_Type="text/plain; charset=UTF-8")
    units = [unit for unit in store.units if unit.istranslated() and "-format" in "".join(unit.typecomments)]
    faults, entries = [], [f"{store.header()}\n"]
    for unit in random.sample(units, size) if 0 < size < len(units) else units:
        for fault, forms in list(_planted(unit, random)):
            unit.setcontext(str(len(faults)))
            unit.target = multistring(forms) if unit.hasplural() else forms[0]
            faults.append(fault)
            entries.append(f"{unit}\n")
    planted = "".join(entries).encode()
    ends = list(accumulate(entry.count("\n") for entry in entries))
    segments = defaultdict(list)
    for segment in open_document(planted, pair).segments:
        segments[bisect_right(ends, segment.line) - 1].append(segment)
    errors = subprocess.run(
        ["msgfmt", "-c", "-o", os.devnull, "-"], input=planted, capture_output=True
    ).stderr
    lines = re.findall(rb"^<stdin>:([0-9]+):(?! warning)", errors, re.MULTILINE)
    for index in sorted({bisect_right(ends, int(line)) - 1 for line in lines} - {-1}):
        yield faults[index], segments[index]
