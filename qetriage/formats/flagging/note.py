"""Our note: words for the translator, then a record from which `strip` undoes the flag.

    Retranslate: probably wrong (7 in 10) [qetriage v1 is=r text=5c1e09aa was=- set=91b2c4 note=07fe3d]

A record that comes back may have been written by anyone. What does not parse is ignored.
"""

import hashlib
import re
import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple
from urllib.parse import quote, unquote

from qetriage.errors import InputError
from qetriage.formats.flagging.document import Edit
from qetriage.segment import Parts, Verdict

AUTHOR = "qetriage"
VERSION = 1
LONGEST_TEXT = 2000
QUOTED_CHARACTERS = 30

_RECORD = re.compile(r"\[qetriage v([0-9]{1,6})\b([^\[\]]{0,20000000}+)\]")
_NEW_TEXT = re.compile(r"([0-9]{1,9}),([0-9]{1,9})")
_UNWRITABLE = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_VERDICTS = {verdict[0]: verdict for verdict in Verdict if verdict is not Verdict.SKIPPED}
_WORST_FIRST = list(Verdict)
_ABSENT = "-"
_ADVICE = "n"


@dataclass(frozen=True, slots=True)
class RecordEntry:
    """What the record holds about one segment."""

    key: str  # finds the segment among those of its unit
    text: str  # fingerprint of the target
    was: tuple[str | None, ...] = ()  # the old states, as the file spelled them
    seals: tuple[str, ...] = ()  # for each, a checksum of the old and the written value
    replacement: Edit | None = None
    is_advice: bool = False

    @property
    def flagged(self) -> bool:
        return self.replacement.verdict.flagged if self.replacement else not self.is_advice

    def with_states(self, was: Sequence[str | None], written: Sequence[str | None]) -> "RecordEntry":
        return replace(self, was=tuple(was), seals=tuple(map(_seal, was, written)))

    def wrote(self, index: int, value: str | None) -> bool:
        return index < len(self.was) and self.seals[index] == _seal(self.was[index], value)


class Remark(NamedTuple):
    """One segment's share of a note."""

    edit: Edit
    entry: RecordEntry
    label: str = ""  # says which segment is meant, where the note has several to choose from


class Note(NamedTuple):
    entries: list[RecordEntry]
    container: str  # an element that was there, empty, before the note went into it
    answer: str  # what someone typed before our words or after the record
    intact: bool = False  # our own words are as we wrote them


def fingerprint(source: Parts, target: Parts) -> str:
    """Eight digits for the words, which the OmegaT plugin also computes, and four more for any tags.

    Blind to white space, which tools rearrange when they save.
    """
    words = [_bare(part for part in side if isinstance(part, str)) for side in (source, target)]
    digits = _digest("\n".join(words))[:8]
    if all(isinstance(part, str) for part in target):
        return digits
    return digits + _digest(_bare(part if isinstance(part, str) else part.key for part in target))[:4]


def label(name: str, source: Parts) -> str:
    words = one_line("".join(part for part in source if isinstance(part, str)))
    opening = words if len(words) <= QUOTED_CHARACTERS else words[:QUOTED_CHARACTERS].rstrip() + "..."
    return f'{name}, "{opening}"'


def rank(verdict: Verdict) -> int:
    return _WORST_FIRST.index(verdict)


def one_line(text: str) -> str:
    return " ".join(_UNWRITABLE.sub(" ", text).split())


def compose(
    remarks: Sequence[Remark], carried: Sequence[str] = (), container: str = "", opening: str = ""
) -> str:
    """Worst first, so that the note opens with what to do. `carried` are notes that ours may hide."""
    words, records = opening, list[str]()
    for edit, entry, name in sorted(remarks, key=lambda remark: rank(remark.edit.verdict)):
        words += " | " if records else ""
        said = _harmless(edit.note)[:LONGEST_TEXT].strip() or edit.verdict.capitalize()
        fields = [f"is={_ADVICE if edit.is_advice else edit.verdict[0]}", *_fields(entry)]
        if edit.target is not None or edit.replaced_earlier:
            fields.append(f"new={len(words)},{len(said)}")
        words += f"{said} ({_harmless(name)})" if name else said
        records.append(" ".join(fields))
    if earlier := _harmless(" / ".join(text for text in carried if text.strip())):
        cut = "..." if len(earlier) > LONGEST_TEXT else ""
        words += f" | Earlier note: {earlier[:LONGEST_TEXT]}{cut}"
    kept = f" in={container}" if container else ""
    return f"{words} [{AUTHOR} v{VERSION} {'; '.join(records)}{kept} note={_checksum(words)}]"


def parse(text: str) -> Note | None:
    """None when the text holds no record. It holds several when a tool has joined our notes."""
    text = one_line(text)
    entries, answers, container, intact, offset = [], [], "", True, 0
    for record in _RECORD.finditer(text):
        if int(record[1]) > VERSION:
            raise InputError("it was flagged by a newer release of qetriage; upgrade to read it")
        groups = [dict(pair.partition("=")[::2] for pair in group.split()) for group in record[2].split(";")]
        checksum = groups[-1].get("note", "")
        before, said = _split_off_ours(text[offset : record.start()].strip(), checksum)
        words = _Words(said)
        entries += [_entry(fields, words) for fields in groups if "text" in fields]
        answers.append(before)
        container = container or groups[-1].get("in", "")
        intact &= _checksum(said) == checksum
        offset = record.end()
    if not answers:
        return None
    return Note(entries, container, one_line(" ".join([*answers, text[offset:]])), intact)


def _bare(pieces: Iterable[str]) -> str:
    return "".join(unicodedata.normalize("NFC", "".join(pieces)).split())


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8")).hexdigest()


def _split_off_ours(text: str, checksum: str) -> tuple[str, str]:
    """What someone typed in front, and our own words. All is ours if those were changed."""
    for start in range(min(len(text), LONGEST_TEXT) if len(text) < 10 * LONGEST_TEXT else 0):
        if _checksum(text[start:]) == checksum:
            return text[:start], text[start:]
    return "", text


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode('utf-8')) & 0xFFFFFF:06x}"


class _Words:
    """Hands out each stretch of a note at most once, so that a forged record cannot multiply it."""

    def __init__(self, text: str) -> None:
        self._text, self._used = text, 0

    def take(self, start: int, length: int) -> str:
        start, self._used = max(start, self._used), max(start + length, self._used)
        return self._text[start : self._used]


def _harmless(text: str) -> str:
    """Quoted text must not pass for a separator or a record."""
    return one_line(text).replace("|", "/").replace(f"[{AUTHOR}", f"({AUTHOR}")


def _seal(was: str | None, written: str | None) -> str:
    return _checksum(f"{_encode(was)} {_encode(written)}")


def _encode(value: str | None) -> str:
    if value is None:
        return _ABSENT
    return "%2D" if value == _ABSENT else quote(value, safe=":")


def _fields(entry: RecordEntry) -> list[str]:
    fields = [f"seg={_encode(entry.key)}"] if entry.key else []
    fields.append(f"text={entry.text}")
    if entry.was:
        fields += ["was=" + ",".join(map(_encode, entry.was)), "set=" + ",".join(entry.seals)]
    return fields


def _entry(fields: dict[str, str], words: _Words) -> RecordEntry:
    entry = RecordEntry(unquote(fields.get("seg", "")), fields["text"], is_advice=fields.get("is") == _ADVICE)
    was, seals = fields.get("was", "").split(","), fields.get("set", "").split(",")
    if "was" in fields and len(was) == len(seals):
        values = tuple(None if value == _ABSENT else unquote(value) for value in was)
        entry = replace(entry, was=values, seals=tuple(seals))
    if (new := _NEW_TEXT.fullmatch(fields.get("new", ""))) and (
        verdict := _VERDICTS.get(fields.get("is", ""))
    ):
        said = words.take(int(new[1]), int(new[2]))
        entry = replace(entry, replacement=Edit(verdict, said, replaced_earlier=True))
    return entry
