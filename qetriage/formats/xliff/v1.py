"""XLIFF 1.2, and the 1.0 and 1.1 files that still turn up."""

from collections.abc import Sequence

from qetriage.formats.flagging import note
from qetriage.formats.flagging.note import RecordEntry, Remark
from qetriage.formats.flagging.states import DEFAULT_STATES, FlagState
from qetriage.formats.xliff import markup, vendors
from qetriage.formats.xliff.dialect import UnitNoteDialect
from qetriage.formats.xliff.inline import is_protected, plain_text
from qetriage.formats.xliff.slot import Provenance, Slot, with_distinct_keys
from qetriage.formats.xliff.tree import Element
from qetriage.segment import LengthLimit

# The schema wants all of these before any vendor's element.
CORE_CHILDREN = (
    "source",
    "seg-source",
    "target",
    "context-group",
    "count-group",
    "prop-group",
    "note",
    "alt-trans",
)
CONFIRMED = frozenset({"final", "signed-off"})
FROM_SCRATCH = DEFAULT_STATES.scratch.qualifier


class Xliff1(UnitNoteDialect):
    state_attributes = ("state", "state-qualifier")
    confirmed = CONFIRMED

    def slots(self, unit: Element) -> list[Slot]:
        source, target, limit = unit.find("source"), unit.find("target"), _limit(unit)
        pairs = paired_marks(unit)
        if not pairs or has_words_outside(target, pairs):
            return [Slot(unit.get("id"), "", source, target, target, self.provenance(unit, source), limit)]
        slots, of_unit = [], self.provenance(unit, None)
        for source_mark, target_mark in pairs:
            provenance = of_unit.copy()
            provenance.locked |= is_protected(source_mark)
            vendors.read_mark(target_mark, provenance)
            key = source_mark.get("mid")
            name = unit.get("id") if len(pairs) == 1 else f"{unit.get('id')}/{key}"
            slots.append(
                Slot(name, key, source_mark, target_mark, target, provenance, limit, "", target_mark is None)
            )
        return with_distinct_keys(slots)

    @staticmethod
    def provenance(unit: Element, source: Element | None) -> Provenance:
        provenance = Provenance(locked=unit.inherited("translate") == "no" or is_protected(source))
        if target := unit.find("target"):
            state, qualifier = target.get("state").strip(), target.get("state-qualifier")
            provenance.untranslated = state == "new"
            vendors.read_qualifier(qualifier, provenance)
            provenance.like_our_flag = qualifier in (DEFAULT_STATES.retranslate.qualifier, FROM_SCRATCH)
            # Engines and flags write `needs-translation` too, and then say more in the qualifier.
            if state == "translated" or state.startswith("needs-review"):
                provenance.stage = "translated"
            elif state in ("needs-translation", "needs-l10n") and not qualifier:
                provenance.stage = "untranslated"
            if state in CONFIRMED:
                provenance.learn("human")
        if unit.get("approved") == "yes":
            provenance.learn("human")
        vendors.read_unit(unit, provenance)
        return provenance

    def flag_values(self, state: FlagState) -> tuple[str, ...]:
        return state.state, state.qualifier

    def ask_for_review(self, holder: Element) -> None:
        self.splices += markup.set_attribute(holder, "state", "needs-review-translation")

    def may_restore(self, holder: Element, entry: RecordEntry) -> bool:
        """A reviewer's rejection has the same state as ours, and a reason of its own."""
        qualifier = holder.get("state-qualifier")
        return not qualifier.startswith("rejected-") or entry.wrote(1, qualifier)

    def our_qualified(self, unit: Element) -> list[Element]:
        return [target for target in unit.children("target") if target.get("state-qualifier") == FROM_SCRATCH]

    def notes(self, unit: Element) -> list[Element]:
        return unit.children("note")

    def add_note(self, unit: Element, remarks: Sequence[Remark]) -> None:
        text = markup.escape(note.compose(remarks, [other.text for other in self.notes(unit)]))
        element = f'<{unit.prefix}note from="{note.AUTHOR}">{text}</{unit.prefix}note>'
        self.splices.append(markup.add_child(unit, element, unit.children(*CORE_CHILDREN)))


def paired_marks(unit: Element) -> list[tuple[Element, Element | None]]:
    """The segments of `seg-source`, each with the target's segment of the same `mid`."""
    sources = _marks(unit.find("seg-source")) or _marks(unit.find("source"))
    marks = _marks(unit.find("target"))
    targets: dict[str, list[Element]] = {}
    for mark in reversed(marks):
        targets.setdefault(mark.get("mid"), []).append(mark)
    if len(marks) == len(sources) and any(mark.get("mid") not in targets for mark in sources):
        return list(zip(sources, marks, strict=True))  # Okapi renumbers the segments that it rewrites
    return [(mark, found.pop() if (found := targets.get(mark.get("mid"))) else None) for mark in sources]


def _marks(element: Element | None) -> list[Element]:
    marks = []
    for child in element.children() if element else ():
        marks += [child] if child.name == "mrk" and child.get("mtype") == "seg" else _marks(child)
    return marks


def has_words_outside(target: Element | None, pairs: Sequence[tuple[Element, Element | None]]) -> bool:
    """Some tools fill the target and ignore the source's segments."""
    inside = "".join(plain_text(mark) for _, mark in pairs)
    whole = plain_text(target)
    return len(whole) > len(inside) and sum(map(str.isalnum, whole)) > sum(map(str.isalnum, inside))


def _limit(unit: Element) -> LengthLimit | None:
    """Without a `size-unit`, a width is in pixels."""
    size_unit = unit.inherited("size-unit")
    width = vendors.length_limit(unit.inherited("maxwidth"), size_unit) if size_unit else None
    return width or vendors.length_limit(unit.inherited("maxbytes"), "byte") or vendors.phrase_limit(unit)
