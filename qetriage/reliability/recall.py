"""The flags that it takes to catch a wanted share of a job's bad segments."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from qetriage.reliability.profile import Profile, load_profile


def risk_threshold(risks: Sequence[float], percent: float, model_folder: Path | None) -> float:
    """Flagging every risk from this one up is expected to catch `percent` of the bad segments."""
    return threshold_under(load_profile(model_folder), risks, percent)


def threshold_under(profile: Profile, risks: Sequence[float], percent: float) -> float:
    if not len(risks):
        return 1.0
    riskiest_first = np.sort(risks)[::-1]
    caught = np.cumsum(profile.bad_chances(riskiest_first).mean(axis=0))
    return float(riskiest_first[np.searchsorted(caught / caught[-1], percent / 100)])
