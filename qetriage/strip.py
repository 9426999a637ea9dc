"""`strip`: takes our flags out before delivery. It needs no model and no settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from qetriage.documents import open_document
from qetriage.inputs import find_inputs, read_input, refuse_clashes
from qetriage.messages import say, show
from qetriage.outcome import Outcome, locate
from qetriage.publish import publish
from qetriage.segment import Segment


@dataclass(frozen=True, slots=True)
class Stripped:
    data: bytes
    side_files: Mapping[str, bytes] = field(default_factory=dict)


def strip_paths(paths: Sequence[Path], out: Path) -> int:
    """Returns the exit code."""
    outcome = Outcome()
    inputs = find_inputs(paths, outcome.fail, leave_out=(out,))
    refuse_clashes(inputs, out)
    for item in inputs:
        with outcome.handling(item.path):
            document = open_document(read_input(item.path))
            published = publish(Stripped(document.write({})), out / item.name)
            unchanged = [document.segments[at] for at, same in sorted(document.old_flags.items()) if same]
            for segment in unchanged:
                show(
                    locate(
                        item.path, segment, f"segment {_number(segment)} was flagged and came back unchanged"
                    )
                )
            counts = f"flags removed: {len(document.old_flags):,}, text unchanged: {len(unchanged):,}"
            say(f"{published.output}: {counts}")
            if published.notice:
                say(published.notice)
    return outcome.exit_code


def check_stripped(paths: Sequence[Path]) -> int:
    """Lists the flags that are still there. Returns the exit code."""
    outcome = Outcome()
    for item in find_inputs(paths, outcome.fail):
        with outcome.handling(item.path):
            document = open_document(read_input(item.path))
            for position, same in sorted(document.old_flags.items()):
                segment = document.segments[position]
                text = "its text is unchanged" if same else "its text was edited"
                outcome.found(item.path, segment, f"segment {_number(segment)} still has a flag; {text}")
            if document.has_flags and not document.old_flags:
                outcome.found(item.path, None, "a note or state of qetriage is still in the file")
    return outcome.exit_code


def _number(segment: Segment) -> str:
    return segment.number or segment.id
