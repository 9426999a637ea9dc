"""Counts from a rated random sample. Their intervals owe nothing to the model."""

from collections.abc import Sequence

import numpy as np

from qetriage.reliability.counts import CONFIDENCE, Interval, log_factorials

_LEAST_FLAGGED_SHARE = 0.3
_MODEL_WEIGHT = 2  # in the expected count, the model's opinion weighs as much as this many ratings


def draw_sample(flagged: Sequence[bool], lots: Sequence[bytes], size: int) -> list[int]:
    """Indices of a simple random sample of the flagged segments, and of another of the rest.

    `lots` are random keys. The result is in random order, so a sheet that is only rated
    halfway down is still a random sample.
    """
    order = sorted(range(len(lots)), key=lots.__getitem__)
    flags = [index for index in order if flagged[index]]
    rest = [index for index in order if not flagged[index]]
    share = np.clip(len(flags) / max(len(order), 1), _LEAST_FLAGGED_SHARE, 1 - _LEAST_FLAGGED_SHARE)
    from_flags = min(len(flags), max(round(size * share), size - len(rest)))
    drawn = flags[:from_flags] + rest[: size - from_flags]
    return sorted(drawn, key=lambda index: lots[index][::-1])


def audited_count(population: int, outcomes: Sequence[bool], model_expected: float) -> Interval:
    """How many of `population` have the property that `outcomes` records for a random sample of them."""
    rated, found = len(outcomes), sum(outcomes)
    if rated == population:
        return Interval(expected=found, low=found, high=found)
    plausible = _plausible_totals(population, rated, found)
    low, high = int(plausible[0]), int(plausible[-1])
    rate = (found + _MODEL_WEIGHT * model_expected / population) / (rated + _MODEL_WEIGHT)
    expected = float(np.clip(found + rate * (population - rated), low, high))
    return Interval(expected=round(expected, 1), low=low, high=high)


def _plausible_totals(population: int, rated: int, found: int) -> np.ndarray:
    """The totals that Blaker's exact test (Canadian Journal of Statistics, 2000) does not reject."""
    factorials = log_factorials(population)

    def log_ways(size: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        ways = factorials[size] - factorials[chosen] - factorials[np.maximum(size - chosen, 0)]
        return np.where(chosen <= size, ways, -np.inf)

    totals = np.arange(found, population - (rated - found) + 1)[:, None]
    counts = np.arange(rated + 1)
    logs = log_ways(totals, counts) + log_ways(population - totals, rated - counts)
    mass = np.exp(logs - log_ways(np.array(population), np.array(rated)))
    tails = np.minimum(mass.cumsum(axis=1), mass[:, ::-1].cumsum(axis=1)[:, ::-1])
    as_extreme = tails <= tails[:, [found]] * (1 + 1e-9)
    return totals[(mass * as_extreme).sum(axis=1) > 1 - CONFIDENCE, 0]
