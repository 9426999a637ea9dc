"""From estimates, findings and settings to verdicts and notes. Nothing here reads or writes a file."""

from qetriage.policy.skips import copies_not_translated, keyed, skip_reason, skipped
from qetriage.policy.verdicts import WORTHLESS, allow_for_copies, decide, riskiest

__all__ = [
    "WORTHLESS",
    "allow_for_copies",
    "copies_not_translated",
    "decide",
    "keyed",
    "riskiest",
    "skip_reason",
    "skipped",
]
