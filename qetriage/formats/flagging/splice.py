"""Changing stretches of a file's bytes and copying the rest."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple


class Splice(NamedTuple):
    start: int
    end: int
    content: bytes = b""


def insertion(offset: int, text: str) -> Splice:
    return Splice(offset, offset, text.encode("utf-8"))


def splice(data: bytes, splices: list[Splice]) -> bytes:
    return b"".join(_pieces(data, splices)) if splices else data


def splices_give(data: bytes, splices: list[Splice], expected: bytes) -> bool:
    """Whether `splice` would return `expected`, without making another copy of a large file."""
    offset = 0
    for piece in _pieces(data, splices):
        if not expected.startswith(piece, offset):
            return False
        offset += len(piece)
    return offset == len(expected)


def _in_order(splices: Iterable[Splice]) -> list[Splice]:
    return sorted(splices, key=lambda change: (change.start, change.end))


def _pieces(data: bytes, splices: list[Splice]) -> Iterator[memoryview | bytes]:
    view, offset = memoryview(data), 0
    for start, end, content in _in_order(splices):
        if start >= offset:  # otherwise it lies inside a stretch that is already gone
            yield view[offset:start]
            yield content
            offset = end
    yield view[offset:]


class LineCounter:
    """Gives the line in the user's file for ascending offsets into its stripped copy."""

    def __init__(self, original: bytes, splices: list[Splice]) -> None:
        ordered = _in_order(splices)
        self._original = original
        self._shifts = [0, *accumulate(end - start - len(content) for start, end, content in ordered)]
        self._ends = [change.end - shift for change, shift in zip(ordered, self._shifts[1:], strict=True)]
        self._newline = b"\n" if b"\n" in original else b"\r"
        self._offset, self._line = 0, 1

    def line_at(self, offset: int) -> int:
        offset += self._shifts[bisect_right(self._ends, offset)]
        if offset > self._offset:
            self._line += self._original.count(self._newline, self._offset, offset)
            self._offset = offset
        return self._line
