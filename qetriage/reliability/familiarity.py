"""Reasons to trust the estimates less for one job, and how much they widen its intervals."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from qetriage.reliability.profile import Profile

UNUSUAL_NOVELTY = 0.9
WIDENING_PER_DOUBT = 0.15
_ORDINARY_SHARE = 1 - UNUSUAL_NOVELTY


def find_doubts(profile: Profile, pairs: Sequence[str], novelties: ArrayLike) -> list[str]:
    return [*_not_measured(profile, pairs), *unusual_text(novelties)]


def _not_measured(profile: Profile, pairs: Sequence[str]) -> list[str]:
    if not profile.rests_on:
        return ["This model has not been measured on rated jobs."]
    unmeasured = [pair for pair in pairs if pair not in profile.pairs]
    return [f"This model was not measured for {', '.join(unmeasured)}."] if unmeasured else []


def unusual_text(novelties: ArrayLike) -> list[str]:
    unusual = np.asarray(novelties) > UNUSUAL_NOVELTY
    by_chance = 2 * np.sqrt(_ORDINARY_SHARE * (1 - _ORDINARY_SHARE) / len(unusual))
    if unusual.mean() <= max(2 * _ORDINARY_SHARE, _ORDINARY_SHARE + by_chance):
        return []
    return [
        f"{unusual.mean():.0%} of the segments are unlike the text that the model learnt from "
        f"(about {_ORDINARY_SHARE:.0%} is usual)."
    ]


def widening(doubts: Sequence[str]) -> float:
    return 1 + WIDENING_PER_DOUBT * len(doubts)
