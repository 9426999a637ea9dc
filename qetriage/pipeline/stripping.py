"""Takes our flags out of a file. It needs no model and no settings."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from qetriage.formats import open_document
from qetriage.formats.traces import Trace
from qetriage.pipeline.cleaning import clean_copy, drafts, stray_states
from qetriage.pipeline.delivery import write_clean_copy
from qetriage.pipeline.inputs import Input, read_input
from qetriage.segment import Segment


@dataclass(frozen=True, slots=True)
class StripResult:
    flags_removed: int
    unchanged: Sequence[Segment]  # flagged, and not edited since
    drafts: Sequence[tuple[Segment, str]]  # each with what to tell the user
    stray_states: Sequence[tuple[Segment, str]]
    traces: Sequence[Trace]  # removed besides the flags


def strip(item: Input, destination: Path) -> StripResult:
    data = read_input(item.path)
    document = open_document(data)
    cleaned, traces = clean_copy(document, data)
    write_clean_copy(cleaned, document, destination, item.mode)
    unchanged = [document.segments[at] for at, same in sorted(document.old_flags.items()) if same]
    return StripResult(
        len(document.old_flags), unchanged, list(drafts(document)), list(stray_states(document)), traces
    )
