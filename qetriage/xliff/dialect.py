"""What dialects have in common: how states are written and restored, and notes added and removed."""

import uuid
from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import ClassVar

from qetriage.flagging import note
from qetriage.flagging.document import Edit
from qetriage.flagging.note import Entry, Note, Remark
from qetriage.flagging.splice import Splice
from qetriage.flagging.states import FlagState, States
from qetriage.segment import LengthLimit, Origin
from qetriage.xliff import markup
from qetriage.xliff.inline import read_parts
from qetriage.xliff.tree import Element

# Fixed, so that the same input always gives the same bytes.
COMMENT_TIME = datetime(2026, 1, 1, tzinfo=UTC)
OUR_COMMENT_IDS = "9e7a1a9e-"  # how they start, so that an anchor is known as ours even without its comment


@dataclass(slots=True)
class Provenance:
    """What the file says about a target. Later evidence can add protection, and never takes it away."""

    origin: Origin = "unknown"
    engine: str = ""
    locked: bool = False
    untranslated: bool = False  # if the target equals the source, it is only a copy
    differs_from_mt: bool = False  # so a person edited it, unless we replaced it

    def copy(self) -> "Provenance":
        return replace(self)

    def learn(self, origin: Origin | None) -> None:
        if origin and self.origin != "human":
            self.origin = origin

    def origin_of(self, target: str, replaced_by_us: bool) -> Origin:
        """A file can name a match that it only proposes, beside a target that is still empty."""
        if self.origin == "human":
            return "human"
        if replaced_by_us:
            return "mt"
        if not target.strip():
            return "unknown"
        return "human" if self.differs_from_mt else self.origin


@dataclass(slots=True, eq=False)
class Slot:
    """One segment's place in a unit."""

    id: str
    key: str  # tells it from the unit's other segments
    source: Element | None
    target: Element | None
    holder: Element | None  # the element that carries its state
    provenance: Provenance
    limit: LengthLimit | None = None
    number: str = ""
    unwritable: bool = False  # it has no target, and there is no sure place for one

    @property
    def fingerprint(self) -> str:
        return note.fingerprint(read_parts(self.source), read_parts(self.target))


Found = list[tuple[int, Entry]]  # entries of old records, each with its segment's index in the unit


class Dialect(ABC):
    """One instance serves one pass over one file, and collects its splices."""

    vendor: ClassVar[str] = ""
    state_attributes: ClassVar[tuple[str, ...]]  # the state, then whatever qualifies it
    confirmed: ClassVar[frozenset[str]]  # states that we neither take away nor put back
    note_containers: ClassVar[tuple[str, ...]] = ()
    one_state_per_unit: ClassVar[bool] = True

    def __init__(self, splices: list[Splice]) -> None:
        self.splices = splices

    @abstractmethod
    def slots(self, unit: Element) -> list[Slot]: ...

    @abstractmethod
    def flag_values(self, state: FlagState) -> tuple[str, ...]:
        """One for each of `state_attributes`. An empty one leaves its attribute alone."""

    @abstractmethod
    def flag(
        self, unit: Element, slots: Sequence[Slot], edits: Mapping[int, Edit], states: States
    ) -> None: ...

    @abstractmethod
    def strip(self, unit: Element, slots: Sequence[Slot]) -> Found: ...

    @abstractmethod
    def ask_for_review(self, holder: Element) -> None:
        """Sets the state of text that nobody has read yet. It is not recorded, so `strip` keeps it."""

    def unconfirm(self, slots: Sequence[Slot], replaced: Iterable[int]) -> None:
        for holder in {slots[index].holder for index in replaced} - _settled_holders(slots):
            if holder is not None:
                self.ask_for_review(holder)

    def write_states(self, slots: Sequence[Slot], edits: Mapping[int, Edit], states: States) -> list[Remark]:
        """A state that segments share takes their worst verdict, unless one of them is not ours to touch."""
        taken = _settled_holders(slots)
        remarks = {}
        for index, edit in sorted(edits.items(), key=lambda item: note.rank(item[1].verdict)):
            slot = slots[index]
            entry = Entry(slot.key, slot.fingerprint)
            if edit.verdict.flagged and slot.holder is not None and slot.holder not in taken:
                taken.add(slot.holder)
                entry = self._write_state(slot.holder, entry, states.of(edit.verdict))
            name = f"segment {slot.key.partition('#')[0] or index + 1}"
            remarks[index] = Remark(
                edit, entry, note.label(name, read_parts(slot.source)) if len(slots) > 1 else ""
            )
        return [remarks[index] for index in sorted(remarks)]

    def restore_states(self, slots: Sequence[Slot], entries: Sequence[Entry]) -> Found:
        """Segments may have been merged or renumbered, so one that has lost its key is found by its text."""
        if not entries:
            return []
        prints = [slot.fingerprint for slot in slots]
        by_print = {text: index for index, text in enumerate(prints)}
        by_key = {slot.key: index for index, slot in enumerate(slots)}
        found, restored = [], set()
        for entry in entries:
            place = by_key.get(entry.key, by_print.get(entry.text))
            if place is None and self.one_state_per_unit and slots:
                place = 0
            if place is None:
                continue
            found.append((place, entry))
            slot = slots[place]
            if (
                entry.was
                and slot.holder is not None
                and slot.holder not in restored
                and self.may_restore(slot)
            ):
                restored.add(slot.holder)
                self._restore_state(slot.holder, entry, prints[place] == entry.text)
        return found

    def may_restore(self, slot: Slot) -> bool:
        return True

    def remove_notes(self, candidates: Iterable[Element]) -> list[Entry]:
        """Takes out those that are ours. An answer typed into one stays, as that person's note."""
        entries, gone, container = [], [], ""
        for element in candidates:
            if (ours := our_note(element)) is None:
                continue
            entries += ours.entries
            container = container or ours.container
            if ours.answer:
                self.splices.append(markup.set_content(element, markup.escape(ours.answer)))
                self._disown(element)
            else:
                gone.append(element)
        self.splices += markup.remove(gone, self.note_containers, container)
        return entries

    def _disown(self, element: Element) -> None:
        for name in _SIGNATURES:
            if element.get(name) == note.AUTHOR:
                self.splices += markup.set_attribute(element, name, None if element.name == "note" else "")

    def _write_state(self, holder: Element, entry: Entry, state: FlagState) -> Entry:
        was, written = [], []
        for name, value in zip(self.state_attributes, self.flag_values(state), strict=True):
            was.append(markup.spelled_value(holder, name))
            written.append(value or holder.attributes.get(name))
            if value:
                self.splices += markup.set_attribute(holder, name, value)
        return entry.with_states(was, written)

    def _restore_state(self, holder: Element, entry: Entry, same_text: bool) -> None:
        state = holder.attributes.get(self.state_attributes[0])
        state_is_ours = entry.wrote(0, state) and (state or "").strip() not in self.confirmed
        for index, name in enumerate(self.state_attributes):
            if not entry.wrote(index, holder.attributes.get(name)) or not self._harmless(entry.was[index]):
                continue
            if state_is_ours:
                self.splices += markup.set_attribute(holder, name, entry.was[index])
            elif index > 0 and entry.was[index] != holder.attributes.get(name):
                # Someone changed the state and left our qualifier. The old one may no longer be true.
                still_true = same_text and name != "subState"
                self.splices += markup.set_attribute(holder, name, entry.was[index] if still_true else None)

    def _harmless(self, spelled: str | None) -> bool:
        value = "" if spelled is None else markup.meaning_of(spelled)
        return value is not None and value.strip() not in self.confirmed


class UnitNoteDialect(Dialect):
    """Keeps one note of ours inside each unit, for all its segments."""

    @abstractmethod
    def notes(self, unit: Element) -> list[Element]: ...

    @abstractmethod
    def add_note(self, unit: Element, remarks: Sequence[Remark]) -> None: ...

    def flag(self, unit: Element, slots: Sequence[Slot], edits: Mapping[int, Edit], states: States) -> None:
        self.add_note(unit, self.write_states(slots, edits, states))

    def strip(self, unit: Element, slots: Sequence[Slot]) -> Found:
        return self.restore_states(slots, self.remove_notes(self.notes(unit)))


def _settled_holders(slots: Sequence[Slot]) -> set[Element | None]:
    return {slot.holder for slot in slots if slot.provenance.locked or slot.provenance.origin == "human"}


def with_distinct_keys(slots: list[Slot]) -> list[Slot]:
    """Real files repeat ids that should be unique."""
    seen = set()
    for number, slot in enumerate(slots, 1):
        if slot.key in seen:
            slot.key += f"#{number}"
        seen.add(slot.key)
    return slots


def place_of(unit: Element) -> str:
    return f"{unit.inherited('original')}/{unit.get('id')}"


def comment_id(place: str, taken: Container[str]) -> str:
    """A GUID that depends only on where the comment stands."""
    identifier = OUR_COMMENT_IDS + str(uuid.uuid5(uuid.NAMESPACE_URL, place))[len(OUR_COMMENT_IDS) :]
    while identifier in taken:
        identifier = comment_id(identifier, ())
    return identifier


_AUTHORS = ("from", "category", "user", "creatoruser", "created-by")
_SIGNATURES = (*_AUTHORS, "modified-by")


def our_note(element: Element) -> Note | None:
    """Ours by its author, or by its record where a tool has dropped the author. A quotation is not ours."""
    authors = [element.get(name) for name in _AUTHORS if element.get(name)]
    if note.AUTHOR in authors:
        return note.parse(element.text) or Note([], "", "")
    # Phrase knows authors only as numbers of its own.
    return note.parse(element.text) if not authors or element.name == "m:comment" else None
