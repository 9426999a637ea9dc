"""TSV and CSV as people save them: any usual separator, a title above the header, empty rows."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from qetriage.errors import InputError
from qetriage.tables.files import MAX_BYTES, read_text, suffix_of
from qetriage.tables.table import Table, column_key

_SEPARATORS = "\t,;|"
_LINES_BEFORE_HEADER = 50
_QUOTED_CELL = re.compile(r'(?<![^\t\r\n])"(?:[^"]++|"")*+"(?![^\t\r\n])')

csv.field_size_limit(MAX_BYTES)


def read_delimited(path: Path, required: Sequence[str]) -> Table:
    wanted = set(map(column_key, required))
    return read_with_header(path, read_text(path), lambda cells: len(wanted & set(cells)))


def read_with_header(path: Path, text: str, header_fit: Callable[[list[str]], int]) -> Table:
    """The header is the first of the opening lines whose cells fit best, under any separator."""
    separator, header_line, header = _find_header(path, text, header_fit)
    quoted = separator != "\t" or suffix_of(path) == ".csv" or _spreadsheet_quoted(text, header_line)
    rows, lines = [], []
    for line, cells in _rows(path, text, separator, quoted, header_line):
        filled = max((index + 1 for index, cell in enumerate(cells) if cell.strip()), default=0)
        is_comment = len(cells) == 1 < len(header) and cells[0].startswith(("#", "```"))
        if not filled or is_comment or [cell.strip() for cell in cells[: len(header)]] == header:
            continue
        if filled > len(header) or (len(cells) < len(header) and _lacks_needed(header, cells, header_fit)):
            remedy = "Put quotes round cells that hold" if quoted else "No cell may hold"
            raise InputError(
                f"{path}: line {line} has {len(cells)} cells and the header has {len(header)}. "
                f"{remedy} a line break or {separator!r}"
            )
        rows.append((cells + [""] * (len(header) - len(cells)))[: len(header)])
        lines.append(line)
    return Table(path, header, rows, lines)


def _find_header(path: Path, text: str, header_fit: Callable[[list[str]], int]) -> tuple[str, int, list[str]]:
    candidates = []
    for number, line in enumerate(islice(io.StringIO(text, newline=""), _LINES_BEFORE_HEADER), 1):
        for separator in _SEPARATORS:
            cells = [
                cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            ]
            if any(cells):
                fit = header_fit(list(map(column_key, cells)))
                candidates.append(((fit, len(cells) > 1, -number, len(cells)), separator, number, cells))
    if not candidates:
        raise InputError(f"{path}: is empty, or has no header in its first {_LINES_BEFORE_HEADER} lines")
    _, separator, number, header = max(candidates, key=lambda candidate: candidate[0])
    while not header[-1]:
        header.pop()
    return separator, number, header


def _lacks_needed(header: list[str], cells: list[str], header_fit: Callable[[list[str]], int]) -> bool:
    keys = list(map(column_key, header))
    return header_fit(keys[: len(cells)]) < header_fit(keys)


def _spreadsheet_quoted(text: str, header_line: int) -> bool:
    """In TSV a quote is text, unless every quote in the file is of the kind that a spreadsheet adds."""
    if '"' not in text or '"' in _QUOTED_CELL.sub("", text):
        return False
    header = next(islice(io.StringIO(text, newline=""), header_line - 1, None))
    cells = [cell[1:-1] for cell in _QUOTED_CELL.findall(text)]
    spans_rows = any("\t" in cell and "\n" in cell for cell in cells)
    return '"' in header or (not spans_rows and any('"' in cell or "\n" in cell for cell in cells))


def _rows(path: Path, text: str, separator: str, quoted: bool, skip: int) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        islice(io.StringIO(text, newline=""), skip, None),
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
