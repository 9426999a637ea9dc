"""From estimates, findings and settings to verdicts and notes. Nothing here reads or writes a file."""

from qetriage.policy.skips import copies_not_translated, skip_reason, skipped
from qetriage.policy.verdicts import decide, riskiest

__all__ = ["copies_not_translated", "decide", "riskiest", "skip_reason", "skipped"]
