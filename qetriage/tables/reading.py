"""Reads a table in whichever format it comes."""

from collections.abc import Collection, Sequence
from pathlib import Path

from qetriage.errors import InputError
from qetriage.tables.decoding import decode
from qetriage.tables.delimited import read_delimited
from qetriage.tables.files import read_bytes, suffix_of
from qetriage.tables.headers import OPENING_ROWS, FindHeader, naming
from qetriage.tables.table import Table


def read_table(
    path: Path, required: Sequence[str] = ("pair", "source", "target"), languages: Collection[str] = ()
) -> Table:
    """Without `languages`, those of the `pair` column say which code pages to expect."""
    sheets = [sheet for sheet in read_sheets(path, naming(required), languages) if any(sheet.header)]
    if not sheets:
        raise InputError(f"{path}: is empty, or has no header in its first {OPENING_ROWS} lines")
    table = max(sheets, key=lambda sheet: (sum(map(sheet.has, required)), bool(sheet.rows)))
    for name in required:
        table.position(name)
    if (
        len(full := [repr(sheet.sheet) for sheet in sheets if sheet.rows and all(map(sheet.has, required))])
        > 1
    ):
        raise InputError(f"{path}: the sheets {', '.join(full[:5])} all fit. Join them, or hide all but one")
    if table.code_page and not languages and table.rows and "pair" in required:
        return read_table(path, required, {tag for pair in table.pairs() for tag in pair})
    return table


def read_sheets(path: Path, find_header: FindHeader, languages: Collection[str] = ()) -> list[Table]:
    """One table, or one for each sheet of a workbook. Where no header is found, its names are empty."""
    if suffix_of(path) == ".tmx":
        from qetriage.tables.tmx import read_tmx

        return [read_tmx(path)]
    data = read_bytes(path)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path}: is an old .xls workbook, or has a password. Save it as .xlsx without one")
    if data.startswith(b"PK\x03\x04"):
        from qetriage.tables.workbook import read_workbook

        return read_workbook(path, data, find_header)
    return [read_delimited(path, decode(path, data, languages), find_header)]
