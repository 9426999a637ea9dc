"""Part numbers and other codes whose letters changed. Their digits are compared with the other numbers."""

import re
from collections.abc import Iterator

from babel.numbers import is_currency

from qetriage.checks.findings import finding, shorten
from qetriage.checks.options import CheckOptions
from qetriage.checks.words import without_addresses
from qetriage.segment import Finding, Segment

IDS = ("part-number-changed",)

_HAS_CODE = re.compile(r"[A-ZＡ-Ｚ][-‐‑–－]?\d|\d[-‐‑–－]?[A-ZＡ-Ｚ]")
_SAME_SIGNS = str.maketrans(
    "АВЕКМНОРСТХΑΒΕΖΗΙΚΜΝΟΡΤΥΧ‐‑–" + "".join(map(chr, range(0xFF01, 0xFF5F))),
    "ABEKMHOPCTXABEZHIKMNOPTYX---" + "".join(map(chr, range(0x21, 0x7F))),
)
_CODE = re.compile(r"(?<![A-Za-zÀ-ӿ0-9])[A-Z0-9]{1,20}+(?:-[A-Z0-9]{1,20}+(?![a-zÀ-ӿ])){0,8}+(?![a-zÀ-ӿ$])")
# Each language has its own letters for these: 5GB, 3D, 10AM, Q3, H1, U21, FY2024, EU27, COVID-19.
_TRANSLATABLE = re.compile(
    r"(?!\d{3,}-[A-Z]$)[\d-]+[A-Z]+|(?:[QHSTUWJD]|[A-Z]{4,}-?)\d\d?|(?:EU|UE|FY|RMB)-?\d+|[A-Z]+-?(?:19\d|20[012])\d"
)
# Small letters after a code, unless they are a plural's ending: M404dn, and the K of i7-8700K.
_SUFFIXED = re.compile(
    r"(?<![A-Za-z0-9])([A-Z]{1,6}-?\d{3,6}(?=[a-z])|[a-z]\d-\d{3,6})(?!(?:e?s|e?n|ern?)\b)([A-Za-z]{1,3})(?![A-Za-zÀ-ӿ])"
)
_MOST_EXAMINED = 50


def check(segment: Segment, options: CheckOptions) -> Iterator[Finding]:
    if not _HAS_CODE.search(segment.source.prose):
        return
    source, target = (
        without_addresses(text.prose).translate(_SAME_SIGNS) for text in (segment.source, segment.target)
    )
    yield from _changed_suffixes(source, target)
    added = _only_in(target, source)
    for old in _only_in(source, target):
        new = next((code for code in added if _is_altered(old[0], code[0])), None)
        if new and not _TRANSLATABLE.fullmatch(old[0]) and not _is_money(old[0]):
            added.remove(new)
            message = f"{shorten(old[0])} became {shorten(new[0])}"
            yield finding("part-number-changed", message, "serious", new.span())


def _changed_suffixes(source: str, target: str) -> Iterator[Finding]:
    before, after = ({code[1]: code for code in _SUFFIXED.finditer(text)} for text in (source, target))
    for stem in [stem for stem in before if stem in after][:_MOST_EXAMINED]:
        old, new = before[stem], after[stem]
        if not (_occurs(old[0], target) or _occurs(new[0], source) or _is_money(stem)):
            yield finding("part-number-changed", f"{old[0]} became {new[0]}", "serious", new.span())


def _is_money(code: str) -> bool:
    return is_currency(code.rstrip("0123456789-"))


def _only_in(text: str, other: str) -> list[re.Match[str]]:
    codes = [code for code in _CODE.finditer(text) if _HAS_CODE.search(code[0])][:_MOST_EXAMINED]
    return [code for code in codes if not _occurs(code[0], other)]


def _occurs(code: str, text: str) -> bool:
    """However it is spaced, and with any ending in small letters."""
    spaced = r"[-\s./]{0,3}".join(code.replace("-", ""))
    return bool(re.search(rf"(?<![A-Z0-9])(?i:{spaced})(?![A-Z0-9](?![a-z]))", text))


def _is_altered(old: str, new: str) -> bool:
    if re.findall(r"\d+", old) != re.findall(r"\d+", new):
        return False
    if sorted(old.split("-")) == sorted(new.split("-")):  # TV-3D is 3D-TV
        return False
    before, after = (re.sub(r"[\d-]", "", code) for code in (old, new))
    changed = sum(a != b for a, b in zip(before, after, strict=False)) + abs(len(before) - len(after))
    # An abbreviation with a short number, such as LD50, may be translated by turning its letters round.
    turned = sorted(before) == sorted(after) and not re.fullmatch(r"[A-Z]+-?\d\d?", old)
    return changed == 1 or turned or (changed == 2 and bool(re.search(r"\d{3}|\d[A-Z]", old)))
