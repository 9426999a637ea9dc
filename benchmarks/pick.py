"""The figures of docs/pick.md and the margin of docs/engines.md, and the constants behind them.

python -m benchmarks.pick --data DIR [--model NAME_OR_DIR] [--predictions DIR]
"""

import argparse
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import nnls

from benchmarks.data import add_data_option
from benchmarks.margin import print_margins
from benchmarks.markdown import print_table
from benchmarks.pick_summary import print_coverage, print_rankings
from benchmarks.rivals import Job, read_jobs
from qetriage.estimator import load_estimator
from qetriage.pick.choosing import WEIGHTS, Signals
from qetriage.reliability.profile import load_profile

FOLDS = 5
RESAMPLES = 1000
Losses = Callable[[Job], np.ndarray]


def folds_of(job: Job) -> np.ndarray:
    return np.array([zlib.crc32(document.encode()) // 20 % FOLDS for document in job.documents])


def fit_weights(sets: Sequence[Sequence[Job]], without_fold: int | None = None) -> np.ndarray:
    """Non-negative least squares on each candidate's lead in rated quality. Sets count equally."""
    inputs, outputs = [], []
    for jobs in sets:
        signals, leads = [], []
        for job in jobs:
            kept = ~np.isnan(job.loss) & (folds_of(job) != without_fold)[:, None]
            # The root keeps a few huge penalties from deciding the fit.
            quality = -np.sqrt(job.loss)
            signals.append(job.contest.signals[kept])
            leads.append((quality - np.nanmean(quality, axis=1, keepdims=True))[kept])
        lead = np.concatenate(leads)
        inputs.append(np.concatenate(signals) / np.sqrt(len(lead)))
        outputs.append(lead / lead.std() / np.sqrt(len(lead)))
    weights, _ = nnls(np.concatenate(inputs), np.concatenate(outputs))
    return weights / weights[0]


def at_random(job: Job) -> np.ndarray:
    return np.nanmean(job.loss, axis=1)


def best_system(job: Job) -> np.ndarray:
    """Chosen in hindsight. Where it was not rated, a random system stands in."""
    loss = np.where(np.isnan(job.loss), at_random(job)[:, None], job.loss)
    return loss[:, loss.mean(axis=0).argmin()]


def weighted(weights: Sequence[float]) -> Losses:
    return lambda job: job.loss_of(job.contest.winners(weights=weights))


def cross_fitted(weights_by_fold: Sequence[np.ndarray]) -> Losses:
    return lambda job: np.choose(folds_of(job), [weighted(weights)(job) for weights in weights_by_fold])


def mean_losses(jobs: Sequence[Job], losses: Losses) -> np.ndarray:
    """The mean over language pairs: first as it is, then for each resampling of the documents."""
    totals: dict[str, dict[str, np.ndarray]] = defaultdict(lambda: defaultdict(lambda: np.zeros(2)))
    for job in jobs:
        for document, loss in zip(job.documents, losses(job), strict=True):
            totals[job.pair][document] += loss, 1
    random = np.random.default_rng(0)
    means = []
    for by_document in totals.values():
        sums = np.array(list(by_document.values()))
        draws = random.multinomial(len(sums), [1 / len(sums)] * len(sums), RESAMPLES)
        loss, count = (np.vstack([np.ones(len(sums)), draws]) @ sums).T
        means.append(loss / count)
    return np.mean(means, axis=0)


def print_choices(columns: dict[str, list[Job]], methods: dict[str, Losses]) -> None:
    chance = [mean_losses(jobs, at_random) for jobs in columns.values()]
    rows = [["A random choice", *(f"{loss[0]:.2f}" for loss in chance)]]
    for name, losses in methods.items():
        rows.append([name])
        for jobs, baseline in zip(columns.values(), chance, strict=True):
            loss = mean_losses(jobs, losses)
            saved = 100 * (1 - loss / baseline)
            low, high = np.percentile(saved[1:], [5, 95])
            interval = f" ({low:.0f} to {high:.0f})" if name == "`pick`" else ""
            rows[-1].append(f"{loss[0]:.2f}, {saved[0]:.0f}%{interval}")
    print_table("Mean penalty, and the share saved against a random choice", ["", *columns], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_option(parser)
    parser.add_argument("--model", default="labse")
    parser.add_argument("--predictions", type=Path, help="a folder of that model's scores, as SET.tsv")
    arguments = parser.parse_args()
    jobs = read_jobs(arguments.data, arguments.model, arguments.predictions)
    triples = {name: [part for job in group for part in job.subsets(3)] for name, group in jobs.items()}

    fitting = [sets[name] for sets in (jobs, triples) for name in ("bio-mqm", "wmt21-mqm", "wmt24 fitting")]
    print("Fitted on all folds:", Signals(*fit_weights(fitting).round(1).tolist()), "\nShipped:", WEIGHTS)
    columns = {
        f"`{name}`, {size}": sets[name]
        for name in ("bio-mqm", "wmt21-mqm", "wmt24")
        for size, sets in (("all systems", jobs), ("three", triples))
    }
    methods = {
        "The score alone": weighted(Signals(1, 0, 0, 0)),
        "Agreement alone": weighted(Signals(0, 1, 0, 0)),
        "`pick`": cross_fitted([fit_weights(fitting, fold) for fold in range(FOLDS)]),
        "The shipped weights, which saw the MQM rows": weighted(WEIGHTS),
        "The best system, in hindsight": best_system,
        "The oracle": lambda job: np.nanmin(job.loss, axis=1),
    }
    print_choices(columns, methods)
    print_rankings({name: triples[name] for name in ("bio-mqm", "wmt21-mqm", "wmt24")})
    print_coverage(jobs, triples, load_profile(load_estimator(arguments.model).folder))
    print_margins(jobs)


if __name__ == "__main__":
    main()
