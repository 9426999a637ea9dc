"""Reads a user's table or list from disk, within a size limit."""

import gzip
import zlib
from pathlib import Path

from qetriage.errors import InputError

MAX_BYTES = 512 * 2**20
# What spreadsheets and editors save. Leaving out the rarer encodings keeps short files from being misread.
_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1259))),
    *("gb18030", "big5"),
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
    import chardet

    data = read_bytes(path)
    if other_format := _OTHER_FORMATS.get(data[:4]):
        raise InputError(f"{path}: is {other_format}, not text. Save it as CSV UTF-8")
    encoding = chardet.detect(data, max_bytes=MAX_BYTES, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError(f"{path}: is not text in a known encoding. Save it as UTF-8")
    return data.decode(encoding).lstrip("\ufeff")
