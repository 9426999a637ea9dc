"""What to do with each segment. The pages' headline, rows, filter and quote all count by this."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from qetriage.report.options import Work
from qetriage.report.schema import ReportEntry
from qetriage.segment import Verdict

# Worst first. Where the quote has a row for the same work, the key is that row's.
LABELS = {
    "scratch": "From scratch",
    "retranslate": "Retranslate",
    "small-fix": "Fix",
    "post-edit": "Post-edit",
    "good": "Read through",
    "dismissed": "Dismissed",
    "skipped": "Skipped",
}
FLAGGED = ("scratch", "retranslate", "small-fix")


@dataclass
class Tally:
    segments: int = 0
    words: int = 0
    elsewhere: Counter[Work] = field(default_factory=Counter)  # those that the quote has in other rows


def action_of(entry: ReportEntry) -> str:
    if entry.verdict is Verdict.SKIPPED and entry.reasons and entry.reasons[0].id == "accepted":
        return "dismissed"
    if entry.verdict is Verdict.RETRANSLATE and entry.note.startswith("Fix"):
        return "small-fix"
    return entry.verdict.value


def tally(entries: Sequence[ReportEntry]) -> dict[str, Tally]:
    """Only the actions that the job has."""
    tallies = {action: Tally() for action in LABELS}
    for entry in entries:
        action = action_of(entry)
        tallies[action].segments += 1
        tallies[action].words += entry.words
        if entry.work != action:
            tallies[action].elsewhere[entry.work] += 1
    return {action: each for action, each in tallies.items() if each.segments}
