"""Reads a user's table or list from disk, within a size limit."""

import gzip
import locale
import zlib
from contextlib import suppress
from pathlib import Path

from qetriage.errors import InputError

MAX_BYTES = 512 * 2**20
# The detector cannot tell Latin code pages apart, so it gets the one that Excel would use here.
_CODE_PAGE = locale.getencoding() if locale.getencoding().startswith("cp125") else "cp1252"
_ENCODINGS = [
    "utf_8",
    "utf_16",
    "utf_16_le",
    "utf_16_be",
    "utf_32",
    _CODE_PAGE,
    "cp1251",
    "cp932",
    "gb18030",
    "cp949",
]
_OTHER_FORMATS = {b"PK\x03\x04": "a workbook or archive", b"\xd0\xcf\x11\xe0": "an old Excel workbook"}


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            data = stream.read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: the gzip data is damaged or cut short. Fetch the file again") from error
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{path}: is larger than {MAX_BYTES // 2**20} MB. Split it")
    return data


def read_text(path: Path) -> str:
    from charset_normalizer import from_bytes

    data = read_bytes(path)
    if other_format := _OTHER_FORMATS.get(data[:4]):
        raise InputError(f"{path}: is {other_format}, not text. Save it as CSV UTF-8")
    # Asked about valid UTF-8, the detector sometimes prefers another reading: it takes "ação" for Korean.
    if b"\0" not in data[:100]:
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8").lstrip("\ufeff")
    match = from_bytes(data, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise InputError(f"{path}: is not text in a known encoding. Save it as UTF-8")
    return str(match).lstrip("\ufeff")
