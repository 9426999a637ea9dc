"""A file with nothing of ours left in it, and what its user should still look at."""

from collections.abc import Iterator

from qetriage.errors import InputError
from qetriage.formats import Document
from qetriage.formats.traces import Trace, find_traces, without_traces
from qetriage.segment import Segment

_DRAFT = "was changed and not confirmed, so it stays a draft, which a build may leave out; confirm it"
_STRAY = "has a state that a flag writes, and no note to undo it from; confirm it, or set its state by hand"


def clean_copy(document: Document, data: bytes) -> tuple[bytes, list[Trace]]:
    """The copy, and the traces that went from it besides the flags. Raises InputError if any must stay."""
    stripped = document.write({})
    if not (traces := traces_beside_flags(stripped, data)):
        return stripped, []
    cleaned = without_traces(stripped)
    if left := traces_beside_flags(cleaned, data):
        more = f" and {len(left) - 1:,} more" if len(left) > 1 else ""
        raise InputError(
            f"could not remove {left[0].what} at line {left[0].line}{left[0].where}{more}, so no copy was "
            "written; delete what `qetriage strip --check` lists, and strip again"
        )
    return cleaned, traces


def traces_beside_flags(stripped: bytes, original: bytes) -> list[Trace]:
    """Those in `stripped`, at the lines that they have in the user's own file."""
    if not (traces := find_traces(stripped)):
        return []
    left = {(trace.members, trace.words) for trace in traces}
    return [trace for trace in find_traces(original) if (trace.members, trace.words) in left] or traces


def drafts(document: Document) -> Iterator[tuple[Segment, str]]:
    return ((document.segments[at], _DRAFT) for at in sorted(document.drafts))


def stray_states(document: Document) -> Iterator[tuple[Segment, str]]:
    return ((document.segments[at], _STRAY) for at in sorted(document.stray_states))
