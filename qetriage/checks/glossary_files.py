"""Reads glossaries from TBX and from tables."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from qetriage.checks.glossary import ANY_SOURCE, ANY_TARGET, Glossary, Term
from qetriage.errors import InputError
from qetriage.tables import Table
from qetriage.tables.delimited import read_with_header
from qetriage.tables.files import read_text, suffix_of
from qetriage.tables.table import column_key
from qetriage.text import languages

if TYPE_CHECKING:
    from lxml import etree

_SIDES = {
    **dict.fromkeys(("source", "source term", "term"), ANY_SOURCE),
    **dict.fromkeys(("target", "target term", "translation"), ANY_TARGET),
}
_FORBIDDEN = re.compile("deprecated|superseded|forbidden|not ?recommended|obsolete", re.IGNORECASE)
_BETWEEN_SYNONYMS = "|"


def load_glossary(path: Path) -> Glossary:
    concepts = _read_tbx(path) if suffix_of(path) in (".tbx", ".xml") else _read_table(path)
    glossary = Glossary(tuple(concept for concept in concepts if len(concept) > 1))
    if not glossary.concepts:
        raise InputError(f"{path}: has no term with a translation. Give a TBX file, or a table of terms")
    return glossary


def _read_table(path: Path) -> Iterator[tuple[Term, ...]]:
    table = read_with_header(
        path, read_text(path), lambda cells: min(2, sum(map(bool, map(_language, cells))))
    )
    if len(table.header) == 2 and not all(map(_language, table.header)):
        table = Table(path, ("source", "target"), [table.header, *table.rows], [1, *table.lines])
    columns = _language_columns(table)
    pairs = table.pairs() if table.has("pair") else None
    statuses = table.column("status") if table.has("status") else [""] * len(table)
    for number, row in enumerate(table.rows):
        named = dict(zip((ANY_SOURCE, ANY_TARGET), pairs[number], strict=True)) if pairs else {}
        forbidden = bool(_FORBIDDEN.search(statuses[number]))
        yield tuple(
            Term(named.get(language, language), text.strip(), forbidden)
            for position, language in columns.items()
            for text in row[position].split(_BETWEEN_SYNONYMS)
            if any(map(str.isalpha, text))
        )


def _language_columns(table: Table) -> dict[int, str]:
    columns = {position: tag for position, name in enumerate(table.header) if (tag := _language(name))}
    if {ANY_SOURCE, ANY_TARGET} <= set(columns.values()):
        return {position: tag for position, tag in columns.items() if tag in (ANY_SOURCE, ANY_TARGET)}
    if len(set(columns.values())) < 2:
        raise InputError(
            f"{table.path}: no header names the columns of terms. "
            "Start with a row such as source,target or en,de,fr"
        )
    return columns


def _language(column: str) -> str:
    if side := _SIDES.get(column_key(column)):
        return side
    tag = languages.normalise(column if "(" in column else "-".join(column.split()))
    return tag if languages.is_known(tag) else ""


def _read_tbx(path: Path) -> Iterator[tuple[Term, ...]]:
    """translate-toolkit's own store reads neither TBX 3 nor the `ntig` that MultiTerm and Microsoft write."""
    from qetriage.tables.xml import language_of, read_xml

    for entry in read_xml(path).iter("{*}termEntry", "{*}conceptEntry"):
        yield tuple(
            Term(language_of(section), text, _is_forbidden(term))
            for section in entry.iter("{*}langSet", "{*}langSec")
            for term in section.iter("{*}term")
            if (text := " ".join("".join(term.itertext()).split()))
        )


def _is_forbidden(term: "etree._Element") -> bool:
    notes = term.getparent().iter("{*}termNote", "{*}descrip", "{*}administrativeStatus")
    statuses = ("status", "administrativestatus", "normativeauthorization")
    return any(
        note.get("type", "status").lower() in statuses and _FORBIDDEN.search(note.text or "")
        for note in notes
    )
