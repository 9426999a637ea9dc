"""Rated jobs, judged as `triage` would judge them."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.data import Row, grouped, read_set, segment_of
from qetriage.estimator import load_estimator
from qetriage.pipeline.factory import make_judge
from qetriage.reliability.profile import GOOD_RATING
from qetriage.segment import BAD_RATING, Estimate, Judgement, Translation, Verdict
from qetriage.settings import Settings
from qetriage.system.terminal import progress_bar
from qetriage.tables import read_table
from qetriage.text import prose

SMALLEST_JOB, LARGEST_JOB = 100, 400
_ESTIMATED = ("score", "risk", "worthless_risk", "novelty")


@dataclass(frozen=True, eq=False)
class Job:
    """Rows of one pair, domain and system. The arrays have one value for each judged row."""

    data: str
    pair: str
    domain: str
    rating: np.ndarray
    score: np.ndarray
    risk: np.ndarray
    novelty: np.ndarray
    flagged: np.ndarray
    good: np.ndarray

    def __len__(self) -> int:
        return len(self.rating)

    @property
    def bad(self) -> np.ndarray:
        return self.rating <= BAD_RATING

    @property
    def not_good(self) -> np.ndarray:
        return self.rating < GOOD_RATING


@dataclass(frozen=True)
class RatedJobs:
    fitting: list[Job]  # `mlqe-pe` dev, and half of the `wmt24` documents
    mlqe_test: list[Job]
    wmt24_other: list[Job]
    wmt24_whole: list[Job]


def pooled(jobs: Iterable[Job], field: str) -> np.ndarray:
    return np.concatenate([getattr(job, field) for job in jobs])


def full_sized(jobs: Iterable[Job]) -> list[Job]:
    return [job for job in jobs if len(job) >= SMALLEST_JOB]


def read_jobs(data: Path, model: str, predictions: Path | None) -> RatedJobs:
    wmt24 = read_set(data, "wmt24")
    mlqe = [
        {**row, "domain": "wikipedia", "system": ""}
        for row in read_set(data, "mlqe-pe")
        if row["split"] != "train"
    ]
    wmt24, mlqe = _judged(wmt24, "wmt24", model, predictions), _judged(mlqe, "mlqe-pe", model, predictions)
    return RatedJobs(
        fitting=_jobs("mlqe-pe", (row for row in mlqe if row["split"] == "dev"), split=False)
        + _jobs("wmt24", filter(is_for_fitting, wmt24)),
        mlqe_test=_jobs("mlqe-pe", (row for row in mlqe if row["split"] == "test")),
        wmt24_other=_jobs("wmt24", (row for row in wmt24 if not is_for_fitting(row))),
        wmt24_whole=_jobs("wmt24", wmt24),
    )


def is_for_fitting(row: Row) -> bool:
    return zlib.crc32(row["doc"].encode()) % 4 == 0


def judge_rows(rows: Sequence[Row], name: str, model: str, predictions: Path | None) -> list[Judgement]:
    """Under the default settings. With `predictions`, the estimates come from its `NAME.tsv`."""
    segments = list(map(segment_of, rows))
    estimator = load_estimator(model, cache=predictions is None)
    if predictions:
        known = _read_predictions(predictions / f"{name}.tsv")
        estimator = estimator.using(lambda batches: ([known[each] for each in batch] for batch in batches))
    with progress_bar(name) as start:
        judge = make_judge(Settings(), lambda _: estimator)
        return judge.decide(judge.assess(segments, start(len(segments))))


def _judged(rows: Sequence[Row], name: str, model: str, predictions: Path | None) -> list[Row]:
    """The rows that were not skipped, with their estimates and verdicts as further columns."""
    judgements = judge_rows(rows, name, model, predictions)
    return [
        {**row, "verdict": each.verdict, **{key: getattr(each.estimate, key) for key in _ESTIMATED}}
        for row, each in zip(rows, judgements, strict=True)
        if each.estimate
    ]


def _read_predictions(path: Path) -> dict[Translation, Estimate]:
    table = read_table(path, ("source", "target", *_ESTIMATED))
    texts = zip(table.column("source"), table.column("target"), strict=True)
    numbers = zip(*map(table.numbers, _ESTIMATED), strict=True)
    return {
        Translation(prose.extract(source).prose, prose.extract(target).prose): Estimate(
            score, risk, worthless_risk, novelty=novelty
        )
        for (source, target), (score, risk, worthless_risk, novelty) in zip(texts, numbers, strict=True)
    }


def _jobs(data: str, rows: Iterable[Row], split: bool = True) -> list[Job]:
    """Without `split`, a long run stays one job, since its parts would share one shift."""
    jobs = []
    for (pair, domain, _), group in grouped(rows, "pair", "domain", "system").items():
        count = -(-len(group) // LARGEST_JOB) if split else 1
        for index in range(count):
            part = group[index * len(group) // count : (index + 1) * len(group) // count]
            numbers = (
                np.array([float(row[key]) for row in part]) for key in ("da", "score", "risk", "novelty")
            )
            flagged = np.array([Verdict(row["verdict"]).flagged for row in part])
            good = np.array([row["verdict"] == Verdict.GOOD for row in part])
            jobs.append(Job(data, pair, domain, *numbers, flagged, good))
    return jobs
