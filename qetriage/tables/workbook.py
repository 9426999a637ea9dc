"""The visible sheets of an Excel workbook, as the text that Excel would save."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from qetriage.errors import InputError
from qetriage.tables.files import MAX_BYTES, MAX_CELLS
from qetriage.tables.headers import OPENING_ROWS, FindHeader
from qetriage.tables.table import Table

MAX_UNPACKED = 200 * 2**20
MAX_ROWS = 2**20  # Excel's own
MAX_PARTS = 10_000
# Real sheets unpack to some 5 to 30 times their size.
MAX_RATIO = 100
_ANY_RATIO_BELOW = 5 * 2**20

Rows = dict[int, list[str]]  # those with text, by number


def read_workbook(path: Path, data: bytes, find_header: FindHeader) -> list[Table]:
    try:
        _check_size(path, data)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            sheets = list(_sheets(path, data))
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged part
        raise InputError(
            f"{path}: is not an Excel workbook, or is damaged. Save it again as .xlsx"
        ) from error
    return [_table(path, name, rows, find_header) for name, rows in sheets if rows]


def _check_size(path: Path, data: bytes) -> None:
    # Counted before zipfile lists them. It never unpacks more than a part declares.
    if data.count(b"PK\x01\x02") > MAX_PARTS:
        raise _too_large(path, f"{MAX_PARTS:,} parts")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
    if unpacked > MAX_UNPACKED:
        raise _too_large(path, f"{MAX_UNPACKED // 2**20} MB unpacked")
    if unpacked > max(_ANY_RATIO_BELOW, MAX_RATIO * len(data)):
        raise _too_large(path, f"{MAX_RATIO} times its size unpacked")


def _sheets(path: Path, data: bytes) -> Iterator[tuple[str, Rows]]:
    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    cells = characters = area = 0
    for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
        sheet.reset_dimensions()  # some exporters declare A1 alone
        rows: Rows = {}
        width = 0
        for number, row in enumerate(sheet.iter_rows(), 1):
            texts = ["" if cell.value is None else _text(cell) for cell in row]
            cells += len(texts) or 1
            characters += sum(map(len, texts))
            while texts and not texts[-1].strip():
                texts.pop()
            if texts:
                rows[number], width = texts, max(width, len(texts))
            if max(cells, area + len(rows) * width) > MAX_CELLS:
                raise _too_large(path, f"{MAX_CELLS:,} cells")
            if number > MAX_ROWS:
                raise _too_large(path, f"{MAX_ROWS:,} rows")
            if characters > MAX_BYTES:
                raise _too_large(path, f"{MAX_BYTES // 2**20} MB of text")
        area += len(rows) * width
        yield sheet.title, rows


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return unescape(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, int | float):
        # A rating typed as 80% must not be read as 0.8.
        return f"{100 * value:.15g}%" if cell.number_format.endswith("%") else f"{value:.15g}"
    return str(value)


def _table(path: Path, name: str, rows: Rows, find_header: FindHeader) -> Table:
    opening = [[cell.strip() for cell in rows.get(line, ())] for line in range(1, OPENING_ROWS + 1)]
    found = find_header(opening)
    header, start = (opening[found.line - 1], found.line) if found else ([], 0)
    lines = [line for line, row in rows.items() if line > start and list(map(str.strip, row)) != header]
    width = max(map(len, rows.values()))
    header, *body = (row + [""] * (width - len(row)) for row in (header, *(rows[line] for line in lines)))
    return Table(path, header, body, lines, sheet=name)


def _too_large(path: Path, limit: str) -> InputError:
    return InputError(f"{path}: is a workbook of more than {limit}. Save the sheet alone, or as CSV UTF-8")
