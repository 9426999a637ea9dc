"""`strip`: takes our flags out before delivery."""

from collections.abc import Sequence
from pathlib import Path

from qetriage.commands.exit_status import ExitStatus, locate
from qetriage.formats import open_document
from qetriage.pipeline.inputs import find_inputs, read_input, refuse_clashes
from qetriage.pipeline.stripping import strip
from qetriage.segment import Segment
from qetriage.system.terminal import say, show


def strip_paths(paths: Sequence[Path], out: Path) -> int:
    """Returns the exit code."""
    status = ExitStatus()
    inputs = find_inputs(paths, status.fail, leave_out=(out,))
    refuse_clashes(inputs, out)
    for item in inputs:
        with status.handling(item.path):
            result = strip(item, out / item.name)
            for segment in result.unchanged:
                message = f"segment {_number(segment)} was flagged and came back unchanged"
                show(locate(item.path, segment, message))
            counts = f"flags removed: {result.flags_removed:,}, text unchanged: {len(result.unchanged):,}"
            say(f"{out / item.name}: {counts}")
    return status.exit_code


def check_stripped(paths: Sequence[Path]) -> int:
    """Lists the flags that are still there. Returns the exit code."""
    status = ExitStatus()
    for item in find_inputs(paths, status.fail):
        with status.handling(item.path):
            document = open_document(read_input(item.path))
            for position, same in sorted(document.old_flags.items()):
                segment = document.segments[position]
                text = "its text is unchanged" if same else "its text was edited"
                status.found(item.path, segment, f"segment {_number(segment)} still has a flag; {text}")
            if document.has_flags and not document.old_flags:
                status.found(item.path, None, "a note or state of qetriage is still in the file")
    return status.exit_code


def _number(segment: Segment) -> str:
    return segment.number or segment.id
