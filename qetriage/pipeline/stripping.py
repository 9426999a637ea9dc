"""Takes our flags out of a file. It needs no model and no settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from qetriage.formats import open_document
from qetriage.pipeline.inputs import read_input
from qetriage.pipeline.publish import Published, publish
from qetriage.segment import Segment


@dataclass(frozen=True, slots=True)
class StripResult:
    published: Published
    flags_removed: int
    unchanged: Sequence[Segment]  # flagged, and not edited since


@dataclass(frozen=True, slots=True)
class _CleanCopy:
    data: bytes
    side_files: Mapping[str, bytes] = field(default_factory=dict)


def strip(path: Path, destination: Path) -> StripResult:
    document = open_document(read_input(path))
    published = publish(_CleanCopy(document.write({})), destination)
    unchanged = [document.segments[at] for at, same in sorted(document.old_flags.items()) if same]
    return StripResult(published, len(document.old_flags), unchanged)
