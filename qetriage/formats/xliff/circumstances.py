"""What a unit says around its text: the context in which it is used, and whether it is finished."""

from qetriage.formats.xliff.slot import Slot
from qetriage.formats.xliff.tree import Element

# A label this short may be a verb in one place and a noun in another.
LONGEST_AMBIGUOUS = 3
_PLACES = ("sourcefile", "linenumber")


def context_of(unit: Element, source: str) -> str:
    """Names and notes are on every unit of some files, so they count only where the source is ambiguous."""
    groups = [group for group in unit.children("context-group") if "location" not in group.get("purpose")]
    contexts = [each for group in groups for each in group.children("context")]
    stated = [each.text for each in contexts if each.get("context-type") not in _PLACES]
    notes = unit.children("note") + unit.path("notes", "note")
    stated += [
        each.text for each in notes if (each.get("from") or each.get("category")) in ("meaning", "context")
    ]
    if not stated and len(source.split()) <= LONGEST_AMBIGUOUS:
        stated = [unit.get("resname") or unit.get("name"), *(each.text for each in notes)]
    return " ".join(" ".join(stated).split())


def is_draft(slot: Slot) -> bool:
    provenance = slot.provenance
    if provenance.rejected or provenance.stage == "untranslated":
        return True
    state = slot.holder.get("state") if slot.holder else ""
    return state.startswith(("needs-", "new")) or (
        provenance.origin == "mt" and provenance.stage != "translated"
    )
