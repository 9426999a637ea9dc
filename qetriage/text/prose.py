"""Separates the words of a segment from its codes, and remembers where each character came from."""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence

from qetriage.segment import TAG_MARK, Code, Tag, Text
from qetriage.text.codes import INLINE_HTML, CodeScanner

ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")
# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han put no spaces between words.
UNSPACED = "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"

_MAY_HOLD_CODE = re.compile(r"[%{<]")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_NO_SPACE_BESIDE = re.compile(f"[{UNSPACED}\u3000-\u303f\uff00-\uff65]")
_WORD_CHARACTER = re.compile(r"[^\W_]")
_LONGEST_CLUSTER = 32
_CLOSING = ".,)]}”’»…"
_OPENING = "([{“‘«„¿¡"


def extract(parts: str | Sequence[str | Tag]) -> Text:
    """Text without codes comes through unchanged, but for accents being joined to their letters."""
    raw, tags = _join([parts] if isinstance(parts, str) else parts)
    if tags or _MAY_HOLD_CODE.search(raw):
        scanner = CodeScanner(raw, tags)
        if codes := tuple(scanner):
            offsets, prose = _write_prose(raw, codes, scanner.repeats)
            return _composed(Text(raw, prose, codes, offsets))
    return _composed(Text(raw, raw, (), range(len(raw))))


def count_words(text: str) -> int:
    """Each character of an unspaced script counts as a word, as in CAT tools, whatever the language."""
    spaced, characters = _UNSPACED.subn(" ", text)
    return characters + sum(1 for token in spaced.split() if _WORD_CHARACTER.search(token))


def _composed(text: Text) -> Text:
    """macOS may save "Ö" as a letter and an accent, which must not change a score."""
    if unicodedata.is_normalized("NFC", text.prose):
        return text
    import regex

    characters: list[str] = []
    offsets: list[int] = []
    for cluster in regex.finditer(r"\X", text.prose):
        composed = min(
            unicodedata.normalize("NFC", cluster[0][:_LONGEST_CLUSTER]) + cluster[0][_LONGEST_CLUSTER:],
            cluster[0],
            key=len,
        )
        characters += composed
        offsets += text.raw_offsets[cluster.start() : cluster.start() + len(composed)]
    return Text(text.raw, "".join(characters), text.codes, tuple(offsets))


def _join(parts: Sequence[str | Tag]) -> tuple[str, dict[int, Tag]]:
    tags, length = {}, 0
    for part in parts:
        if isinstance(part, Tag):
            tags[length] = part
        length += 1 if isinstance(part, Tag) else len(part)
    return "".join(TAG_MARK if isinstance(part, Tag) else part for part in parts), tags


def _write_prose(
    raw: str, codes: Sequence[Code], repeats: Sequence[tuple[int, int]]
) -> tuple[tuple[int, ...], str]:
    is_html = any(code.kind == "html" for code in codes)
    characters: list[str] = []
    offsets: list[int] = []
    for start, end, gap, between in _stretches(raw, codes, repeats):
        if characters and _needs_space(characters[-1], raw[start], gap, between):
            characters.append(" ")
            offsets.append(start - 1)
        position = start
        for entity in ENTITY.finditer(raw, start, end) if is_html else ():
            if len(character := html.unescape(entity[0])) == 1:
                characters += raw[position : entity.start()] + character
                offsets += range(position, entity.start() + 1)
                position = entity.end()
        characters += raw[position:end]
        offsets += range(position, end)
    return tuple(offsets), "".join(characters)


def _stretches(
    raw: str, codes: Sequence[Code], repeats: Sequence[tuple[int, int]]
) -> Iterator[tuple[int, int, str, list[Code]]]:
    """Each stretch of prose without its outer space, with the space and the codes since the one before."""
    cuts: list[tuple[int, int, Code | None]] = [(code.start, code.end, code) for code in codes]
    cuts += [(start, end, None) for start, end in (*repeats, (len(raw), len(raw)))]
    position, gap = 0, ""
    between: list[Code] = []
    for start, end, code in sorted(cuts, key=lambda cut: cut[:2]):
        stretch = raw[position:start]
        if words := stretch.strip():
            first = start - len(stretch.lstrip())
            yield first, first + len(words), "after" if first > position else gap, between
            gap, between = "before" if stretch[-1].isspace() else "", []
        elif stretch:
            gap = "before"
        if code:
            between.append(code)
        position = max(position, end)


def _needs_space(left: str, right: str, gap: str, between: Sequence[Code]) -> bool:
    """`gap` says whether the text had space `before` or `after` the last of the codes."""
    if all(map(_only_formats, between)):
        # Word processors change formatting in the middle of a word, but "end.</g><g>Next" is two blocks.
        new_block = len(between) > 1 and right.isupper() and (left.islower() or left in ".!?:")
        return bool(gap) or new_block or (left.isdigit() and right.isdigit())
    if gap == "after":
        return left not in _OPENING
    if right in _CLOSING or right in "!?:;":
        return False
    if gap:
        return True
    if _NO_SPACE_BESIDE.match(left) or _NO_SPACE_BESIDE.match(right):
        return False
    return right.isalnum() and left not in _OPENING and left not in "\"'/-"


def _only_formats(code: Code) -> bool:
    if code.tag:
        return code.tag.role != "standalone"
    if code.kind == "html":
        name = code.key.strip("</>")
        return bool(INLINE_HTML.fullmatch(name)) or name.isdigit()
    return code.key[0] + code.key[-1] in ("{>", "<}")
