"""TSV and CSV as people save them: any usual separator, a title above the header, empty rows."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from qetriage.errors import InputError
from qetriage.tables.decoding import Decoded
from qetriage.tables.files import MAX_BYTES, MAX_CELLS, suffix_of
from qetriage.tables.headers import OPENING_ROWS, FindHeader, Header
from qetriage.tables.table import Table

_SEPARATORS = "\t;,|"  # from the least to the most likely to be text
_QUOTED_CELL = re.compile(r'(?<![^\t\r\n])"(?:[^"]++|"")*+"(?![^\t\r\n])')
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_MOST_UNNAMED_COLUMNS = 20

csv.field_size_limit(MAX_BYTES)


def read_delimited(path: Path, decoded: Decoded, find_header: FindHeader) -> Table:
    text = decoded.text
    separator, found, header = _layout(text, find_header)
    start = found.line if found else 0
    quoted = separator != "\t" or suffix_of(path) == ".csv" or _spreadsheet_quoted(text, start)
    named = max((place for place, name in enumerate(header, 1) if name), default=0)
    rows, lines = [], []
    for line, cells in _rows(path, text, separator, quoted, start):
        if not any(map(str.strip, cells)) or _is_comment(cells, header):
            continue
        if found and [cell.strip() for cell in cells[: len(header)]] == header:
            continue
        # A spreadsheet gives every row the same length, so there a cell may stand under no name.
        too_long = len(cells) != len(header) and any(map(str.strip, cells[named:]))
        if found and (too_long or len(cells) < found.needed):
            remedy = "Put quotes round cells that hold" if quoted else "No cell may hold"
            raise InputError(
                f"{path}: line {line} has {len(cells)} cells and the header has {len(header)}. "
                f"{remedy} a line break or {separator!r}"
            )
        rows.append(cells)
        lines.append(line)
    header = header or [""] * min(max(map(len, rows), default=0), _MOST_UNNAMED_COLUMNS)
    if len(rows) * len(header) > max(MAX_CELLS, len(text)):
        raise InputError(
            f"{path}: has {len(header):,} columns, mostly empty. Delete those that are not needed"
        )
    rows = [(cells + [""] * (len(header) - len(cells)))[: len(header)] for cells in rows]
    return Table(path, header, rows, lines, code_page=decoded.code_page)


def _layout(text: str, find_header: FindHeader) -> tuple[str, Header | None, list[str]]:
    """The separator that gives the best header, or else that splits most of the opening lines."""
    opening = list(islice(_lines(text), OPENING_ROWS))
    layouts = []
    for separator in _SEPARATORS:
        rows = [
            [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
            for line in opening
        ]
        found = find_header(rows)
        header = rows[found.line - 1] if found else []
        # Without a header, a comma with a space after it is text, as in "Acme, Inc.".
        splits = sum(len(row) > 1 for row in rows) * (separator != "," or bool(re.search(",[^ ]", text)))
        rank = (found.fit, -found.line, len(header)) if found else (0, 0, splits)
        layouts.append(((bool(found), *rank), separator, found, header))
    return max(layouts, key=lambda layout: layout[0])[1:]


def _lines(text: str) -> Iterator[str]:
    """A StringIO would copy the text at four bytes a character."""
    return (line[0] for line in _LINE.finditer(text))


def _is_comment(cells: list[str], header: list[str]) -> bool:
    if not header:
        return cells[0].startswith(("# ", "```", "sep="))
    return len(cells) == 1 < len(header) and cells[0].startswith(("#", "```"))


def _spreadsheet_quoted(text: str, header_line: int) -> bool:
    """In TSV a quote is text, unless every quote in the file is of the kind that a spreadsheet adds."""
    if '"' not in text or '"' in _QUOTED_CELL.sub("", text):
        return False
    header = next(islice(_lines(text), header_line - 1, None)) if header_line else ""
    cells = [cell[1:-1] for cell in _QUOTED_CELL.findall(text)]
    spans_rows = any("\t" in cell and "\n" in cell for cell in cells)
    return '"' in header or (not spans_rows and any('"' in cell or "\n" in cell for cell in cells))


def _rows(path: Path, text: str, separator: str, quoted: bool, skip: int) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        islice(_lines(text), skip, None),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=separator != "\t",
        strict=True,
    )
    line = skip + 1
    try:
        for cells in reader:
            yield line, cells
            line = skip + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f'{path}: line {line} has a quote that does not end its cell. Inside a cell, write " as ""'
        ) from error
