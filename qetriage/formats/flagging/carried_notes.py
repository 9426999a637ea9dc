"""Takes our words out of notes and comments into which a converter or a person has copied them.

Only what is provably ours goes: the stretch from a PO comment's opening to its record, or the words that
match a record's checksum.
"""

import html
import re

from qetriage.formats.flagging import note
from qetriage.formats.flagging.encoding import writable

_RECORD = f"[{note.AUTHOR}"
_PO_COMMENT = re.compile(
    rf"(?:\A|\r?\n){note.AUTHOR}: (?:(?!{note.AUTHOR}: ).)*?\[{note.AUTHOR}\s++v[^\[\]]*+\]", re.DOTALL
)
_PREFIX = r"(?:[\w.-]{1,40}+:)?"
_XML_NOTE = re.compile(
    rf"(<({_PREFIX}(?:note|context|[Cc]omment|meta|prop))(?:\s[^<>]*+)?(?<!/)>)"
    r"(?:<!\[CDATA\[([^<]*?)\]\]>|([^<]*+))</\2>"
)
_GONE = "\0"  # no XML holds it
# Their schemas want at least one child.
_EMPTIED = re.compile(
    rf"<({_PREFIX}(?:context-group|notes|prop-group|metaGroup|metadata))\b[^<>]*+>\s*+\0[\s\0]*+</\1>"
)
_PO_REMARKS = re.compile(r"(?m)(?:^#[. \t][^\r\n]*+(?:\r\n|\n|\r))++")
_MOST_LINES = 80


def out_of_xml(data: bytes, encoding: str) -> bytes:
    def cleaned(element: re.Match[str]) -> str:
        opening, name, cdata, escaped = element.groups()
        text = cdata if escaped is None else html.unescape(escaped)
        if (rest := _rest_of(text)) is None:
            return _GONE if f'"{note.AUTHOR}"' in opening and _RECORD not in text else element[0]
        rest = writable(html.escape(rest, quote=False), encoding, "xmlcharrefreplace")
        return f"{opening}{rest}</{name}>" if rest.strip() else _GONE

    text, emptied = _XML_NOTE.sub(cleaned, data.decode()), 1
    while emptied:
        text, emptied = _EMPTIED.subn(_GONE, text)
    *pieces, last = text.split(_GONE)
    return ("".join(map(str.rstrip, pieces)) + last).encode()


def out_of_po(data: bytes) -> bytes:
    return _PO_REMARKS.sub(_cleaned_remarks, data.decode()).encode()


def _cleaned_remarks(remarks: re.Match[str]) -> str:
    """A note may be wrapped over lines, so the fewest lines that hold it whole are taken."""
    if _RECORD not in remarks[0]:
        return remarks[0]
    kept: list[str] = []
    for line in remarks[0].splitlines(keepends=True):
        kept.append(line)
        for count in range(1, min(len(kept), _MOST_LINES) + 1) if "note=" in line else ():
            if (rest := _rest_of(" ".join(each[2:].strip() for each in kept[-count:]))) is not None:
                marker, newline = kept[-count][:2].strip(), line[len(line.rstrip("\r\n")) :]
                kept[-count:] = [f"{marker} {rest.strip()}{newline}"] if rest.strip() else []
                break
    return "".join(kept)


def _rest_of(text: str) -> str | None:
    """What is left without our words. None if there are none, or they cannot be told from the rest."""
    if _RECORD not in text:
        return None
    rest, removed = _PO_COMMENT.subn("", text)
    if removed:
        return rest.lstrip("\r\n")
    found = note.parse(text)
    return found.answer if found and found.intact else None
