"""Tables: TSV, CSV, Excel workbooks and TMX, each perhaps gzipped. Every InputError names its file."""

from qetriage.tables.decoding import code_page_notice
from qetriage.tables.reading import read_sheets, read_table
from qetriage.tables.table import Table
from qetriage.tables.writing import write_csv, write_tsv

__all__ = ["Table", "code_page_notice", "read_sheets", "read_table", "write_csv", "write_tsv"]
