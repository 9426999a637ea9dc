"""How well predictions find the tails of a label, after Moreau and Vogel (2014).

Higher is better unless a function takes `lower_is_better`; negate other labels and their predictions.
An undefined measure is None.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

Side = Literal["bottom", "top"]

SIDES: tuple[Side, ...] = ("bottom", "top")
TAIL_SHARES = (0.05, 0.1, 0.2)
WORST_SHARE = 0.1
FLAGGED_SHARE = 0.2


def mean(values: np.ndarray) -> float | None:
    return float(np.mean(values)) if len(values) else None


def mae(gold: np.ndarray, predicted: np.ndarray) -> float | None:
    return mean(np.abs(gold - predicted))


def rmse(gold: np.ndarray, predicted: np.ndarray) -> float | None:
    return math.sqrt(np.mean((gold - predicted) ** 2)) if len(gold) else None


def pearson(first: np.ndarray, second: np.ndarray) -> float | None:
    if len(first) < 2 or np.ptp(first) == 0 or np.ptp(second) == 0:
        return None
    first, second = first - first.mean(), second - second.mean()
    return float(np.clip(first @ second / math.sqrt((first @ first) * (second @ second)), -1, 1))


def ranks(values: np.ndarray) -> np.ndarray:
    """From 1. Equal values share the mean of their ranks."""
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes - 1) / 2)[group]


def spearman(first: np.ndarray, second: np.ndarray) -> float | None:
    return pearson(ranks(first), ranks(second))


def _in_order_of(keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    """`values` by rising key, averaged among equal keys so that the order of the rows cannot matter."""
    _, group, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    return np.repeat(np.bincount(group, weights=values) / sizes, sizes)


def delta_avg(gold: np.ndarray, predicted: np.ndarray) -> float | None:
    """How much better than the mean the best-ranked rows are, over every split into 2 to n/2 quantiles."""
    size = len(gold)
    if size < 4:
        return None
    lead = np.cumsum(_in_order_of(-predicted, gold)) / np.arange(1, size + 1) - gold.mean()
    splits = np.arange(2, size // 2 + 1)
    total = 0.0
    # Splits with one quantile width share a running sum, which avoids quadratic time.
    for width in np.unique(size // splits):
        heads = splits[size // splits == width] - 1
        total += np.sum(np.cumsum(lead[width - 1 :: width])[heads - 1] / heads)
    return float(total / len(splits))


def error_against_distance(gold: np.ndarray, predicted: np.ndarray) -> dict[str, float | None]:
    """Correlation of the absolute error with the label's distance from its mean; near 1 for a timid model."""
    error, offset = np.abs(gold - predicted), gold - gold.mean()
    parts = {"overall": np.ones(len(gold), bool), "above": offset > 0, "below": offset < 0}
    return {name: pearson(error[rows], np.abs(offset[rows])) for name, rows in parts.items()}


def auroc(positive: np.ndarray, suspicion: np.ndarray) -> float | None:
    """The chance that a positive row has a higher `suspicion` than another row. Ties count half."""
    positive = np.asarray(positive, bool)
    hits, others = int(positive.sum()), int((~positive).sum())
    if not hits or not others:
        return None
    return float((ranks(suspicion)[positive].sum() - hits * (hits + 1) / 2) / (hits * others))


def worst(gold: np.ndarray, share: float = WORST_SHARE) -> np.ndarray:
    """The worst `share` of the rows with their ties, but never a row that has the best label."""
    return (gold <= np.quantile(gold, share)) & (gold < gold.max())


def tail_auroc(gold: np.ndarray, score: np.ndarray) -> float | None:
    return auroc(worst(gold), -score)


def recall_at_20(gold: np.ndarray, score: np.ndarray) -> float | None:
    """R@20: the share of the worst tenth that flagging the lowest-scored fifth catches."""
    wanted = worst(gold)
    if not wanted.any():
        return None
    flagged = math.ceil(round(FLAGGED_SHARE * len(gold), 6))
    return float(_in_order_of(score, wanted)[:flagged].sum() / wanted.sum())


@dataclass(frozen=True)
class Tail:
    side: Side  # of quality: the bottom tail of HTER holds its highest values
    share: float
    limit: float  # inclusive
    rows: int  # whose label is in the tail
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None
    lmae_gold: float | None = None
    lmae_pred: float | None = None


def tail(
    gold: np.ndarray,
    predicted: np.ndarray,
    side: Side,
    share: float,
    reference: np.ndarray | None = None,
    lower_is_better: bool = False,
) -> Tail:
    """One tail as a classification. Its limit is a quantile of `reference`, by default of `gold`."""
    reference = gold if reference is None else reference
    low = (side == "bottom") != lower_is_better
    limit = float(np.quantile(reference, share if low else 1 - share))
    within = np.less_equal if low else np.greater_equal
    real, called = within(gold, limit), within(predicted, limit)
    if within(reference, limit).all():  # ties have swallowed the whole range, so there is no tail
        return Tail(side, share, limit, int(real.sum()))
    precision, recall = mean(real[called]), mean(called[real])
    defined = precision is not None and recall is not None
    f1 = float(2 * (real & called).sum() / (real.sum() + called.sum())) if defined else None
    error = np.abs(gold - predicted)
    return Tail(
        side, share, limit, int(real.sum()), precision, recall, f1, mean(error[real]), mean(error[called])
    )


def tails(
    gold: np.ndarray,
    predicted: np.ndarray,
    reference: np.ndarray | None = None,
    lower_is_better: bool = False,
) -> list[Tail]:
    return [
        tail(gold, predicted, side, share, reference, lower_is_better)
        for side in SIDES
        for share in TAIL_SHARES
    ]


@dataclass(frozen=True)
class RiskBin:
    rows: int
    mean_risk: float
    bad_share: float


@dataclass(frozen=True)
class CalibrationFigures:
    mean_risk: float
    bad_share: float
    brier: float
    ece: float  # the mean gap between risk and bad share, over ten bins of equal width
    auroc: float | None
    bins: tuple[RiskBin, ...]


def calibration(bad: np.ndarray, risk: np.ndarray) -> CalibrationFigures:
    place = np.minimum((risk * 10).astype(int), 9)
    members = (place == index for index in np.unique(place))
    bins = tuple(
        RiskBin(int(rows.sum()), float(risk[rows].mean()), float(bad[rows].mean())) for rows in members
    )
    gap = sum(each.rows * abs(each.mean_risk - each.bad_share) for each in bins) / len(risk)
    brier = float(np.mean((risk - bad) ** 2))
    return CalibrationFigures(float(risk.mean()), float(bad.mean()), brier, gap, auroc(bad, risk), bins)


@dataclass(frozen=True)
class PostEditTest:
    rows: int
    win: float  # the share of post-edits that score above their MT; a tie is no win
    mean_rise: float
    gain: float | None  # the mean rise in standard deviations of the label
    t: float | None
    p: float | None  # paired and two-sided


def post_edit_test(machine: np.ndarray, edited: np.ndarray, gold_deviation: float | None) -> PostEditTest:
    """Whether corrections score above the MT they correct. The deviation is on the scores' scale."""
    from scipy.special import stdtr

    rise = edited - machine
    t = p = None
    if len(rise) > 1 and np.ptp(rise) > 0:
        t = float(rise.mean() / rise.std(ddof=1) * math.sqrt(len(rise)))
        p = float(2 * stdtr(len(rise) - 1, -abs(t)))
    gain = float(rise.mean() / gold_deviation) if gold_deviation else None
    return PostEditTest(len(rise), float(np.mean(rise > 0)), float(rise.mean()), gain, t, p)
