"""Tells XLIFF, PO and packages apart."""

from qetriage.formats.archive import is_archive
from qetriage.formats.bilingual import BILINGUAL_SUFFIXES, open_bilingual
from qetriage.formats.counting import count_segments
from qetriage.formats.flagging.document import Document
from qetriage.formats.flagging.limits import DEFAULT_LIMITS, Limits
from qetriage.formats.package import Package
from qetriage.segment import Pair

# Only for choosing files from a folder.
SUFFIXES = (*BILINGUAL_SUFFIXES, ".sdlppx", ".sdlrpx", ".mqxlz", ".xlz", ".wsxz", ".zip")


def open_document(data: bytes, pair: Pair | None = None, limits: Limits = DEFAULT_LIMITS) -> Document:
    """`pair` overrides the languages that the file declares. Raises InputError."""
    limits.check_size(len(data))
    if is_archive(data):
        return Package(data, pair, limits)
    limits.check_segments(count_segments(data, limits))
    return open_bilingual(data, pair, limits)
