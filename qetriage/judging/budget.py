"""Flagging a share of a job, or enough of it for a wanted recall, in place of a threshold of risk."""

import math
from collections.abc import Mapping
from pathlib import Path

from qetriage.judging.rules import JudgeOptions
from qetriage.reliability.recall import risk_threshold


def apply_budget(
    risks: Mapping[int, float], options: JudgeOptions, model_folder: Path | None
) -> set[int] | None:
    """The positions to flag. None when the threshold of risk decides."""
    if risks and options.budget is not None:
        count = math.ceil(round(len(risks) * options.budget / 100, 9))
        # Of equal risks the first come first.
        return set(sorted(risks, key=lambda position: -risks[position])[:count])
    if risks and options.recall is not None:
        threshold = risk_threshold(list(risks.values()), options.recall, model_folder)
        return {position for position, risk in risks.items() if risk >= threshold}
    return None
