"""Opens whatever a translator was sent, going by its content and never by its name."""

from qetriage.documents.detect import SUFFIXES, open_document
from qetriage.flagging.document import Document, Edit
from qetriage.flagging.limits import DEFAULT_LIMITS, Limits
from qetriage.flagging.states import States

MAX_BYTES = DEFAULT_LIMITS.file_bytes

__all__ = ["MAX_BYTES", "SUFFIXES", "Document", "Edit", "Limits", "States", "open_document"]
