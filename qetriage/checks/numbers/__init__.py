"""Numbers and their units: changed, lost or added."""

from qetriage.checks.numbers.comparing import IDS, check

__all__ = ["IDS", "check"]
