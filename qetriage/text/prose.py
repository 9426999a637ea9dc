"""Separates the words of a segment from its codes, and remembers where each character came from."""

import html
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from qetriage.segment import TAG_MARK, Code, Parts, PluralForm, Segment, Tag, Text
from qetriage.text import syntaxes
from qetriage.text.syntaxes.base import Choice
from qetriage.text.syntaxes.html import INLINE as INLINE_HTML

ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")
# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han put no spaces between words.
UNSPACED = "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"

_WHOLE_NUMBER = re.compile(r"(?<![0-9.,%{=])[0-9]++(?![.,][0-9])")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_NO_SPACE_BESIDE = re.compile(f"[{UNSPACED}\u3000-\u303f\uff00-\uff65]")
_WORD_CHARACTER = re.compile(r"[^\W_]")
_LONGEST_CLUSTER = 32
_CLOSING = ".,)]}”’»…"
_OPENING = "([{“‘«„¿¡"


def extract(parts: str | Parts, names: tuple[str, ...] | None = None) -> Text:
    """Read in the syntaxes with these `names`, or else in those that the text itself shows.

    Text without codes comes through unchanged, but for accents being joined to their letters.
    """
    raw, tags = _join(parts)
    return _read(raw, tags, syntaxes.choose(raw, raw) if names is None else names, raw)


def extract_target(parts: str | Parts, source: Text, form: PluralForm | None = None) -> Text:
    """Read as its source was."""
    raw, tags = _join(parts)
    return _read(raw, tags, source.syntaxes, source.raw, _written_counts(raw, source.raw, form))


def in_syntax(segment: Segment, configured: Sequence[str] = ()) -> Segment:
    """With both sides read in the segment's syntaxes. A reader of files sees each side alone."""
    return read_in(
        segment, syntaxes.choose(segment.source.raw, segment.target.raw, segment.syntaxes, configured)
    )


def read_in(segment: Segment, names: tuple[str, ...]) -> Segment:
    source, target, form = segment.source, segment.target, segment.form
    if names != source.syntaxes or form:
        raw, tags = _join(characters(source))
        source = _read(raw, tags, names, raw, _written_counts(raw, target.raw, form))
    if names != target.syntaxes or form or syntaxes.may_hold_code(target.raw):
        target = extract_target(characters(target), source, form)
    return replace(segment, source=source, target=target)


def _written_counts(raw: str, other: str, form: PluralForm | None) -> list[tuple[int, int]]:
    """Where only one side writes a plural form's own number, that is no more prose than `%d` is."""
    counts = set(map(str, form.counts)) - set(_WHOLE_NUMBER.findall(other)) if form else ()
    return [match.span() for match in _WHOLE_NUMBER.finditer(raw) if match[0] in counts] if counts else []


def characters(text: Text) -> list[str | Tag]:
    """One for each code point of `raw`, with its tags in their places."""
    found: list[str | Tag] = list(text.raw)
    for code in text.codes:
        if code.tag:
            found[code.start] = code.tag
    return found


def count_words(text: str) -> int:
    """Each character of an unspaced script counts as a word, as in CAT tools, whatever the language."""
    spaced, characters = _UNSPACED.subn(" ", text)
    return characters + sum(1 for token in spaced.split() if _WORD_CHARACTER.search(token))


def _read(
    raw: str,
    tags: Mapping[int, Tag],
    names: tuple[str, ...],
    source: str,
    hidden: Sequence[tuple[int, int]] = (),
) -> Text:
    reading = syntaxes.read(raw, names, source)
    # The file's own tags must all be there, so a code that encloses one gives way.
    codes = [code for code in reading.codes if TAG_MARK not in raw[code.start : code.end]]
    codes = syntaxes.outermost([*codes, *(Code("tag", tag.key, at, at + 1, tag) for at, tag in tags.items())])
    hidden = [*hidden, *reading.hidden, *(span for choice in reading.choices for span in _repeats(choice))]
    if not codes and not hidden:
        return _composed(Text(raw, raw, (), range(len(raw)), names))
    offsets, prose = _write_prose(raw, codes, hidden)
    return _composed(Text(raw, prose, tuple(codes), offsets, names))


def _repeats(choice: Choice) -> list[tuple[int, int]]:
    """The branches that say the general one in another grammatical form. Each language has its own set."""
    general = choice.general
    repeats = (branch for branch in choice.branches if choice.kind != "select" and branch is not general)
    return [(branch.start, branch.end) for branch in repeats]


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
    return replace(text, prose="".join(characters), raw_offsets=tuple(offsets))


def _join(parts: str | Parts) -> tuple[str, dict[int, Tag]]:
    if isinstance(parts, str):
        return parts, {}
    tags, length = {}, 0
    for part in parts:
        if isinstance(part, Tag):
            tags[length] = part
        length += 1 if isinstance(part, Tag) else len(part)
    return "".join(TAG_MARK if isinstance(part, Tag) else part for part in parts), tags


def _write_prose(
    raw: str, codes: Sequence[Code], hidden: Sequence[tuple[int, int]]
) -> tuple[tuple[int, ...], str]:
    is_html = any(code.kind == "html" for code in codes)
    characters: list[str] = []
    offsets: list[int] = []
    for start, end, gap, between in _stretches(raw, codes, hidden):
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
    raw: str, codes: Sequence[Code], hidden: Sequence[tuple[int, int]]
) -> Iterator[tuple[int, int, str, list[Code]]]:
    """Each stretch of prose without its outer space, with the space and the codes since the one before."""
    cuts: list[tuple[int, int, Code | None]] = [(code.start, code.end, code) for code in codes]
    cuts += [(start, end, None) for start, end in (*hidden, (len(raw), len(raw)))]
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
    if code.kind in ("html", "markup"):
        name = code.key.strip("</>")
        return bool(INLINE_HTML.fullmatch(name)) or name.isdigit()
    return code.key[0] + code.key[-1] in ("{>", "<}")
