"""A table in memory."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from qetriage.errors import InputError, UsageError
from qetriage.segment import Pair, Segment, Text
from qetriage.tables.decoding import code_page_notice
from qetriage.text import languages, prose

_MISSING = frozenset(("", "na", "n/a", "#n/a", "nan", "null", "none", "-"))
_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_LONGEST_VALUE = 40


def column_key(name: str) -> str:
    return " ".join(name.replace("_", " ").split()).casefold()


@dataclass(frozen=True)
class Table:
    path: Path
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    lines: Sequence[int]  # where each row starts in the file
    tagged: Sequence[tuple[Text, Text]] = ()  # source and target of each row, where the format has tags
    sheet: str = ""  # its name in a workbook
    code_page: str = ""  # what text that is not Unicode was read as

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def notices(self) -> list[str]:
        return [code_page_notice(self.path, self.code_page)] if self.code_page else []

    def has(self, name: str) -> bool:
        return column_key(name) in map(column_key, self.header)

    def position(self, name: str) -> int:
        found = [index for index, known in enumerate(self.header) if column_key(known) == column_key(name)]
        if len(found) > 1:
            raise InputError(f"{self.path}: has {len(found)} columns named {name!r}. Rename all but one")
        if not found:
            known = ", ".join(repr(known[:_LONGEST_VALUE]) for known in self.header[:20] if known)
            raise InputError(f"{self.path}: has no column {name!r}. Its columns are {known}")
        return found[0]

    def column(self, name: str) -> list[str]:
        position = self.position(name)
        return [row[position] for row in self.rows]

    def numbers(self, name: str) -> list[float]:
        """A decimal comma is understood. An empty cell gives NaN."""
        cells = [
            unicodedata.normalize("NFKC", cell).strip().lower().replace("−", "-")
            for cell in self.column(name)
        ]
        decimal_comma = any("," in cell and not _MAYBE_THOUSANDS.fullmatch(cell) for cell in cells)
        return [
            self._number(cell, name, line, decimal_comma)
            for cell, line in zip(cells, self.lines, strict=True)
        ]

    def pairs(self) -> list[Pair]:
        pairs = []
        for cell, line in zip(self.column("pair"), self.lines, strict=True):
            try:
                pairs.append(languages.parse_pair(cell))
            except UsageError as error:
                raise InputError(f"{self.path}: line {line}: {error}") from error
        return pairs

    def segments(self, pair: Pair | None = None) -> list[Segment]:
        """`pair` stands in for the column. Without an `id` column, rows are numbered from 1."""
        pairs = [pair] * len(self) if pair else self.pairs()
        ids = self.column("id") if self.has("id") else [""] * len(self)
        texts = self.tagged or [
            (prose.extract(source), prose.extract(target))
            for source, target in zip(self.column("source"), self.column("target"), strict=True)
        ]
        return [
            Segment(ids[row].strip() or str(row + 1), pairs[row], *texts[row], number=str(row + 1), line=line)
            for row, line in enumerate(self.lines)
        ]

    def _number(self, cell: str, name: str, line: int, decimal_comma: bool) -> float:
        if cell in _MISSING:
            return math.nan
        where = f"{self.path}: line {line}: {cell[:_LONGEST_VALUE]!r} in column {name!r}"
        if not decimal_comma and _MAYBE_THOUSANDS.fullmatch(cell):
            raise InputError(f"{where} could be a decimal or thousands. Use a decimal point and no grouping")
        is_number = len(cell) <= _LONGEST_VALUE and _NUMBER.fullmatch(cell)
        if not is_number or math.isinf(number := float(cell.replace(",", "."))):
            raise InputError(f"{where} is not a plain number. Write it like 72.5, or leave the cell empty")
        return number
