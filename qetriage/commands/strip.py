"""`strip`: takes our flags out before delivery."""

from collections.abc import Sequence
from pathlib import Path

from qetriage.commands.exit_status import ExitStatus, locate
from qetriage.pipeline.inputs import find_inputs, refuse_clashes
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
            for segment, message in (*result.drafts, *result.stray_states):
                show(locate(item.path, segment, f"segment {_number(segment)} {message}"))
            for trace in result.traces:
                show(locate(item.path, trace.line, f"removed {trace.what}{trace.where}"))
            counts = f"flags removed: {result.flags_removed:,}, text unchanged: {len(result.unchanged):,}"
            say(f"{out / item.name}: {counts}")
    return status.exit_code


def _number(segment: Segment) -> str:
    return segment.number or segment.id
