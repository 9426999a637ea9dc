"""An XLIFF file of any dialect. Every step is one streaming pass over its units."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from lxml import etree

from qetriage.formats.flagging import carried_notes
from qetriage.formats.flagging.document import Document, Edit, hands_off, unverified
from qetriage.formats.flagging.encoding import encoding_of, from_utf8, to_utf8, writable
from qetriage.formats.flagging.limits import Limits
from qetriage.formats.flagging.note import AUTHOR, RecordEntry
from qetriage.formats.flagging.splice import LineCounter, Splice, splice, splices_give
from qetriage.formats.flagging.states import States
from qetriage.formats.xliff import markup
from qetriage.formats.xliff.circumstances import context_of, is_draft
from qetriage.formats.xliff.comments import OUR_COMMENT_IDS
from qetriage.formats.xliff.dialect import Dialect
from qetriage.formats.xliff.inline import is_entangled, is_locked_content, read_parts, write_parts
from qetriage.formats.xliff.memoq import MemoQ
from qetriage.formats.xliff.phrase import Phrase
from qetriage.formats.xliff.reader import CHUNK, UnitReader, xml_start
from qetriage.formats.xliff.slot import Slot
from qetriage.formats.xliff.strings import Plurals, syntaxes_of
from qetriage.formats.xliff.trados import Trados
from qetriage.formats.xliff.tree import Element
from qetriage.formats.xliff.v1 import FROM_SCRATCH, Xliff1
from qetriage.formats.xliff.v2 import Xliff2
from qetriage.segment import Pair, Parts, Segment
from qetriage.text import languages, prose

_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]{0,200}?\sencoding\s*=\s*["']([\w.:-]{1,40})["']""")


class _Pass:
    """Yields each unit with its dialect, its segments and the position of the first of them."""

    def __init__(self, data: bytes, limits: Limits) -> None:
        self.splices: list[Splice] = []
        self.reader = UnitReader(data, limits)
        self.trados = Trados(self.splices)
        self._limits = limits
        self._others = {kind: kind(self.splices) for kind in (Xliff1, Xliff2, MemoQ, Phrase)}

    def __iter__(self) -> Iterator[tuple[Element, Dialect, list[Slot], int]]:
        position = 0
        for unit in self.reader:
            dialect = self._dialect(unit)
            slots = dialect.slots(unit)
            self._limits.check_segments(position + len(slots))
            yield unit, dialect, slots, position
            position += len(slots)

    def _dialect(self, unit: Element) -> Dialect:
        if unit.name == "unit":
            return self._others[Xliff2]
        if Trados.owns(unit):
            return self.trados
        vendors = {name.partition(":")[0] for name in unit.attributes if ":" in name}
        if "mq" in vendors:
            return self._others[MemoQ]
        return self._others[Phrase if "m" in vendors or self.reader.root.get("m:version") else Xliff1]


@dataclass
class _OldFlags:
    """What stripping a file changes and finds. Segments go by position."""

    splices: list[Splice] = field(default_factory=list)
    entries: dict[int, RecordEntry] = field(default_factory=dict)
    strays: set[int] = field(default_factory=set)
    drafts: set[int] = field(default_factory=set)


class XliffDocument(Document):
    def __init__(self, data: bytes, pair: Pair | None, limits: Limits, member: str = "") -> None:
        declared = _DECLARED_ENCODING.match(data)
        self._encoding = encoding_of(data, declared[1] if declared else None)
        self._limits, self._pair, self._member = limits, pair, member
        original = to_utf8(data, self._encoding)
        old = self._find_flags(original)
        self.has_flags, self.drafts = bool(old.splices), old.drafts
        self._stripped = splice(original, old.splices)
        self._read(LineCounter(original, old.splices), old.entries, old.strays)

    def _find_flags(self, data: bytes) -> _OldFlags:
        old = _OldFlags()
        if not any(sign.encode() in data for sign in (AUTHOR, OUR_COMMENT_IDS, FROM_SCRATCH)):
            return old
        units = _Pass(data, self._limits)
        for unit, dialect, slots, first in units:
            found = dialect.strip(unit, slots)
            for index, entry in found:
                old.entries.setdefault(first + index, entry)
                if slots[index].holder in dialect.drafts:
                    old.drafts.add(first + index)
            if not found:
                old.strays.update(
                    at for at, slot in enumerate(slots, first) if slot.provenance.may_be_our_flag
                )
        units.trados.finish_stripping(units.reader.root)
        old.splices = self._spellable(units.splices)
        return old

    def _read(self, lines: LineCounter, entries: Mapping[int, RecordEntry], strays: set[int]) -> None:
        segments: list[Segment] = []
        old_flags, replacements, vendor = {}, {}, ""
        self._unwritable = set()
        units, plurals = _Pass(self._stripped, self._limits), Plurals()
        for unit, dialect, slots, first in units:
            vendor = vendor or dialect.vendor
            pair = self._pair or _pair(unit, slots)
            for position, slot in enumerate(slots, first):
                entry = entries.get(position)
                unchanged = entry is not None and entry.text == slot.fingerprint
                replacement = entry.replacement if entry and unchanged else None
                line = lines.line_at((slot.target or slot.source or unit).start)
                segments.append(self._segment(unit, slot, pair, position, line, replacement is not None))
                plurals.note(unit, position)
                if entry and entry.flagged:
                    old_flags[position] = unchanged
                if replacement and not hands_off(segments[-1]):
                    replacements[position] = replacement
                if slot.provenance.rejected or not _has_room(slot):
                    self._unwritable.add(position)
                if slot.provenance.may_be_our_flag:
                    strays.add(position)
        plurals.mark(segments)
        self.stray_states = strays
        self.segments, self.old_flags, self.replacements = segments, old_flags, replacements
        self.dialect = vendor or f"XLIFF {units.reader.root.get('version', '1.2').strip()[:8]}"

    def _segment(
        self, unit: Element, slot: Slot, pair: Pair, position: int, line: int, replaced: bool
    ) -> Segment:
        source, target = prose.extract(read_parts(slot.source)), prose.extract(read_parts(slot.target))
        provenance = slot.provenance
        return Segment(
            id=slot.id,
            pair=pair,
            source=source,
            target=target,
            number=slot.number or str(position + 1),
            line=line,
            member=self._member,
            origin=provenance.origin_of(target.raw, replaced),
            engine=provenance.engine,
            locked=provenance.locked,
            marked_as_copy=provenance.untranslated and source.prose.split() == target.prose.split(),
            stage=provenance.stage,
            # One language on both sides is often a converter's default for the source.
            source_assumed=not self._pair and pair.target in (pair.source, languages.primary(pair.source)),
            limit=slot.limit,
            context=context_of(unit, source.prose),
            draft=is_draft(slot),
            syntaxes=syntaxes_of(unit, source.raw),
        )

    def can_replace(self, position: int) -> bool:
        return super().can_replace(position) and position not in self._unwritable

    def _write(self, edits: Mapping[int, Edit], states: States) -> bytes:
        targets = self._new_targets(edits)
        plain = self._unconfirmed(self._with_targets(targets), {at for at, parts in targets.items() if parts})
        flagged = self._with_flags(plain, edits, states)
        _check_well_formed(flagged)
        if flagged is not plain and not splices_give(flagged, self._find_flags(flagged).splices, plain):
            raise unverified("stripping it would not give the input back")
        return from_utf8(flagged, self._encoding)

    def without_carried_notes(self) -> bytes:
        cleaned = carried_notes.out_of_xml(self._stripped, self._encoding)
        _check_well_formed(cleaned)
        return from_utf8(cleaned, self._encoding)

    def _with_targets(self, targets: Mapping[int, Parts]) -> bytes:
        if not targets:
            return self._stripped
        units = _Pass(self._stripped, self._limits)
        for unit, _, slots, first in units:
            for position, slot in enumerate(slots, first):
                if position in targets:
                    units.splices.append(_new_target(unit, slot, targets[position]))
        return splice(self._stripped, self._spellable(units.splices))

    def _unconfirmed(self, data: bytes, positions: set[int]) -> bytes:
        if not positions:
            return data
        units = _Pass(data, self._limits)
        for _, dialect, slots, first in units:
            dialect.unconfirm(slots, [index for index in range(len(slots)) if first + index in positions])
        return splice(data, units.splices)

    def _with_flags(self, data: bytes, edits: Mapping[int, Edit], states: States) -> bytes:
        if not edits:
            return data
        units = _Pass(data, self._limits)
        for unit, dialect, slots, first in units:
            here = {
                index: edits[first + index]
                for index, slot in enumerate(slots)
                if first + index in edits and slot.target is not None
            }
            if here:
                dialect.flag(unit, slots, here, states)
        units.trados.finish_flagging(units.reader.root)
        return splice(data, self._spellable(units.splices))

    def _spellable(self, splices: list[Splice]) -> list[Splice]:
        if self._encoding.startswith("utf"):
            return splices
        return [
            Splice(start, end, writable(content.decode(), self._encoding, "xmlcharrefreplace").encode())
            for start, end, content in splices
        ]


def _has_room(slot: Slot) -> bool:
    if slot.unwritable or slot.source is None or is_entangled(slot.target):
        return False
    return not any(map(is_locked_content, slot.source.descendants()))


def _new_target(unit: Element, slot: Slot, parts: Parts) -> Splice:
    content = write_parts(parts, f"{unit.prefix}cp" if unit.name == "unit" else "")
    if slot.target is not None:
        return markup.set_content(slot.target, content)
    assert slot.source and slot.source.parent, "a segment without a source has no room for a target"
    parent = slot.source.parent
    space = ' xml:space="preserve"' if slot.source.get("xml:space") == "preserve" else ""
    target = f"<{parent.prefix}target{space}>{content}</{parent.prefix}target>"
    return markup.add_child(parent, target, parent.children("source", "seg-source"))


def _pair(unit: Element, slots: list[Slot]) -> Pair:
    names = ("srcLang", "trgLang") if unit.name == "unit" else ("source-language", "target-language")
    source, target = (slots[0].source, slots[0].target) if slots else (None, None)
    own_source = source.inherited("xml:lang") if source else ""
    # Further out, `xml:lang` is the language of the file's notes and names.
    own_target = target.inherited("xml:lang", below=unit) if target else ""
    return _resolve_pair(unit.inherited(names[0]) or own_source, unit.inherited(names[1]), own_target)


@lru_cache(maxsize=256)
def _resolve_pair(source: str, target: str, own_target: str) -> Pair:
    """A target's own language counts, unless it is merely the source's, copied along with the element."""
    if (own_target and languages.primary(own_target) not in map(languages.primary, (source, target))) or (
        not target and languages.normalise(own_target) != languages.normalise(source)
    ):
        target = own_target
    return Pair(languages.normalise(source), languages.normalise(target))


class _Discard:
    """A parser target that builds nothing."""

    def close(self) -> None:
        return None


def _check_well_formed(data: bytes) -> None:
    """A second opinion, from a parser that shares no code with the one that gave the offsets."""
    parser = etree.XMLParser(target=_Discard(), encoding="utf-8", huge_tree=True, resolve_entities=False)
    try:
        for offset in range(xml_start(data), len(data), CHUNK):
            parser.feed(data[offset : offset + CHUNK])
        parser.close()
    except etree.XMLSyntaxError as error:
        raise unverified(error) from None
