"""What the meaning model's outputs stand for."""

from typing import get_args

from qetriage.segment import Change

CHANGES: tuple[Change, ...] = get_args(Change)

# For a pair. Each token has one output: that the other side does not say this.
CHANGED, RATING, BAD, WORTHLESS, HTER, PENALTY = range(6)
KINDS = slice(6, 6 + len(CHANGES))
PAIR_OUTPUTS = KINDS.stop
