"""What dialects have in common: how states are written and restored."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from qetriage.formats.flagging import note
from qetriage.formats.flagging.document import Edit
from qetriage.formats.flagging.note import RecordEntry, Remark
from qetriage.formats.flagging.splice import Splice
from qetriage.formats.flagging.states import FlagState, States
from qetriage.formats.xliff import markup
from qetriage.formats.xliff.comments import remove_notes
from qetriage.formats.xliff.inline import read_parts
from qetriage.formats.xliff.slot import Slot
from qetriage.formats.xliff.tree import Element

Found = list[tuple[int, RecordEntry]]  # entries of old records, each with its segment's index in the unit


class Dialect(ABC):
    """One instance serves one pass over one file, and collects its splices."""

    vendor: ClassVar[str] = ""
    state_attributes: ClassVar[tuple[str, ...]]  # the state, then whatever qualifies it
    confirmed: ClassVar[frozenset[str]]  # states that we neither take away nor put back
    note_containers: ClassVar[tuple[str, ...]] = ()
    one_state_per_unit: ClassVar[bool] = True

    def __init__(self, splices: list[Splice]) -> None:
        self.splices = splices
        self.drafts: set[Element] = set()  # in the unit last stripped, the holders that were left unfinished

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
            entry = RecordEntry(slot.key, slot.fingerprint)
            if edit.verdict.flagged and slot.holder is not None and slot.holder not in taken:
                taken.add(slot.holder)
                entry = self._write_state(slot.holder, entry, states.of(edit.verdict))
            name = f"segment {slot.key.partition('#')[0] or index + 1}"
            remarks[index] = Remark(
                edit, entry, note.label(name, read_parts(slot.source)) if len(slots) > 1 else ""
            )
        return [remarks[index] for index in sorted(remarks)]

    def restore_states(self, slots: Sequence[Slot], entries: Sequence[RecordEntry]) -> Found:
        """Segments may have been merged or renumbered, so one that has lost its key is found by its text."""
        self.drafts = set()
        if not entries:
            return []
        prints = [slot.fingerprint for slot in slots]
        by_print = {text: index for index, text in enumerate(prints)}
        by_key = {slot.key: index for index, slot in enumerate(slots)}
        found = []
        for entry in entries:
            place = by_key.get(entry.key, by_print.get(entry.text))
            if place is None and self.one_state_per_unit and slots:
                place = 0
            if place is not None:
                found.append((place, entry))
        # Where two entries claim a segment, the one that has its text is the right one.
        found.sort(key=lambda claim: prints[claim[0]] != claim[1].text)
        edited = {slots[place].holder for place, entry in found if prints[place] != entry.text}
        restored = set()
        for place, entry in found:
            slot = slots[place]
            if (
                entry.was
                and slot.holder is not None
                and slot.holder not in restored
                and self.may_restore(slot.holder, entry)
            ):
                restored.add(slot.holder)
                self._restore_state(slot.holder, entry, slot.holder not in edited)
        return found

    def may_restore(self, holder: Element, entry: RecordEntry) -> bool:
        return True

    def _write_state(self, holder: Element, entry: RecordEntry, state: FlagState) -> RecordEntry:
        was, written = [], []
        for name, value in zip(self.state_attributes, self.flag_values(state), strict=True):
            was.append(markup.spelled_value(holder, name))
            written.append(value or holder.attributes.get(name))
            if value:
                self.splices += markup.set_attribute(holder, name, value)
        return entry.with_states(was, written)

    def _restore_state(self, holder: Element, entry: RecordEntry, same_text: bool) -> None:
        state = holder.attributes.get(self.state_attributes[0])
        state_is_ours = entry.wrote(0, state) and (state or "").strip() not in self.confirmed
        if state_is_ours and not same_text and entry.was[0] == "translated" != state:
            # That was said of the old text, and whoever wrote the new one has not said it.
            self.ask_for_review(holder)
            self.drafts.add(holder)
            state_is_ours = False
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
        done = len(self.splices)
        found = self.restore_states(slots, remove_notes(self.notes(unit), self.note_containers, self.splices))
        ends = {change.end for change in self.splices[done:]}
        for holder in self.our_qualified(unit):
            removal = markup.set_attribute(holder, self.state_attributes[1], None)
            self.splices += [cut for cut in removal if not ends & {cut.end, cut.end - 1}]
        return found

    def our_qualified(self, unit: Element) -> list[Element]:
        """Elements with a qualifier that only we write. It goes even when its note has been dropped."""
        return []


def _settled_holders(slots: Sequence[Slot]) -> set[Element | None]:
    return {
        slot.holder
        for slot in slots
        if slot.provenance.locked or slot.provenance.rejected or slot.provenance.origin == "human"
    }
