"""Reads a glossary from a file."""

from collections.abc import Collection
from pathlib import Path

from qetriage.checks.glossary import Concept, Glossary
from qetriage.checks.glossary_columns import find_header, with_header
from qetriage.checks.glossary_tables import table_concepts
from qetriage.checks.terms import LONGEST_ABBREVIATION
from qetriage.errors import InputError
from qetriage.tables import Table, read_sheets
from qetriage.tables.files import suffix_of
from qetriage.tables.headers import FindHeader


def load_glossary(path: Path, languages: Collection[str] = ()) -> Glossary:
    """The job's `languages` say which code pages to expect."""
    sheets = []
    if suffix_of(path) in (".tbx", ".tbxm", ".xml"):
        from qetriage.checks.glossary_xml import xml_concepts

        concepts = xml_concepts(path)
    else:
        sheets = list_sheets(path, find_header, languages)
        concepts = [concept for sheet in sheets for concept in table_concepts(with_header(sheet))]
    useful = [each for each in concepts if len(each) > 1 or any(term.forbidden for term in each)]
    if not useful:
        raise InputError(f"{path}: has no term with a translation. Give a TBX file, or a table of terms")
    return Glossary(
        tuple(map(_without_shouting, useful)),
        code_page=sheets[0].code_page if sheets else "",
        has_header=all(any(sheet.header) for sheet in sheets),
    )


def list_sheets(path: Path, find: FindHeader, languages: Collection[str]) -> list[Table]:
    """Those with a header, or else the first. Others hold instructions and the like."""
    sheets = read_sheets(path, find, languages)
    return [sheet for sheet in sheets if any(sheet.header)] or sheets[:1]


def _without_shouting(concept: Concept) -> Concept:
    """In "FEE,GEBÜHR" the capitals do not make an abbreviation."""
    if all(term.text.isupper() for term in concept) and any(
        len(term.text) > LONGEST_ABBREVIATION and term.text.isalpha() for term in concept
    ):
        short = range(3, LONGEST_ABBREVIATION + 1)
        return tuple(
            term._replace(text=term.text.lower()) if len(term.text) in short else term for term in concept
        )
    return concept
