"""One file with the best target for each segment, from several engines' versions of a job."""

from qetriage.pick.merging import Version, merge

__all__ = ["Version", "merge"]
