"""Finds the header of a table under titles and empty rows."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from qetriage.tables.table import column_key

OPENING_ROWS = 50


class Header(NamedTuple):
    fit: int  # the higher, the surer
    line: int
    needed: int = 0  # how many cells a row must have


# Is given the opening rows, empty ones included. None says that the table has no header.
FindHeader = Callable[[Sequence[Sequence[str]]], Header | None]


def naming(required: Sequence[str]) -> FindHeader:
    """The first row that has most of the `required` names."""
    wanted = set(map(column_key, required))

    def find(rows: Sequence[Sequence[str]]) -> Header | None:
        headers = []
        for line, cells in enumerate(rows, 1):
            places = {key: place for place, key in enumerate(map(column_key, cells), 1) if key in wanted}
            if filled := sum(map(bool, cells)):
                headers.append(Header(2 * len(places) + (filled > 1), line, max(places.values(), default=0)))
        return max(headers, key=lambda header: header.fit, default=None)

    return find
