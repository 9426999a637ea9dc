"""What is left of qetriage in any file, found by search: our reports, and our notes out of their place."""

import re
import zipfile
from collections.abc import Iterator
from typing import NamedTuple

from qetriage.errors import InputError
from qetriage.formats.archive import is_archive, is_readable, open_archive, read_member, repack
from qetriage.formats.bilingual import HEAD_BYTES, open_bilingual
from qetriage.formats.flagging.encoding import searchable
from qetriage.formats.flagging.limits import DEFAULT_LIMITS, MEGABYTE

_DEEPEST_ARCHIVE = 5
_REPORT_NAME = re.compile(r"\.qe(?:[. ][^/\\]*)?\.(?:json|html|csv|xlsx|ods)$", re.IGNORECASE)
# For a report under another name.
_REPORT_HEAD = re.compile(
    rb'\{\s*"schema": ?\d+,\s*"name":.{0,1000}?"signature": ?"qetriage '
    rb'|<!(?i:doctype) html>.*?(?:"eyebrow">Machine translation quality summary|name="qetriage-owner")'
    rb"|\W{0,4}segment\W{1,3}(?:file\W{1,3})?verdict\W{1,3}work\W{1,3}risk"
    rb"|\W{0,4}item\W{1,3}source\W{1,3}target\W{1,3}rating\W{1,3}guide",
    re.DOTALL,
)
# Each with a word that is quicker to look for.
_NOTES = (
    (b"qetriage", rb"\[qetriage[\s#.~|]{1,40}v[0-9][^\r\n<\]]{0,80}"),
    (b"qetriage", rb"qetriage: (?:Fix|Check|Retranslate|Translate from)"),
    (b"qetriage", rb"""(?:from|category|user|author|-by)=["']qetriage["']|subState=["']qetriage:"""),
    (b" in 10)", rb"(?:probably|may be|unlikely to be) (?:wrong|unusable) \((?:\w+ than )?[0-9] in 10\)"),
)


class Trace(NamedTuple):
    members: tuple[str, ...]  # the way to it through archives
    line: int
    words: bytes  # of a note; empty for a report

    @property
    def what(self) -> str:
        return "a note of qetriage" if self.words else "a report of qetriage"

    @property
    def where(self) -> str:
        return f" (in {' > '.join(self.members)})" if self.members else ""


def find_traces(data: bytes, name: str = "") -> list[Trace]:
    return list(_Search().traces(data, name, ()))


def without_traces(data: bytes) -> bytes:
    """As far as they can be removed. Reports are left out of archives, and only XLIFF and PO are edited."""
    if not is_archive(data):
        try:
            return open_bilingual(data, None, DEFAULT_LIMITS).without_carried_notes()
        except InputError:
            return data
    holders = {trace.members[0] for trace in find_traces(data)}
    with open_archive(data, DEFAULT_LIMITS) as archive:
        changed: dict[int, bytes | None] = {}
        for index, info in enumerate(archive.infolist()):
            if info.filename in holders:
                content = _content(archive, info)
                changed[index] = None if _is_report(content, info.filename) else without_traces(content)
        return repack(archive, changed) if all(map(is_readable, archive.infolist())) else data


class _TooLargeError(InputError):
    pass


class _Search:
    def __init__(self) -> None:
        self._unpacked = 0

    def traces(self, data: bytes, name: str, members: tuple[str, ...]) -> Iterator[Trace]:
        if _is_report(data, name):
            yield Trace(members, 1, b"")
        elif is_archive(data):
            yield from self._in_archive(data, members)
        else:
            yield from _notes(searchable(data), members)

    def _in_archive(self, data: bytes, members: tuple[str, ...]) -> Iterator[Trace]:
        try:
            with open_archive(data, DEFAULT_LIMITS) as archive:
                self._unpacked += sum(info.file_size for info in archive.infolist())
                if self._unpacked > DEFAULT_LIMITS.unpacked_bytes or len(members) >= _DEEPEST_ARCHIVE:
                    raise _TooLargeError(
                        f"over the limit of {DEFAULT_LIMITS.unpacked_bytes / MEGABYTE:,.0f} MB unpacked, or "
                        f"of {_DEEPEST_ARCHIVE} archives within each other; unpack it and name its files"
                    )
                for info in archive.infolist():
                    yield from self.traces(_content(archive, info), info.filename, (*members, info.filename))
        except InputError as error:
            # A client's damaged reference file is no reason to hold up the delivery.
            if not members or isinstance(error, _TooLargeError):
                raise


def _content(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    return read_member(archive, info, info.file_size) if is_readable(info) else b""


def _is_report(data: bytes, name: str) -> bool:
    return bool(_REPORT_NAME.search(name) or _REPORT_HEAD.match(searchable(data[:HEAD_BYTES])))


def _notes(data: bytes, members: tuple[str, ...]) -> Iterator[Trace]:
    """One for each line."""
    found = [match for word, pattern in _NOTES if word in data for match in re.finditer(pattern, data)]
    words: dict[int, bytes] = {}
    line, offset = 1, 0
    for match in sorted(found, key=lambda match: match.start()):
        line, offset = line + data.count(b"\n", offset, match.start()), match.start()
        words[line] = match[0]  # a record comes last, and tells one note from another
    return (Trace(members, line, text) for line, text in words.items())
