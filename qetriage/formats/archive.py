"""Reading a zip within the limits, and packing it again.

Members are only ever read into memory and written into the new archive, so their names decide nothing.
"""

import io
import shutil
import struct
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from qetriage.errors import InputError
from qetriage.formats.flagging.limits import MEGABYTE, Limits

_ENCRYPTED, _UTF8_NAME, _ZIP64_FIELD = 0x1, 0x800, 0x1
_COPIED = ("compress_type", "comment", "create_system", "internal_attr", "external_attr", "file_size")


def is_archive(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


@contextmanager
def open_archive(data: bytes, limits: Limits) -> Iterator[zipfile.ZipFile]:
    # Before zipfile lists them. Stored Office files have directory records too, hence the slack.
    _check_members(data.count(b"PK\x01\x02") // 20, limits)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, struct.error, EOFError, NotImplementedError, ValueError) as error:
        raise InputError(f"the archive is damaged or cut off ({error}); copy or export it again") from None


def _check_members(count: int, limits: Limits) -> None:
    if count > limits.members:
        raise InputError(f"over the limit of {limits.members:,} files in an archive; split it")


def check_archive(archive: zipfile.ZipFile, limits: Limits) -> None:
    """The declared sizes can be trusted, because no member is ever read beyond its own."""
    members = archive.infolist()
    _check_members(len(members), limits)
    if (size := sum(info.file_size for info in members)) > limits.unpacked_bytes:
        raise InputError(
            f"it unpacks to {size / MEGABYTE:,.0f} MB, over the limit of "
            f"{limits.unpacked_bytes / MEGABYTE:,.0f} MB; unpack it and triage its bilingual files"
        )
    for info in members:
        if info.flag_bits & _ENCRYPTED:
            raise InputError("the archive has a password; unpack it and triage its bilingual files")
        if not is_readable(info):
            raise InputError("the archive uses an unusual compression; pack it again as an ordinary zip")


def is_readable(info: zipfile.ZipInfo) -> bool:
    return not info.flag_bits & _ENCRYPTED and info.compress_type in (
        zipfile.ZIP_STORED,
        zipfile.ZIP_DEFLATED,
    )


def read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo, size: int) -> bytes:
    with archive.open(info) as member:
        return member.read(size)


class _SameName(zipfile.ZipInfo):
    """Keeps the bytes of a name that is in an old code page, which zipfile would garble as UTF-8."""

    __slots__ = ("name_bytes", "name_flag")

    def __init__(self, original: zipfile.ZipInfo) -> None:
        super().__init__(original.filename, original.date_time)
        for name in _COPIED:
            setattr(self, name, getattr(original, name))
        self.extra = _without_zip64(original.extra)
        self.name_flag = original.flag_bits & _UTF8_NAME
        self.name_bytes = original.orig_filename.encode("utf-8" if self.name_flag else "cp437")

    def _encodeFilenameFlags(self) -> tuple[bytes, int]:
        return self.name_bytes, self.flag_bits | self.name_flag


def _without_zip64(extra: bytes) -> bytes:
    """That field holds the member's old sizes."""
    kept = b""
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        kept += b"" if kind == _ZIP64_FIELD else extra[: 4 + size]
        extra = extra[4 + size :]
    return kept


def repack(archive: zipfile.ZipFile, changed: Mapping[int, bytes | None]) -> bytes:
    """`changed` goes by place in the archive. None leaves a member out."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as output, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Duplicate name")
        output.comment = archive.comment
        for index, info in enumerate(archive.infolist()):
            if index in changed and changed[index] is None:
                continue
            entry = _SameName(info)
            with output.open(entry, "w") as copy:
                if (content := changed.get(index)) is not None:
                    copy.write(content)
                else:
                    with archive.open(info) as original:
                        shutil.copyfileobj(original, copy)
            entry.external_attr = info.external_attr  # zipfile makes up permissions where there were none
    return packed.getvalue()
