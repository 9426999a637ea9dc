"""Files are spliced as UTF-8 and then written in the encoding in which they came."""

import codecs

from qetriage.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (b"<\0\0\0", "utf-32-le"),
    (b"\0\0\0<", "utf-32-be"),
    (b"<\0", "utf-16-le"),
    (b"\0<", "utf-16-be"),
)


def encoding_of(data: bytes, declared: bytes | None = None) -> str:
    """The first bytes outrank the declaration, which editors leave as it is when they save."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    name = (declared or b"utf-8").decode("ascii")
    try:
        b"<".decode(name, "ignore")  # refuses the codecs that are not text encodings
    except (LookupError, UnicodeError):
        raise InputError(f"its encoding, {name}, is unknown; save it as UTF-8") from None
    encoding = codecs.lookup(name).name
    # The declaration could be read as ASCII, so it cannot be a wide encoding. .NET writes such files.
    return "utf-8" if encoding.startswith(("utf-16", "utf-32", "utf-8")) else encoding


def to_utf8(data: bytes, encoding: str) -> bytes:
    if encoding == "utf-8":
        return data
    try:
        text = data.decode(encoding)
        if text.encode(encoding) == data:
            return text.encode("utf-8")
    except UnicodeError:
        raise InputError(
            f"it is not valid {encoding.upper()}; export it again, or save it as UTF-8"
        ) from None
    raise InputError(f"its {encoding.upper()} text cannot be written back byte for byte; save it as UTF-8")


def searchable(data: bytes) -> bytes:
    """For a search for ASCII in bytes of any kind. Only a wide encoding needs converting."""
    encoding = encoding_of(data)
    return data if encoding == "utf-8" else data.decode(encoding, "replace").encode()


def from_utf8(data: bytes, encoding: str) -> bytes:
    return data if encoding == "utf-8" else data.decode("utf-8").encode(encoding)


def writable(text: str, encoding: str, errors: str) -> str:
    """The text with a stand-in for each character that the encoding would not give back."""
    if encoding.startswith("utf") or text.isascii():
        return text
    return "".join(
        character
        if character.encode(encoding, "ignore").decode(encoding) == character
        else character.encode("ascii", errors).decode("ascii")
        for character in text
    )
