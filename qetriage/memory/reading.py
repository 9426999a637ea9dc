"""The units of a memory in each of its formats. Every InputError names the file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from qetriage.checks.glossary import ANY_SOURCE, ANY_TARGET
from qetriage.checks.glossary_columns import columns_of, find_header, with_header
from qetriage.errors import InputError
from qetriage.formats import SUFFIXES, open_document
from qetriage.memory.units import Unit, Variant, plain
from qetriage.tables import Table, read_sheets
from qetriage.tables.files import read_bytes, suffix_of
from qetriage.text import prose


def read_units(path: Path) -> Iterator[Unit]:
    suffix = suffix_of(path)
    read = _of_tmx if suffix in (".tmx", ".xml") else _of_bilingual if suffix in SUFFIXES else _of_tables
    for variants, context in read(path):
        filled = [variant for variant in variants if variant.prose.strip()]
        if len(filled) > 1:
            yield Unit(filled, context)


def _of_tmx(path: Path) -> Iterator[Unit]:
    from qetriage.tables.tmx import stream_units

    for variants in stream_units(path):
        yield Unit([Variant.of(language, text) for language, text in variants])


def _of_bilingual(path: Path) -> Iterator[Unit]:
    """Nobody has approved a draft, or a target that still has our flag."""
    data = read_bytes(path)
    try:
        document = open_document(data)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    for position, segment in enumerate(map(prose.in_syntax, document.segments)):
        is_open = segment.draft or segment.marked_as_copy or document.old_flags.get(position)
        if segment.origin == "human" or not is_open:
            source = Variant.of(segment.pair.source or ANY_SOURCE, segment.source)
            yield Unit(
                [source, Variant.of(segment.pair.target or ANY_TARGET, segment.target)], segment.context
            )


def _of_tables(path: Path) -> Iterator[Unit]:
    sheets = read_sheets(path, find_header)
    if named := {tag for sheet in sheets if sheet.code_page for tag in _languages_named(sheet)}:
        sheets = read_sheets(path, find_header, named)
    for sheet in sheets:
        if sheet.has("post_edit"):
            yield from _of_labels(sheet)
        else:  # a glossary's single column is split at a comma or a dash, which sentences have by right
            yield from _of_table(with_header(sheet) if len(sheet.header) > 1 else sheet)


def _languages_named(table: Table) -> set[str]:
    if table.has("pair"):
        return {tag for pair in table.pairs() for tag in pair}
    return {column.language for column in columns_of(table)} - {"", ANY_SOURCE, ANY_TARGET}


def _pairs(table: Table) -> Sequence[tuple[str, str]]:
    return table.pairs() if table.has("pair") else [(ANY_SOURCE, ANY_TARGET)] * len(table)


def _of_labels(table: Table) -> Iterator[Unit]:
    """As `compare` writes them: in prose, without placeholders."""
    cells = (table.column(name) for name in ("source", "target", "post_edit"))
    flagged = table.column("sent_for_rewriting") if table.has("sent_for_rewriting") else [""] * len(table)
    for pair, was_flagged, source, machine, edited in zip(_pairs(table), flagged, *cells, strict=True):
        source, machine, edited = (prose.extract(cell.strip()).prose for cell in (source, machine, edited))
        replaced = machine if plain(machine) != plain(edited) else ""
        if replaced or was_flagged.strip() != "1":  # a flag that was passed over approves nothing
            yield Unit([Variant(pair[0], "", source), Variant(pair[1], "", edited, replaced)])


def _of_table(table: Table) -> Iterator[Unit]:
    columns = {at: column.language for at, column in enumerate(columns_of(table)) if column.kind == "term"}
    if table.rows and len(set(columns.values())) < 2:
        raise InputError(
            f"{table.path}: has no columns of source and target. Start with the row source,target"
        )
    places = sorted(columns, key=lambda at: columns[at] != ANY_SOURCE)
    for row, pair in zip(table.rows, _pairs(table), strict=True):
        named = dict(zip((ANY_SOURCE, ANY_TARGET), pair, strict=True))
        yield Unit(
            [Variant.of(named.get(columns[at], columns[at]), prose.extract(row[at].strip())) for at in places]
        )
