"""Reasons to trust the estimates less for one job, and how much they widen its intervals."""

from collections.abc import Sequence

import numpy as np

from qetriage.reliability.profile import Profile

UNUSUAL_NOVELTY = 0.9
WIDENING_PER_DOUBT = 0.15
_ORDINARY_SHARE = 1 - UNUSUAL_NOVELTY


def find_doubts(profile: Profile, pairs: Sequence[str], novelties: Sequence[float]) -> list[str]:
    doubts = []
    if not profile.rests_on:
        doubts.append("This model has not been measured on rated jobs.")
    elif unmeasured := [pair for pair in pairs if pair not in profile.pairs]:
        doubts.append(f"This model was not measured for {', '.join(unmeasured)}.")
    unusual = float(np.mean(np.asarray(novelties) > UNUSUAL_NOVELTY))
    by_chance = 2 * np.sqrt(_ORDINARY_SHARE * (1 - _ORDINARY_SHARE) / len(novelties))
    if unusual > max(3 * _ORDINARY_SHARE, _ORDINARY_SHARE + by_chance):
        doubts.append(
            f"{unusual:.0%} of the segments are unlike the text that the model learnt from "
            f"(about {_ORDINARY_SHARE:.0%} is usual)."
        )
    return doubts


def widening(doubts: Sequence[str]) -> float:
    return 1 + WIDENING_PER_DOUBT * len(doubts)
