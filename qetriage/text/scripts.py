"""Whether text is in the script of a language."""

from functools import lru_cache

import regex

from qetriage.text import languages

_LETTER = regex.compile(r"(?V1)[\p{L}--\p{Common}]")
_MIXED = {"Hans": "Hani", "Hant": "Hani", "Jpan": "Hani Hira Kana", "Kore": "Hang Hani", "Aran": "Arab"}
# Files seldom say which of their scripts these languages are in.
_SEVERAL = {
    **dict.fromkeys(("sr", "bs", "uz", "kk", "az", "tk", "tt", "crh"), "Latn Cyrl"),
    "ku": "Latn Arab",
    "pa": "Guru Arab",
    "mn": "Cyrl Mong",
    "sd": "Arab Deva",
}


def foreign_share(text: str, tag: str) -> float:
    """The share of the letters that are in no script of the language. 0 for an unknown language."""
    foreign = _foreign_letter(tag)
    count = len(foreign.findall(text)) if foreign else 0
    return count and count / len(_LETTER.findall(text))


def other_chinese(text: str, tag: str) -> str:
    """The kind of Chinese characters that the text is surely in, if the tag asks for the other kind."""
    if not tag.startswith("zh-"):
        return ""
    simplified, traditional = (
        set(text.encode(codec, "ignore").decode(codec)) for codec in ("gb2312", "big5")
    )
    only_simplified, only_traditional = (
        sum("\u4e00" <= character <= "\u9fff" for character in only)
        for only in (simplified - traditional, traditional - simplified)
    )
    if languages.script(tag) == "Hant":
        return "Simplified" if only_simplified >= 3 and not only_traditional else ""
    return "Traditional" if only_traditional >= 3 and not only_simplified else ""


@lru_cache(maxsize=256)
def _foreign_letter(tag: str) -> regex.Pattern[str] | None:
    script = languages.script(tag)
    names = (
        _MIXED.get(script, script)
        if script in tag
        else _SEVERAL.get(languages.primary(tag)) or _MIXED.get(script, script)
    )
    own = "".join(rf"\p{{Script={name}}}" for name in names.split())
    try:
        return regex.compile(rf"(?V1)[\p{{L}}--[\p{{Common}}{own}]]") if own else None
    except regex.error:
        return None
