"""All the measures of one set of predictions: pooled, for each language pair, and with intervals."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

import numpy as np

from qetriage.learning.labels import Label
from qetriage.reliability import measures
from qetriage.reliability.counts import CONFIDENCE

Figures = dict[str, Any]

HEADLINE = ("mae", "rmse", "pearson", "spearman", "delta_avg", "tail_auroc", "recall_at_20")
RESAMPLES = 200
_TAIL_FIGURES = ("precision", "recall", "f1")


@dataclass(frozen=True)
class Sample:
    """One entry for each row in every array."""

    gold: np.ndarray
    predicted: np.ndarray  # on the label's scale
    merit: np.ndarray  # the predictor's own numbers, with higher better
    pairs: np.ndarray
    sources: np.ndarray  # equal numbers for equal sources
    lengths: np.ndarray
    risk: np.ndarray | None = None
    post_edit_merit: np.ndarray | None = None  # NaN where there is no correction

    def only(self, rows: np.ndarray) -> "Sample":
        arrays = (getattr(self, field.name) for field in fields(self))
        return Sample(*(None if array is None else array[rows] for array in arrays))  # type: ignore[arg-type]


@dataclass(frozen=True)
class Yardstick:
    label: Label
    reference: np.ndarray  # the labels that give the tails' limits
    reference_pairs: np.ndarray
    merit_per_unit: float | None = 1.0  # of the label; None when the two scales have no known ratio

    def for_pair(self, pair: str) -> "Yardstick":
        own = self.reference_pairs == pair
        if own.all() or not own.any():
            return self
        return replace(self, reference=self.reference[own], reference_pairs=self.reference_pairs[own])


def numbered_sources(sources: Sequence[str]) -> np.ndarray:
    """A row with no source stands alone."""
    numbers: dict[str | int, int] = {}
    return np.array([numbers.setdefault(source or row, len(numbers)) for row, source in enumerate(sources)])


def onto_scale(merit: np.ndarray, label: Label, reference: np.ndarray) -> np.ndarray:
    """Give each row the label that has the same rank. No row's own label is looked at."""
    share = (measures.ranks(merit) - 0.5) / len(merit)
    return np.quantile(reference, 1 - share if label.lower_is_better else share)


def _core(sample: Sample, yardstick: Yardstick) -> Figures:
    gold, predicted, merit, label = sample.gold, sample.predicted, sample.merit, yardstick.label
    quality = label.sign * gold
    tails = measures.tails(gold, predicted, yardstick.reference, label.lower_is_better)
    return {
        "rows": len(gold),
        "mae": measures.mae(gold, predicted),
        "rmse": measures.rmse(gold, predicted),
        "pearson": measures.pearson(quality, merit),
        "spearman": measures.spearman(quality, merit),
        "delta_avg": measures.delta_avg(quality, merit),
        "tail_auroc": measures.tail_auroc(quality, merit),
        "recall_at_20": measures.recall_at_20(quality, merit),
        "tails": [dict(vars(tail)) for tail in tails],
        "post_edit": _post_edit_test(sample, yardstick),
    }


def _post_edit_test(sample: Sample, yardstick: Yardstick) -> Figures | None:
    if sample.post_edit_merit is None or not (rows := ~np.isnan(sample.post_edit_merit)).any():
        return None
    ratio = yardstick.merit_per_unit
    deviation = sample.merit.std() if ratio is None else sample.gold.std() * ratio
    return asdict(measures.post_edit_test(sample.merit[rows], sample.post_edit_merit[rows], deviation))


def _length_baseline(sample: Sample, yardstick: Yardstick) -> Figures | None:
    """The best straight line through these very rows, which if anything flatters the baseline."""
    if np.ptp(sample.lengths) == 0:
        return None
    line = np.polynomial.Polynomial.fit(sample.lengths, sample.gold, 1)(sample.lengths)
    by_length = replace(sample, predicted=line, merit=yardstick.label.sign * line, post_edit_merit=None)
    return _core(by_length, yardstick)


def _figures(sample: Sample, yardstick: Yardstick) -> Figures:
    bad = yardstick.label.bad(sample.gold)
    calibration = None if bad is None or sample.risk is None else measures.calibration(bad, sample.risk)
    return _core(sample, yardstick) | {
        "error_against_distance": measures.error_against_distance(sample.gold, sample.predicted),
        "calibration": asdict(calibration) if calibration else None,
        "length_baseline": _length_baseline(sample, yardstick),
    }


def _flat(figures: Figures) -> dict[str, float | None]:
    flat = {name: figures[name] for name in HEADLINE}
    for tail in figures["tails"]:
        flat |= {f"{tail['side']}_{tail['share'] * 100:.0f}_{name}": tail[name] for name in _TAIL_FIGURES}
    return flat | {f"post_edit_{name}": (figures["post_edit"] or {}).get(name) for name in ("win", "gain")}


def _mean_of(parts: Sequence[Figures]) -> dict[str, float | None]:
    """Each figure is averaged over the pairs in which it is defined."""
    flats = [_flat(part) for part in parts]
    return {
        name: measures.mean(np.array([flat[name] for flat in flats if flat[name] is not None]))
        for name in flats[0]
    }


def _interval(draws: Sequence[float | None]) -> dict[str, float] | None:
    defined = [draw for draw in draws if draw is not None]
    if len(defined) <= len(draws) / 2:
        return None
    low, high = np.quantile(defined, ((1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2)).tolist()
    return {"low": low, "high": high}


def _bootstrap(sample: Sample, pooled: Yardstick, by_pair: dict[str, Yardstick], resamples: int) -> Figures:
    """Sources are drawn, each with all its rows. The tails' limits stay as they are."""
    random = np.random.default_rng(0)
    _, source = np.unique(sample.sources, return_inverse=True)
    count = source.max() + 1
    members = {pair: np.flatnonzero(sample.pairs == pair) for pair in by_pair}
    draws: dict[str, list[dict[str, float | None]]] = defaultdict(list)
    for _ in range(resamples if count > 1 else 0):
        times = np.bincount(random.integers(count, size=count), minlength=count)[source]
        whole = _core(sample.only(np.repeat(np.arange(len(times)), times)), pooled)
        parts = {
            pair: _core(sample.only(drawn), by_pair[pair])
            for pair, rows in members.items()
            if len(drawn := np.repeat(rows, times[rows]))
        }
        for name, figures in {**parts, "pooled": whole}.items():
            draws[name].append(_flat(figures))
        if parts:
            draws["mean"].append(_mean_of(list(parts.values())))
    return {
        scope: {name: _interval([draw[name] for draw in drawn]) for name in drawn[0]}
        for scope, drawn in draws.items()
    }


def measure(sample: Sample, yardstick: Yardstick, resamples: int = RESAMPLES) -> Figures:
    by_pair = {pair: yardstick.for_pair(pair) for pair in np.unique(sample.pairs).tolist() if pair}
    intervals = _bootstrap(sample, yardstick, by_pair, resamples)
    pairs = {
        pair: _figures(sample.only(sample.pairs == pair), own) | {"intervals": intervals.get(pair, {})}
        for pair, own in by_pair.items()
    }
    mean_of_pairs = None
    if pairs:
        baselines = [figures["length_baseline"] for figures in pairs.values() if figures["length_baseline"]]
        mean_of_pairs = _mean_of(list(pairs.values())) | {
            "length_baseline": _mean_of(baselines) if baselines else None,
            "intervals": intervals.get("mean", {}),
        }
    return _figures(sample, yardstick) | {
        "intervals": intervals.get("pooled", {}),
        "pairs": pairs,
        "mean_of_pairs": mean_of_pairs,
    }
