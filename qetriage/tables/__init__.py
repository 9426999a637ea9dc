"""Tables of translations: TSV, CSV and TMX, each perhaps gzipped. Every InputError names its file."""

from collections.abc import Sequence
from pathlib import Path

from qetriage.tables.delimited import read_delimited
from qetriage.tables.files import read_text, suffix_of
from qetriage.tables.table import Table
from qetriage.tables.writing import write_csv, write_tsv

__all__ = ["Table", "read_table", "read_text", "write_csv", "write_tsv"]


def read_table(path: Path, required: Sequence[str] = ("pair", "source", "target")) -> Table:
    if suffix_of(path) == ".tmx":
        from qetriage.tables.tmx import read_tmx

        table = read_tmx(path)
    else:
        table = read_delimited(path, required)
    for name in required:
        table.position(name)
    return table
