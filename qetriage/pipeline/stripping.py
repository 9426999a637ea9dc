"""Takes our flags out of a file. It needs no model and no settings."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from qetriage.formats import open_document
from qetriage.pipeline.delivery import write_clean_copy
from qetriage.pipeline.inputs import Input, read_input
from qetriage.segment import Segment


@dataclass(frozen=True, slots=True)
class StripResult:
    flags_removed: int
    unchanged: Sequence[Segment]  # flagged, and not edited since


def strip(item: Input, destination: Path) -> StripResult:
    document = open_document(read_input(item.path))
    write_clean_copy(document.write({}), document, destination, item.mode)
    unchanged = [document.segments[at] for at, same in sorted(document.old_flags.items()) if same]
    return StripResult(len(document.old_flags), unchanged)
