"""Counts a file's segments without parsing it, so that one past the limit is refused at once."""

import re
from itertools import chain, islice, pairwise

from qetriage.formats.flagging.encoding import searchable
from qetriage.formats.flagging.limits import Limits

_PO_TARGET = re.compile(rb"[\r\n][ \t]*+msgstr")
_V2_SEGMENT = re.compile(rb"<(?:[\w.-]{1,40}+:)?segment[\s>]")
_V1_UNIT = re.compile(rb"<(?:[\w.-]{1,40}+:)?trans-unit[\s>]")
_V1_TARGET = re.compile(rb"<(?:[\w.-]{1,40}+:)?(?:target|alt-trans)[\s>/]")
_V1_MARK = re.compile(rb"""mtype\s*+=\s*+["']seg["']""")


def count_segments(data: bytes, limits: Limits) -> int:
    """It stops once past the limit."""
    data = searchable(data)
    if b"trans-unit" in data and _V1_UNIT.search(data):
        return _count_v1(data, limits.segments)
    pattern, headers = (_V2_SEGMENT, 0) if _V2_SEGMENT.search(data) else (_PO_TARGET, 1)
    return sum(1 for _ in islice(pattern.finditer(data), headers, limits.segments + 2))


def _count_v1(data: bytes, most: int) -> int:
    """A unit is one segment, or as many as its `seg-source` or `source` has marks."""
    count, fewest = 0, 0 if b"seg-defs" in data else 1  # Trados has units that hold only structure
    for start, end in pairwise(chain((unit.start() for unit in _V1_UNIT.finditer(data)), [len(data)])):
        target = _V1_TARGET.search(data, start, end)
        stop = target.start() if target else end
        sources = max(start, data.find(b"seg-source", start, stop))
        count += max(fewest, len(_V1_MARK.findall(data, sources, stop)))
        if count > most:
            break
    return count
