"""memoQ MQXLIFF: one segment to a unit, with its status on the unit."""

from collections.abc import Sequence

from qetriage.formats.flagging import note
from qetriage.formats.flagging.note import Remark
from qetriage.formats.flagging.states import FlagState
from qetriage.formats.xliff import markup, vendors
from qetriage.formats.xliff.comments import COMMENT_TIME, comment_id, place_of
from qetriage.formats.xliff.dialect import UnitNoteDialect
from qetriage.formats.xliff.slot import Provenance, Slot
from qetriage.formats.xliff.tree import MEMOQ, Element
from qetriage.formats.xliff.v1 import Xliff1

# Any other status, known or not, is a person's doing, or a rejection.
_UNTOUCHED = ("", "NotStarted", "PreTranslated", "AssembledFromFragments", "MachineTranslated")


class MemoQ(UnitNoteDialect):
    vendor = "memoQ"
    state_attributes = ("mq:status",)
    confirmed = frozenset({"ManuallyConfirmed", "Reviewer1Confirmed", "Reviewer2Confirmed", "Proofread"})
    note_containers = ("mq:comments",)

    def slots(self, unit: Element) -> list[Slot]:
        source, name = unit.find("source"), unit.get("id")
        provenance = Xliff1.provenance(unit, source)
        _read_status(unit, provenance)
        limit = vendors.length_limit(unit.get("mq:maxlengthchars"), "char")
        number = name if vendors.number(name) else ""
        return [Slot(name, "", source, unit.find("target"), unit, provenance, limit, number)]

    def flag_values(self, state: FlagState) -> tuple[str, ...]:
        return (state.memoq,)

    def ask_for_review(self, holder: Element) -> None:
        self.splices += markup.set_attribute(holder, "mq:status", "MachineTranslated")

    def notes(self, unit: Element) -> list[Element]:
        """Some releases repeat each comment as a standard note."""
        return unit.path("mq:comments", "mq:comment") + unit.children("note")

    def add_note(self, unit: Element, remarks: Sequence[Remark]) -> None:
        comments = unit.find("mq:comments")
        text = markup.escape(note.compose(remarks, container=markup.empty_container(comments)))
        prefix = comments.prefix if comments else markup.prefix_for(unit, MEMOQ)
        taken = {other.get("id") for other in self.notes(unit)}
        identifier = comment_id(f"{place_of(unit)}/{unit.get('mq:segmentguid')}", taken)
        comment = (
            f'<{prefix}comment id="{identifier}" creatoruser="{note.AUTHOR}" '
            f'time="{COMMENT_TIME:%Y-%m-%dT%H:%M:%SZ}" deleted="false" category="0" appliesto="Row" '
            f'origin="User">{text}</{prefix}comment>'
        )
        if comments is None:
            comment = f"<{prefix}comments>{comment}</{prefix}comments>"
        parent = comments or unit
        self.splices.append(markup.add_child(parent, comment, parent.children()))


def _read_status(unit: Element, provenance: Provenance) -> None:
    status, match = unit.get("mq:status"), unit.find("mq:insertedmatch")
    provenance.locked |= unit.get("mq:locked") not in ("", "false")
    provenance.untranslated |= status == "NotStarted"
    if match and match.get("source").startswith("MT /"):
        provenance.engine = match.get("source").removeprefix("MT /").strip()
    if status == "Rejected":
        provenance.rejected = provenance.like_our_flag = True
    elif status not in _UNTOUCHED:
        provenance.learn("human")
    elif status == "MachineTranslated" or provenance.engine or (match and match.get("matchtype") == "1"):
        provenance.learn("mt")
    elif status == "PreTranslated" and (match or vendors.number(unit.get("mq:percent"))):
        provenance.learn("memory-match")
