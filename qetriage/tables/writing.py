"""Tables whose text stays text when a spreadsheet opens them."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain

_FORMULA = re.compile(r'[\s"]*+[=+@-](?![0-9.]+(?:e[-+]?[0-9]+)?\Z)|[\s"]*+[=@]')
_BREAK = re.compile("[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """With a byte order mark, without which Excel does not read UTF-8."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows([_as_text(cell, "'") for cell in row] for row in chain([header], rows))
    return buffer.getvalue().encode("utf-8-sig", errors="replace")


def write_tsv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Unquoted, so tabs and line breaks become spaces. A formula gets a space before it."""
    lines = ("\t".join(_BREAK.sub(" ", _as_text(cell, " ")) for cell in row) for row in chain([header], rows))
    return "".join(f"{line}\n" for line in lines).encode("utf-8", errors="replace")


def _as_text(cell: object, guard: str) -> str:
    if isinstance(cell, str):
        return guard + cell if _FORMULA.match(cell) else cell
    return "" if cell is None else str(cell)
