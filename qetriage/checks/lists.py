"""The do-not-translate list and the accept list."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

from qetriage.checks.glossary import ANY_SOURCE, ANY_TARGET
from qetriage.checks.glossary_columns import (
    column_named,
    columns_of,
    find_header,
    with_header,
    worded_columns,
)
from qetriage.checks.glossary_files import list_sheets
from qetriage.checks.glossary_status import phrases, plain
from qetriage.errors import InputError
from qetriage.segment import TAG_MARK, Segment
from qetriage.tables import Table
from qetriage.tables.decoding import decode
from qetriage.tables.files import read_bytes, suffix_of
from qetriage.tables.headers import Header

_FORMULA_GUARD = re.compile("^'(?=[=+@-])")
_BULLET = re.compile(r"^\s*(?:[-*•]|[0-9]{1,3}[.)])\s+")
_TERMS_HEADING = phrases(
    "(?:do not translate|don t translate|dnt|non translatables?|untranslatables?|nicht übersetzen|"
    "ne pas traduire|no traducir)(?: list| terms?)?|"
    "(?:product|brand|trademark)s?(?: names?)?|names?|produktnamen?"
)
_PRODUCTS = ("Word", "Phrase")  # likelier to be in a list than above it
_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")


@dataclass(frozen=True)
class TermList:
    terms: tuple[str, ...] = ()
    code_page: str = ""


@dataclass(frozen=True)
class AcceptList:
    entries: frozenset[tuple[str, str]] = frozenset()
    rows: int = 0
    code_page: str = ""

    def accepts(self, segment: Segment) -> bool:
        """An entry may be copied from the editor, with placeholders, or from a report, without."""
        source, target = segment.source, segment.target
        return bool(self.entries) and (
            (_plain(source.raw), _plain(target.raw)) in self.entries
            or (_plain(source.prose), _plain(target.prose)) in self.entries
        )


def load_accept_list(path: Path, languages: Collection[str] = ()) -> AcceptList:
    sheets = list(map(with_header, list_sheets(path, find_header, languages)))
    entries: set[tuple[str, str]] = set()
    for sheet in sheets:
        sides = {at: column.language for at, column in enumerate(columns_of(sheet)) if column.kind == "term"}
        # Columns that are named by language serve both directions.
        directions = [
            (source, target)
            for source, target in permutations(sides, 2)
            if sides[source] not in (ANY_TARGET, sides[target]) and sides[target] != ANY_SOURCE
        ]
        if sheet.rows and not directions:
            raise InputError(f"{path}: has no columns of source and target. Start with the row source,target")
        for source, target in directions:
            entries.update((_entry(row[source]), _entry(row[target])) for row in sheet.rows)
    return AcceptList(frozenset(entries), sum(map(len, sheets)), sheets[0].code_page if sheets else "")


def load_terms(path: Path, languages: Collection[str] = ()) -> TermList:
    """One term a line, or a table's column of terms."""
    if suffix_of(path) in _TABLES:
        sheets = list_sheets(path, _find_terms_header, languages)
        terms = [term for sheet in sheets for term in _terms_of(sheet)]
        code_page = sheets[0].code_page if sheets else ""
    else:
        text, code_page = decode(path, read_bytes(path), languages)
        lines = [line for line in text.splitlines() if line.strip() and not line.lstrip().startswith("# ")]
        terms = [_BULLET.sub("", line).strip().partition("\t")[0] for line in lines]
        terms = terms[1:] if terms and _heads_terms(terms[0]) else terms
    return TermList(tuple(dict.fromkeys(filter(None, map(_entry, terms)))), code_page)


def _find_terms_header(rows: Sequence[Sequence[str]]) -> Header | None:
    """Further down a list, "Name" or "Source" is one of its terms, and "brand" is what kind of term it is."""
    above = 0
    for line, row in enumerate(rows, 1):
        filled = [cell for cell in row if cell]
        below = {cell for other in rows[line:] if other != row for cell in other}
        heads = [cell for cell in filled if _heads_terms(cell) and cell not in below]
        if heads and (above < len(filled) or "term" in map(plain, heads)):
            return Header(len(filled), line)
        above = max(above, len(filled))
    return None


def _heads_terms(cell: str) -> bool:
    if cell in _PRODUCTS:
        return False
    kind, language, _ = column_named(cell)
    is_code = len(cell) <= 3 and language != "en"
    return bool(_TERMS_HEADING.fullmatch(plain(cell))) or (
        kind == "term" and language != ANY_TARGET and not is_code
    )


def _terms_of(sheet: Table) -> list[str]:
    if sheet.has("term"):
        return sheet.column("term")
    if heads := [at for at, name in enumerate(sheet.header) if _heads_terms(name)]:
        return [row[heads[0]] for row in sheet.rows]
    return [row[0] for row in worded_columns(sheet.rows) if row]


def _entry(cell: str) -> str:
    return _plain(_FORMULA_GUARD.sub("", cell))


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text.replace(TAG_MARK, "")).split())
