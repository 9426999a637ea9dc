"""XLIFF 2.0, 2.1 and 2.2."""

from collections.abc import Sequence
from itertools import takewhile

from qetriage.formats.flagging import note
from qetriage.formats.flagging.note import Remark
from qetriage.formats.flagging.states import FlagState
from qetriage.formats.xliff import markup, v1, vendors
from qetriage.formats.xliff.dialect import UnitNoteDialect
from qetriage.formats.xliff.inline import is_protected, read_parts
from qetriage.formats.xliff.slot import Provenance, Slot, with_distinct_keys
from qetriage.formats.xliff.tree import Element
from qetriage.segment import LengthLimit

_AFTER_NOTES = ("originalData", "segment", "ignorable")


class _ProtectedSpans:
    """Text between `<sm translate="no">` and its `em`, which may stand in a later segment."""

    def __init__(self, unit: Element) -> None:
        self._open: set[str] = set()
        self._protected: set[Element] = set()
        self._free: set[Element] = set()
        for part in unit.children("segment", "ignorable"):
            for source in part.children("source"):
                self._walk(source, part)

    def cover(self, segment: Element) -> bool:
        return segment in self._protected and segment not in self._free

    def _walk(self, element: Element, segment: Element) -> None:
        for child in element.content:
            if isinstance(child, str):
                if child.strip():
                    (self._protected if self._open else self._free).add(segment)
            elif child.name == "sm" and child.get("translate") == "no":
                self._open.add(child.get("id"))
            elif child.name == "em":
                self._open.discard(child.get("startRef"))
            else:
                self._walk(child, segment)


class Xliff2(UnitNoteDialect):
    state_attributes = ("state", "subState")
    confirmed = frozenset({"reviewed", "final"})
    note_containers = ("notes",)
    one_state_per_unit = False

    def slots(self, unit: Element) -> list[Slot]:
        segments, limit = unit.children("segment"), _limit(unit)
        of_unit = Provenance(locked=unit.inherited("translate") == "no")
        vendors.read_unit(unit, of_unit)
        slots, spans = [], _ProtectedSpans(unit)
        for number, segment in enumerate(segments, 1):
            source, target = segment.find("source"), segment.find("target")
            name = key = segment.get("id")
            if not key and len(segments) > 1:
                # A number alone would point at a neighbour once segments have been merged.
                name, key = str(number), f"{number}#{note.fingerprint(read_parts(source), ())[:4]}"
            name = unit.get("id") if len(segments) == 1 else f"{unit.get('id')}/{name}"
            slots.append(
                Slot(name, key, source, target, segment, self._provenance(segment, of_unit, spans), limit)
            )
        return with_distinct_keys(slots)

    def _provenance(self, segment: Element, of_unit: Provenance, spans: _ProtectedSpans) -> Provenance:
        provenance = of_unit.copy()
        provenance.locked |= is_protected(segment.find("source")) or spans.cover(segment)
        vendors.read_qualifier(segment.get("subState").partition(":")[2], provenance)
        target = segment.find("target")
        # Weblate puts a state on the target, where the standard has none.
        states = {segment.get("state").strip(), target.get("state") if target else ""}
        if states & (self.confirmed | v1.CONFIRMED):
            provenance.learn("human")
        provenance.like_our_flag = _has_our_sub_state(segment)
        if "translated" in states:
            provenance.stage = "translated"
        elif "initial" in states and not segment.get("subState"):
            provenance.stage = "untranslated"
        return provenance

    def flag_values(self, state: FlagState) -> tuple[str, ...]:
        return state.v2_state, state.v2_sub_state

    def ask_for_review(self, holder: Element) -> None:
        if holder.get("state", "initial") != "initial":
            self.splices += markup.set_attribute(holder, "state", "initial")
            self.splices += markup.set_attribute(holder, "subState", None)

    def notes(self, unit: Element) -> list[Element]:
        return unit.path("notes", "note") + unit.path("segment", "note")

    def add_note(self, unit: Element, remarks: Sequence[Remark]) -> None:
        notes = unit.find("notes")
        carried = [other.text for other in self.notes(unit)]
        text = markup.escape(note.compose(remarks, carried, markup.empty_container(notes)))
        prefix = (notes or unit).prefix
        element = f'<{prefix}note category="{note.AUTHOR}">{text}</{prefix}note>'
        if notes:
            self.splices.append(markup.add_child(notes, element, notes.children()))
        else:
            before = list(takewhile(lambda child: child.name not in _AFTER_NOTES, unit.children()))
            self.splices.append(markup.add_child(unit, f"<{prefix}notes>{element}</{prefix}notes>", before))

    def our_qualified(self, unit: Element) -> list[Element]:
        return list(filter(_has_our_sub_state, unit.children("segment")))


def _has_our_sub_state(segment: Element) -> bool:
    return segment.get("subState").startswith(f"{note.AUTHOR}:")


def _limit(unit: Element) -> LengthLimit | None:
    """A restriction means nothing without a profile, and is written `max` or `min,max`."""
    size, storage = unit.inherited("slr:sizeRestriction"), unit.inherited("slr:storageRestriction")
    for profiles in (found for outer in unit.ancestors() for found in outer.children("slr:profiles")):
        if size and profiles.get("generalProfile") == "xliff:codepoints":
            return vendors.length_limit(size.rpartition(",")[2], "char")
        if storage and profiles.get("storageProfile") == "xliff:utf8":
            return vendors.length_limit(storage.rpartition(",")[2], "byte")
    return vendors.phrase_limit(unit)
