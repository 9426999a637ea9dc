"""Bytes into text, among the encodings that the job's languages are saved in."""

import codecs
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from qetriage.errors import InputError
from qetriage.text import languages

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WESTERN = ("cp1252", "mac-roman")
# By language, or else by script.
_CODE_PAGES = {
    **dict.fromkeys(("bs", "cs", "hr", "hu", "pl", "ro", "sk", "sl", "sq", "sr"), "cp1250"),
    **dict.fromkeys(("et", "lt", "lv"), "cp1257"),
    **{"az": "cp1254", "tr": "cp1254", "vi": "cp1258"},
    **{"Cyrl": "cp1251", "Grek": "cp1253", "Hebr": "cp1255", "Arab": "cp1256", "Thai": "cp874"},
    **{"Jpan": "cp932", "Kore": "cp949", "Hans": "gb18030", "Hant": "big5hkscs"},
}


class Decoded(NamedTuple):
    text: str
    code_page: str  # empty for Unicode and ASCII, where there is no choice


def decode(path: Path, data: bytes, tags: Collection[str] = ()) -> Decoded:
    import chardet

    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=(*_UNICODE, *_code_pages(tags)),
        no_match_encoding=None,
    )
    if found["encoding"] is None:
        raise InputError(f"{path}: is not text in a known encoding. Save it as CSV UTF-8, or as .xlsx")
    is_sure = data.isascii() or codecs.lookup(found["encoding"]).name in _UNICODE
    return Decoded(data.decode(found["encoding"]).lstrip("\ufeff"), "" if is_sure else found["encoding"])


def code_page_notice(name: object, code_page: str) -> str:
    return f"{name} is not Unicode, and was read as {code_page}. If letters look wrong, save it as UTF-8."


def _code_pages(tags: Collection[str]) -> set[str]:
    if not tags or not all(tags):
        return {*_WESTERN, *_CODE_PAGES.values()}
    pages: set[str] = set()
    for tag in tags:
        script = languages.script(tag)
        page = _CODE_PAGES.get(languages.primary(tag) if script == "Latn" else script)
        pages.update([page] if page else _WESTERN)
    return pages
