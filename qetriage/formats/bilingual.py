"""Opens one XLIFF or PO file, on its own or from a package."""

import re

from qetriage.errors import InputError
from qetriage.formats.flagging.document import Document
from qetriage.formats.flagging.encoding import encoding_of
from qetriage.formats.flagging.limits import Limits
from qetriage.segment import Pair

BILINGUAL_SUFFIXES = (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff", ".txlf", ".po")
HEAD_BYTES = 1 << 16

_XLIFF_ROOT = re.compile(r"<(?:[\w.-]{1,40}:)?xliff[\s>]")
_FIRST_ELEMENT = re.compile(r"<\w")
_PO_ENTRY = re.compile(r'(?:^|[\r\n])[ \t]*(?:#~ )?msgid[ \t]*"')


def open_bilingual(data: bytes, pair: Pair | None, limits: Limits, member: str = "") -> Document:
    # Imported here, because lxml and translate-toolkit take long to load and one of them is enough.
    head = _head(data)
    if head.startswith("<"):
        from qetriage.formats.xliff.document import XliffDocument

        return XliffDocument(data, pair, limits, member)
    if _PO_ENTRY.search(head):
        from qetriage.formats.po import PoDocument

        return PoDocument(data, pair, limits, member)
    if not head:
        raise InputError("the file is empty; copy or export it again")
    raise InputError("not XLIFF, gettext PO or a package of them; export the job as XLIFF")


def looks_like_xliff(data: bytes) -> bool:
    head = _head(data)
    first = _FIRST_ELEMENT.search(head)
    return head.startswith("<") and first is not None and _XLIFF_ROOT.match(head, first.start()) is not None


def _head(data: bytes) -> str:
    return data[:HEAD_BYTES].decode(encoding_of(data), "replace").lstrip("\ufeff \t\r\n")
