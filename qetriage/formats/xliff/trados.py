"""Trados SDLXLIFF: statuses beside the target, and comments defined at the top of the file."""

import re
from collections.abc import Mapping, Sequence

from qetriage.formats.flagging import note
from qetriage.formats.flagging.document import Edit
from qetriage.formats.flagging.note import RecordEntry
from qetriage.formats.flagging.splice import Splice, insertion
from qetriage.formats.flagging.states import DEFAULT_STATES, FlagState, States
from qetriage.formats.xliff import markup
from qetriage.formats.xliff.comments import (
    COMMENT_TIME,
    OUR_COMMENT_IDS,
    comment_id,
    our_note,
    place_of,
    remove_notes,
)
from qetriage.formats.xliff.dialect import Dialect, Found
from qetriage.formats.xliff.inline import plain_text
from qetriage.formats.xliff.slot import Provenance, Slot
from qetriage.formats.xliff.tree import SDL, Element
from qetriage.formats.xliff.v1 import Xliff1, has_words_outside, paired_marks
from qetriage.segment import Origin, Verdict

_REJECTED = ("RejectedTranslation", "RejectedSignOff")
_UNTRANSLATED = ("source", "not-translated")
_ORIGINS: dict[str, Origin] = {
    "interactive": "human",
    **dict.fromkeys(("mt", "nmt", "amt", "automatic-translation"), "mt"),
    **dict.fromkeys(("tm", "auto-propagated", "auto-aligned", "document-match"), "memory-match"),
}
_OUR_ANCHORS = re.compile(rf""":cid=["']({OUR_COMMENT_IDS}[0-9a-f-]{{27}})""".encode())
_SEVERITIES = {Verdict.SCRATCH: "High", Verdict.RETRANSLATE: "Medium"}


class Trados(Dialect):
    vendor = "Trados"
    state_attributes = ("conf",)
    confirmed = frozenset({"Translated", "ApprovedTranslation", "ApprovedSignOff"})
    note_containers = ("sdl:doc-info", "sdl:cmt-defs", "sdl:cmt-def", "sdl:Comments")
    one_state_per_unit = False

    def __init__(self, splices: list[Splice]) -> None:
        super().__init__(splices)
        self._definitions: dict[str, Element] | None = None
        self._anchored: set[str] | None = None
        self._new_comments: dict[str, note.Remark] = {}
        self._threads: dict[str, tuple[list[RecordEntry], bool]] = {}

    @staticmethod
    def owns(unit: Element) -> bool:
        """Units that only hold a document's structure have no segments, and nothing to translate."""
        if unit.find("sdl:seg-defs"):
            return True
        if SDL not in unit.scope.values() or paired_marks(unit):
            return False
        return not plain_text(unit.find("target")).strip() and (
            unit.get("translate") == "no" or not plain_text(unit.find("source")).strip()
        )

    def slots(self, unit: Element) -> list[Slot]:
        statuses = {_decoded(status.get("id")): status for status in unit.path("sdl:seg-defs", "sdl:seg")}
        of_unit = Xliff1.provenance(unit, None)
        pairs = paired_marks(unit)
        if has_words_outside(unit.find("target"), pairs):
            return [self._whole_unit(unit, statuses, of_unit)]
        slots = []
        for source, target in pairs:
            name = _decoded(source.get("mid"))
            status = statuses.get(name)
            provenance = self._provenance(status, of_unit) if status else of_unit
            slots.append(Slot(name, name, source, target, status, provenance, None, name, target is None))
        return slots

    def _whole_unit(self, unit: Element, statuses: Mapping[str, Element], provenance: Provenance) -> Slot:
        """Another tool filled the target without its segments. Any status of the unit may protect it."""
        for status in statuses.values():
            provenance = self._provenance(status, provenance)
        name, holder = next(iter(statuses.items()), (unit.get("id"), None))
        return Slot(
            name, name, unit.find("source"), unit.find("target"), holder, provenance, None, name, True
        )

    def _provenance(self, status: Element, of_unit: Provenance) -> Provenance:
        provenance, origin = of_unit.copy(), status.get("origin").lower()
        provenance.locked |= status.get("locked").lower() in ("true", "1")
        provenance.untranslated |= origin in _UNTRANSLATED
        provenance.learn(_ORIGINS.get(origin))
        if provenance.origin == "mt":
            provenance.engine = status.get("origin-system")
        provenance.rejected |= status.get("conf") in _REJECTED
        provenance.like_our_flag |= status.get("conf") == DEFAULT_STATES.retranslate.trados
        if status.get("conf") in self.confirmed:
            provenance.learn("human")
        return provenance

    def flag_values(self, state: FlagState) -> tuple[str, ...]:
        return (state.trados,)

    def ask_for_review(self, holder: Element) -> None:
        self.splices += markup.set_attribute(holder, "conf", "Draft")
        if holder.get("origin") in _UNTRANSLATED:
            self.splices += markup.set_attribute(holder, "origin", "mt")

    def flag(self, unit: Element, slots: Sequence[Slot], edits: Mapping[int, Edit], states: States) -> None:
        for index, edit in edits.items():
            slot = slots[index]
            if slot.target is None or slot.target.self_closed:
                continue
            identifier = comment_id(_place(unit, slot), self._defined(unit))
            if identifier in self._new_comments:  # the file repeats its ids
                identifier = comment_id(str(slot.target.start), self._defined(unit))
            (self._new_comments[identifier],) = self.write_states([slot], {0: edit}, states)
            prefix, declaration = markup.vendor_name(slot.target, SDL, "sdl")
            name = f"{slot.target.prefix}mrk"
            anchor = f'<{name} mtype="x-sdl-comment"{declaration} {prefix}cid="{identifier}">'
            self.splices += [
                insertion(slot.target.content_start, anchor),
                insertion(slot.target.close, f"</{name}>"),
            ]

    def finish_flagging(self, root: Element) -> None:
        if not self._new_comments:
            return
        info = root.find("sdl:doc-info")
        definitions = info.find("sdl:cmt-defs") if info else None
        parent = definitions or info
        prefix, container = parent.prefix if parent else "", markup.empty_container(parent)
        added = "".join(_definition(*comment, prefix, container) for comment in self._new_comments.items())
        if definitions:
            self.splices.append(markup.add_child(definitions, added, definitions.children()))
            return
        added = f"<{prefix}cmt-defs>{added}</{prefix}cmt-defs>"
        if info:
            self.splices.append(markup.add_child(info, added, info.children("sdl:rep-defs")))
        else:
            self.splices.append(markup.add_child(root, f'<doc-info xmlns="{SDL}">{added}</doc-info>', ()))

    def strip(self, unit: Element, slots: Sequence[Slot]) -> Found:
        """An anchor goes with its comment. It stays while a reply hangs on it."""
        anchored: dict[str, None] = {}
        for mark in unit.descendants():
            if (identifier := mark.get("sdl:cid")) and mark.name == "mrk":
                anchored[identifier] = None
                if self._is_only_ours(unit, identifier):
                    self.splices += markup.unwrap(mark)
        # Retyping a segment can take the anchor and leave the comment.
        usual = (comment_id(_place(unit, slot), ()) for slot in slots)
        anchored |= dict.fromkeys(identifier for identifier in usual if identifier not in self._anchors(unit))
        entries = [entry for identifier in anchored for entry in self._entries(unit, identifier)]
        return self.restore_states(slots, entries + remove_notes(unit.children("note"), (), self.splices))

    def finish_stripping(self, root: Element) -> None:
        comments = root.path(*self.note_containers, "sdl:Comment")
        remove_notes(comments, self.note_containers, self.splices)

    def may_restore(self, holder: Element, entry: RecordEntry) -> bool:
        """Typing makes a segment a draft, so if it is rejected after that, a reviewer rejected it."""
        return holder.get("origin") != "interactive"

    def _defined(self, unit: Element) -> dict[str, Element]:
        if self._definitions is None:
            *_, root = unit.ancestors()
            found = root.path("sdl:doc-info", "sdl:cmt-defs", "sdl:cmt-def")
            self._definitions = {definition.get("id"): definition for definition in found}
        return self._definitions

    def _anchors(self, unit: Element) -> set[str]:
        if self._anchored is None:
            self._anchored = {found.decode("ascii") for found in _OUR_ANCHORS.findall(unit.data)}
        return self._anchored

    def _entries(self, unit: Element, identifier: str) -> list[RecordEntry]:
        return self._thread(unit, identifier)[0]

    def _is_only_ours(self, unit: Element, identifier: str) -> bool:
        return self._thread(unit, identifier)[1]

    def _thread(self, unit: Element, identifier: str) -> tuple[list[RecordEntry], bool]:
        if identifier not in self._threads:
            definition = self._defined(unit).get(identifier)
            if definition is None:
                return [], identifier.startswith(OUR_COMMENT_IDS)
            notes = [our_note(comment) for comment in definition.path("sdl:Comments", "sdl:Comment")]
            entries = [entry for ours in notes if ours for entry in ours.entries[:1]][:1]
            self._threads[identifier] = (
                entries,
                bool(notes) and all(ours and not ours.answer for ours in notes),
            )
        return self._threads[identifier]


def _decoded(name: str) -> str:
    return name.replace("_x0020_", " ")


def _place(unit: Element, slot: Slot) -> str:
    return f"{place_of(unit)}/{slot.key}"


def _definition(identifier: str, remark: note.Remark, prefix: str, container: str) -> str:
    text = markup.escape(note.compose([remark], container=container))
    return (
        f'<{prefix}cmt-def id="{identifier}"><{prefix}Comments><{prefix}Comment '
        f'severity="{_SEVERITIES.get(remark.edit.verdict, "Low")}" user="{note.AUTHOR}" '
        f'date="{COMMENT_TIME:%Y-%m-%dT%H:%M:%S}.0000000+00:00" version="1.0">{text}</{prefix}Comment>'
        f"</{prefix}Comments></{prefix}cmt-def>"
    )
