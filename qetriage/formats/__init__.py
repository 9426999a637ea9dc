"""Opens whatever a translator was sent, going by its content and never by its name."""

from qetriage.formats.detect import SUFFIXES, open_document
from qetriage.formats.flagging.document import Document, Edit
from qetriage.formats.flagging.limits import DEFAULT_LIMITS, Limits
from qetriage.formats.flagging.states import States

__all__ = ["DEFAULT_LIMITS", "SUFFIXES", "Document", "Edit", "Limits", "States", "open_document"]
