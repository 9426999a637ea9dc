"""Gettext PO. A flag is a translator's comment, which msgmerge keeps, and for a sure fault `fuzzy`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise

from qetriage.formats.declared import by_flags
from qetriage.formats.flagging import carried_notes, note
from qetriage.formats.flagging.document import Document, Edit, unverified
from qetriage.formats.flagging.encoding import encoding_of, from_utf8, to_utf8, writable
from qetriage.formats.flagging.limits import Limits
from qetriage.formats.flagging.note import RecordEntry, Remark
from qetriage.formats.flagging.splice import LineCounter, Splice, insertion, splice, splices_give
from qetriage.formats.flagging.states import States
from qetriage.formats.po_entries import (
    CHARSET,
    Comment,
    PoEntry,
    check_syntax,
    entries,
    obsolete_entries,
    spell,
)
from qetriage.formats.po_plurals import PluralForms
from qetriage.segment import Pair, Parts, Segment, Tag
from qetriage.text import languages, prose

_OPENING = f"{note.AUTHOR}: "


class PoDocument(Document):
    dialect = "gettext PO"

    def __init__(self, data: bytes, pair: Pair | None, limits: Limits, member: str = "") -> None:
        declared = CHARSET.search(data)
        self._encoding = encoding_of(data, declared[1] if declared and declared[1] != b"CHARSET" else None)
        original = to_utf8(data, self._encoding)
        header = next((entry.header() for entry in entries(original) if entry.is_header), {})
        named = languages.normalise(header.get("x-source-language", ""))
        own = Pair(named or "en", languages.normalise(header.get("language", "")))
        self._source_assumed = not pair and (not named or own.source == own.target)
        pair = pair or own
        self._plurals = PluralForms(header.get("plural-forms", ""), pair.target)
        splices, found, self.drafts = self._find_flags(original)
        self.has_flags = bool(splices)
        self._stripped = splice(original, splices)
        self.old_flags = {position: same for position, (entry, same) in found.items() if entry.flagged}
        self.replacements = {
            position: entry.replacement
            for position, (entry, same) in found.items()
            if same and entry.replacement
        }
        self.segments = list(self._segments(pair, member, LineCounter(original, splices)))

    def _segments(self, pair: Pair, member: str, lines: LineCounter) -> Iterator[Segment]:
        for number, (first, entry) in enumerate(_messages(self._stripped), 1):
            replaced = any(first + index in self.replacements for index in range(len(entry.targets)))
            forms = zip(entry.targets, self._plurals.read(entry, replaced), strict=True)
            for index, (field, (source, form)) in enumerate(forms):
                name = f"{number}[{index}]" if form else str(number)
                yield Segment(
                    name,
                    pair,
                    source,
                    prose.extract(field.text),
                    name,
                    lines.line_at(field.start),
                    member,
                    source_assumed=self._source_assumed,
                    syntaxes=("gettext", *by_flags(entry.flags)),
                    form=form,
                    context=entry.context,
                    draft=entry.is_fuzzy,
                )

    def _find_flags(self, data: bytes) -> tuple[list[Splice], dict[int, tuple[RecordEntry, bool]], list[int]]:
        if _OPENING.encode() not in data:
            return [], {}, []
        splices: list[Splice] = []
        found, drafts = {}, []
        for obsolete in obsolete_entries(data):
            _remove_comments(obsolete, splices)
        for first, message in _messages(data):
            recorded = _remove_comments(message, splices)
            if not recorded:
                continue
            forms = {_key(message, form): form for form in range(len(message.targets))}
            edited = False
            for entry in recorded:
                if (form := forms.get(entry.key)) is not None:
                    same = entry.text == _fingerprint(message, form)
                    found[first + form] = entry, same
                    edited |= not same and not entry.is_advice
            made_fuzzy = [entry for entry in recorded if entry.was == (None,)]
            if not edited and any(entry.wrote(0, seal) for entry in made_fuzzy for seal in _seals(message)):
                splices += message.without_fuzzy()
            elif message.is_fuzzy and (edited or made_fuzzy):
                drafts.append(first)
        return splices, found, drafts

    def withdrawn(self, edits: Mapping[int, Edit], states: States) -> int | None:
        if not edits:
            return None
        return sum(
            any(_makes_fuzzy(edit, states) for edit in here.values())
            for message, here in _edited(self._stripped, edits)
            if message.targets[0].text and not message.is_fuzzy
        )

    def _write(self, edits: Mapping[int, Edit], states: States) -> bytes:
        plain = self._with_targets(self._new_targets(edits))
        splices: list[Splice] = []
        for message, here in _edited(plain, edits):
            splices += self._flag(message, here, states)
        flagged = splice(plain, splices)
        if edits:
            check_syntax(flagged, f"# {_OPENING}")
            if not splices_give(flagged, self._find_flags(flagged)[0], plain):
                raise unverified("stripping it would not give the input back")
        return from_utf8(flagged, self._encoding)

    def without_carried_notes(self) -> bytes:
        return from_utf8(carried_notes.out_of_po(self._stripped), self._encoding)

    def adopt(self, position: int, target: Parts) -> list[str | Tag] | None:
        """PO has no way to spell a character that its encoding lacks."""
        parts = super().adopt(position, target)
        text = "".join(map(str, parts or ()))
        return parts if "\0" not in text and writable(text, self._encoding, "replace") == text else None

    def _with_targets(self, targets: Mapping[int, Parts]) -> bytes:
        """Nobody has read a new text yet, so its entry is fuzzy even after `strip`."""
        splices: list[Splice] = []
        for first, message in _messages(self._stripped) if targets else ():
            fields = dict(enumerate(message.targets, first))
            texts = {at: "".join(map(str, targets[at])) for at in fields if at in targets}
            for position, text in texts.items():
                field = fields[position]
                splices.append(Splice(field.start, field.end, spell(field.keyword, text, message.newline)))
            if any(texts.values()) and not message.is_fuzzy:
                splices.append(message.with_fuzzy())
        return splice(self._stripped, splices)

    def _flag(self, message: PoEntry, edits: Mapping[int, Edit], states: States) -> list[Splice]:
        remarks = []
        fuzzy: list[Splice] = []
        for form, edit in edits.items():
            entry = RecordEntry(_key(message, form), _fingerprint(message, form))
            if edit.verdict.flagged and _makes_fuzzy(edit, states) and not message.is_fuzzy and not fuzzy:
                entry, fuzzy = entry.with_states([None], _seals(message)[:1]), [message.with_fuzzy()]
            remarks.append(Remark(self._spellable(edit), entry, f"plural form {form}" if entry.key else ""))
        comment = f"# {note.compose(remarks, opening=_OPENING)}{message.newline}"
        return [insertion(message.end_of_remarks, comment), *fuzzy]

    def _spellable(self, edit: Edit) -> Edit:
        return replace(edit, note=writable(edit.note, self._encoding, "replace"))


def _messages(data: bytes) -> Iterator[tuple[int, PoEntry]]:
    """Each entry to translate, with the position of its first form."""
    position = 0
    for entry in entries(data):
        if not entry.is_header:
            yield position, entry
            position += len(entry.targets)


def _edited(data: bytes, edits: Mapping[int, Edit]) -> Iterator[tuple[PoEntry, dict[int, Edit]]]:
    """Each entry that has edits, and those by form."""
    for first, message in _messages(data) if edits else ():
        if here := {
            form: edits[first + form] for form in range(len(message.targets)) if first + form in edits
        }:
            yield message, here


def _makes_fuzzy(edit: Edit, states: States) -> bool:
    """A program loses a fuzzy string, and the model's doubt is too often wrong for that."""
    if edit.is_advice:
        return False
    if edit.target is not None or edit.replaced_earlier:
        return bool(edit.target) or states.of(edit.verdict).po_fuzzy is not False
    chosen = states.of(edit.verdict).po_fuzzy
    return not edit.only_a_doubt if chosen is None else chosen


def _seals(message: PoEntry) -> list[str]:
    """The `fuzzy` is ours only while no form was edited, and msgmerge has not given it another source.

    Files flagged by 0.1.0 have the second seal, which covers the source alone.
    """
    source = "fuzzy " + note.fingerprint([field.text for field in message.fields], ())
    return ["\0".join([source, *(field.text for field in message.targets)]), source]


def _key(message: PoEntry, form: int) -> str:
    return "" if message.plural is None else str(form)


def _fingerprint(message: PoEntry, form: int) -> str:
    source = message.plural if form and message.plural is not None else message.source
    return note.fingerprint([source], [message.targets[form].text])


def _remove_comments(message: PoEntry, splices: list[Splice]) -> list[RecordEntry]:
    recorded, lines = [], message.remarks()
    starts = [index for index, line in enumerate(lines) if _OPENING in line.text]
    for start, stop in pairwise([*starts, len(lines)]):
        first, *wrapped = comment = _up_to_record(lines[start:stop])
        ours = note.parse(" ".join(line.text[1:] for line in comment))
        if ours is None and not first.text.startswith(f"# {_OPENING}"):
            continue
        recorded += ours.entries if ours else []
        answer = f"# {ours.answer}{message.newline}" if ours and ours.answer else ""
        splices.append(Splice(first.start, first.end, answer.encode("utf-8")))
        splices += [Splice(line.start, line.end) for line in wrapped]
    return recorded


def _up_to_record(lines: list[Comment]) -> list[Comment]:
    """Some tools wrap a long comment, so ours runs to the line on which its record ends."""
    in_record = False
    for count, line in enumerate(lines, 1):
        _, opened, rest = line.text.rpartition(f"[{note.AUTHOR}")
        in_record |= bool(opened)
        if in_record and "]" in rest:
            return lines[:count]
    return lines[:1]
