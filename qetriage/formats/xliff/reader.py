"""Streams a file's units through expat, so that only a few of them are in memory at once."""

import re
from collections.abc import Iterator
from functools import lru_cache
from xml.parsers import expat

from qetriage.errors import InputError
from qetriage.formats.flagging.limits import Limits
from qetriage.formats.xliff.tree import MEMOQ, PHRASE, SDL, Element

CHUNK = 1 << 16
_LEAD = re.compile(rb"(?:\xef\xbb\xbf)*\s*")
_UNITS = ("trans-unit", "unit")
_KEPT_OUTSIDE_UNITS = ("sdl:doc-info", "context-group", "slr:profiles")
_PREFIXES = {
    SDL: "sdl:",
    MEMOQ: "mq:",
    PHRASE: "m:",
    "http://www.w3.org/XML/1998/namespace": "xml:",
    "urn:oasis:names:tc:xliff:sizerestriction:2.0": "slr:",
    "http://www.gs4tr.org/schema/xliff-ext": "gs4tr:",
    "http://www.idiominc.com/ws/asset": "iws:",
    "AcrossXliff": "ax:",
}
_CUT_OFF = {
    expat.errors.codes[message]
    for message in (
        expat.errors.XML_ERROR_NO_ELEMENTS,
        expat.errors.XML_ERROR_UNCLOSED_TOKEN,
        expat.errors.XML_ERROR_PARTIAL_CHAR,
        expat.errors.XML_ERROR_UNCLOSED_CDATA_SECTION,
    )
}


def xml_start(data: bytes) -> int:
    """Past the BOM and any blank lines, which parsers refuse before a declaration."""
    lead = _LEAD.match(data)
    return lead.end() if lead else 0


@lru_cache(maxsize=4096)
def _name(expanded: str) -> str:
    namespace, _, local = expanded.rpartition("\x01")
    if not namespace or namespace.startswith("urn:oasis:names:tc:xliff:document:"):
        return local
    return _PREFIXES.get(namespace, "other:") + local


class UnitReader:
    """Iterates over the units of UTF-8 `data`. Their ancestors keep only what dialects look at."""

    root: Element

    def __init__(self, data: bytes, limits: Limits) -> None:
        self._data, self._limits = data, limits
        self._shift = xml_start(data)
        self._open: list[Element] = []
        self._kept: Element | None = None  # the outermost open element whose content is kept
        self._in_unit = self._outside_units = 0
        self._declared: dict[str, str] = {}
        self._ready: list[Element] = []
        self._parser = parser = expat.ParserCreate("utf-8", "\x01")
        parser.buffer_text = parser.specified_attributes = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.StartNamespaceDeclHandler = self._declare
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse_entity

    def __iter__(self) -> Iterator[Element]:
        offset = self._shift
        try:
            while offset < len(self._data):
                # Expat starts an unfinished token afresh with each chunk, so a long one gets longer chunks.
                size = max(CHUNK, offset - self._shift - self._parser.CurrentByteIndex)
                self._parser.Parse(self._data[offset : offset + size], False)
                offset += size
                yield from self._ready
                self._ready.clear()
            self._parser.Parse(b"", True)
            yield from self._ready
        except expat.ExpatError as error:
            raise InputError(self._describe(error)) from None
        finally:
            del self._parser  # its handlers refer to us, and the cycle would keep a large file alive

    def _describe(self, error: expat.ExpatError) -> str:
        line = error.lineno + self._data.count(b"\n", 0, self._shift)
        if error.code in _CUT_OFF:
            return f"the XML is cut off at line {line}; copy or export the file again"
        offset = self._shift + self._parser.ErrorByteIndex
        try:
            self._data[offset : offset + 4].decode("utf-8")
        except UnicodeDecodeError as bad:
            if bad.start == 0:
                return f"line {line} is not valid UTF-8; save the file as UTF-8, or declare its real encoding"
        cause = expat.ErrorString(error.code)
        return f"malformed XML at line {line}, column {error.offset + 1}: {cause}; export the file again"

    def _declare(self, prefix: str | None, namespace: str | None) -> None:
        self._declared[prefix or ""] = namespace or ""

    def _refuse_entity(self, name: str, *_: object) -> None:
        raise InputError(f"it relies on the XML entity {name!r}; export it with entities written out")

    def _start(self, expanded: str, attributes: dict[str, str]) -> None:
        parent = self._open[-1] if self._open else None
        scope = parent.scope if parent else {}
        if self._declared:
            scope, self._declared = scope | self._declared, {}
            self._check(len(scope), self._limits.depth, "namespaces in scope")
        if attributes:
            attributes = {_name(name): value for name, value in attributes.items()}
        start = self._shift + self._parser.CurrentByteIndex
        element = Element(_name(expanded), attributes, parent, scope, self._data, start)
        self._open.append(element)
        self._check(len(self._open), self._limits.depth, "levels of nesting")
        if parent is None:
            self._accept_root(element)
        elif self._kept is not None:
            parent.content.append(element)
            self._count_kept(self._kept.name in _UNITS)
        elif element.name in _UNITS:
            self._kept, self._in_unit = element, 0
        elif element.name in _KEPT_OUTSIDE_UNITS and parent.find(element.name) is None:
            self._kept = element
            parent.content.append(element)

    def _count_kept(self, in_unit: bool) -> None:
        if in_unit:
            self._in_unit += 1
            self._check(self._in_unit, self._limits.unit_elements, "elements in one unit")
        else:
            self._outside_units += 1
            self._check(
                self._outside_units, self._limits.header_elements, "elements of comments and contexts"
            )

    def _end(self, _: str) -> None:
        element = self._open.pop()
        element.close = self._shift + self._parser.CurrentByteIndex
        if element is self._kept:
            self._kept = None
            if element.name in _UNITS:
                self._ready.append(element)

    def _text(self, text: str) -> None:
        if self._kept is not None:
            self._open[-1].content.append(text)

    def _accept_root(self, root: Element) -> None:
        if root.name.rpartition(":")[2] != "xliff":
            advice = (
                "use `qetriage score` for TMX" if root.name.endswith("tmx") else "export the job as XLIFF"
            )
            raise InputError(f"not XLIFF: its root element is <{root.spelled_name[:40]}>; {advice}")
        if root.name != "xliff" or not root.get("version", "1").strip().startswith(("1", "2")):
            raise InputError("not a known version of XLIFF; export the job as XLIFF 1.2 or 2.0 to 2.2")
        self.root = root

    def _check(self, count: int, limit: int, what: str) -> None:
        if count > limit:
            line = self._parser.CurrentLineNumber
            raise InputError(f"over the limit of {limit:,} {what} at line {line}; export the file again")
