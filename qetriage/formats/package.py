"""A zip of bilingual files: Trados and memoQ packages, and plain archives."""

import re
import zipfile
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from qetriage.errors import InputError
from qetriage.formats.archive import check_archive, open_archive, read_member, repack
from qetriage.formats.bilingual import BILINGUAL_SUFFIXES, HEAD_BYTES, looks_like_xliff, open_bilingual
from qetriage.formats.counting import count_segments
from qetriage.formats.flagging.document import Document, Edit
from qetriage.formats.flagging.limits import Limits
from qetriage.formats.flagging.states import States
from qetriage.segment import Pair, Parts, Segment, Tag
from qetriage.text import languages

_SOURCE_LANGUAGE = re.compile(rb'\bSourceLanguageCode="([\w-]{1,40})"')
_DEEPEST_PROJECT = 20


class NoJobError(InputError):
    """A sound archive of other things, such as pictures or a Word file."""


class _Member(NamedTuple):
    index_in_zip: int
    name: str
    first: int  # the position of its first segment
    document: Document


class Package(Document):
    def __init__(self, data: bytes, pair: Pair | None, limits: Limits) -> None:
        self._data, self._limits = data, limits
        self._members: list[_Member] = []
        segments: list[Segment] = []
        with open_archive(data, limits) as archive:
            check_archive(archive, limits)
            members, count = _bilingual_members(archive, limits), 0
            for _, info in members:
                count += count_segments(read_member(archive, info, info.file_size), limits)
                limits.check_segments(count)
            for index, info in members:
                with _naming(info.filename):
                    document = open_bilingual(
                        read_member(archive, info, info.file_size), pair, limits, info.filename
                    )
                if not _is_source_copy(info, document):
                    self._members.append(_Member(index, info.filename, len(segments), document))
                    segments += document.segments
                    limits.check_segments(len(segments))
        if not self._members:
            raise NoJobError("the archive holds no XLIFF or PO file to translate; export the job as XLIFF")
        self.segments = segments
        self.dialect = (
            ", ".join(dict.fromkeys(member.document.dialect for member in self._members)) + " package"
        )
        self.has_flags = any(member.document.has_flags for member in self._members)
        self.old_flags = {
            first + position: unchanged
            for _, _, first, document in self._members
            for position, unchanged in document.old_flags.items()
        }
        self.replacements = {
            first + position: edit
            for _, _, first, document in self._members
            for position, edit in document.replacements.items()
        }
        self.drafts = [first + at for _, _, first, document in self._members for at in document.drafts]
        self.stray_states = [
            first + at for _, _, first, document in self._members for at in document.stray_states
        ]

    def _member_at(self, position: int) -> _Member:
        return self._members[bisect_right(self._members, position, key=lambda member: member.first) - 1]

    def can_replace(self, position: int) -> bool:
        member = self._member_at(position)
        return member.document.can_replace(position - member.first)

    def adopt(self, position: int, target: Parts) -> list[str | Tag] | None:
        member = self._member_at(position)
        return member.document.adopt(position - member.first, target)

    def withdrawn(self, edits: Mapping[int, Edit], states: States) -> int | None:
        shares = self._shares(edits)
        counts = [each.document.withdrawn(shares[each.index_in_zip], states) for each in self._members]
        return None if set(counts) == {None} else sum(filter(None, counts))

    def _shares(self, edits: Mapping[int, Edit]) -> dict[int, dict[int, Edit]]:
        shares: dict[int, dict[int, Edit]] = {member.index_in_zip: {} for member in self._members}
        for position, edit in edits.items():
            member = self._member_at(position)
            shares[member.index_in_zip][position - member.first] = edit
        return shares

    def _write(self, edits: Mapping[int, Edit], states: States) -> bytes:
        shares = self._shares(edits)
        with open_archive(self._data, self._limits) as archive:
            changed = {}
            for index, name, _, document in self._members:
                info = archive.infolist()[index]
                with _naming(name):
                    content = document.write(shares[index], states)
                if content != read_member(archive, info, info.file_size):
                    changed[index] = content
            return repack(archive, changed) if changed else self._data


@contextmanager
def _naming(member: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"in {member!r}: {error}") from None


def _folder(info: zipfile.ZipInfo) -> list[str]:
    return info.filename.replace("\\", "/").lower().split("/")[:-1]


def _bilingual_members(archive: zipfile.ZipFile, limits: Limits) -> list[tuple[int, zipfile.ZipInfo]]:
    source_folders = set()
    for info in archive.infolist():
        if info.filename.lower().endswith(".sdlproj"):
            project = read_member(archive, info, min(info.file_size, limits.file_bytes))
            source_folders |= {
                (*_folder(info), code.decode().lower()) for code in _SOURCE_LANGUAGE.findall(project)
            }
    found = []
    for index, info in enumerate(archive.infolist()):
        folder = _folder(info)
        in_source = any(tuple(folder[:depth]) in source_folders for depth in range(1, _DEEPEST_PROJECT))
        if (
            in_source
            or info.filename.endswith("/")
            or "__macosx" in folder
            or info.filename.rpartition("/")[2].startswith("._")
        ):
            continue
        if info.filename.lower().endswith(BILINGUAL_SUFFIXES) or looks_like_xliff(
            read_member(archive, info, HEAD_BYTES)
        ):
            found.append((index, info))
    limits.check_size(sum(info.file_size for _, info in found))
    return found


def _is_source_copy(info: zipfile.ZipInfo, document: Document) -> bool:
    """Without a project file: it lies in a folder named after its source language, and has no other."""
    folders = {languages.normalise(name) for name in _folder(info)[:1]}
    return (
        bool(document.segments)
        and not document.has_flags
        and all(segment.pair.source in folders and _is_monolingual(segment) for segment in document.segments)
    )


def _is_monolingual(segment: Segment) -> bool:
    if segment.pair.target:
        return segment.pair.target == segment.pair.source
    return segment.target.prose.split() in ([], segment.source.prose.split())
