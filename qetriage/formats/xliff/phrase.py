"""Phrase (Memsource) MXLIFF. It has no rejected status, so the comment is what its user sees."""

from collections.abc import Sequence

from qetriage.formats.flagging import note
from qetriage.formats.flagging.note import Remark
from qetriage.formats.xliff import markup
from qetriage.formats.xliff.comments import COMMENT_TIME
from qetriage.formats.xliff.tree import PHRASE, Element
from qetriage.formats.xliff.v1 import CORE_CHILDREN, Xliff1


class Phrase(Xliff1):
    vendor = "Phrase"

    def notes(self, unit: Element) -> list[Element]:
        return unit.children("note", "m:comment")

    def add_note(self, unit: Element, remarks: Sequence[Remark]) -> None:
        text = markup.escape(note.compose(remarks, [other.text for other in unit.children("m:comment")]))
        prefix, declaration = markup.vendor_name(unit, PHRASE, "m")
        time = int(COMMENT_TIME.timestamp() * 1000)
        comment = (
            f'<{prefix}comment{declaration} created-at="{time}" created-by="{note.AUTHOR}" '
            f'modified-at="{time}" modified-by="{note.AUTHOR}" resolved="false">{text}</{prefix}comment>'
        )
        self.splices.append(markup.add_child(unit, comment, unit.children(*CORE_CHILDREN, "m:comment")))
