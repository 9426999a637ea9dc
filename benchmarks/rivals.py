"""Rated translations of one source by several MT systems, on documents that the model was not trained on."""

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.data import Row, grouped, read_set
from benchmarks.held_out import wmt21_rows
from benchmarks.reliability.jobs import is_for_fitting, judge_rows
from qetriage.pick.contest import Contest
from qetriage.segment import Judgement

SUBSETS = 35


@dataclass(frozen=True, eq=False)
class Job:
    """One pair's documents. `loss` is [segment, system]: the MQM penalty, or 100 minus the rating."""

    pair: str
    documents: np.ndarray
    contest: Contest
    loss: np.ndarray

    @property
    def systems(self) -> int:
        return self.loss.shape[1]

    def loss_of(self, winners: np.ndarray) -> np.ndarray:
        return self.loss[np.arange(len(winners)), winners]

    def among(self, systems: Sequence[int]) -> "Job":
        """Only these systems, on the segments for which two of them at least were rated."""
        loss = self.loss[:, systems]
        rows = np.flatnonzero((~np.isnan(loss)).sum(axis=1) > 1)
        contest = Contest([[self.contest.rows[row][system] for system in systems] for row in rows])
        return Job(self.pair, self.documents[rows], contest, loss[rows])

    def subsets(self, size: int, most: int = SUBSETS) -> list["Job"]:
        chosen = list(itertools.combinations(range(self.systems), size))
        random.Random(0).shuffle(chosen)
        return [job for systems in chosen[:most] if len((job := self.among(systems)).loss)]


def read_jobs(data: Path, model: str, predictions: Path | None) -> dict[str, list[Job]]:
    bio = read_set(data, "bio-mqm", "dev")
    wmt21 = wmt21_rows(data, held_out=True)
    wmt24 = read_set(data, "wmt24")
    parts = {
        "bio-mqm": ("bio-mqm", bio),
        "wmt21-mqm": ("wmt21-mqm", wmt21),
        "wmt24 fitting": ("wmt24", [row for row in wmt24 if is_for_fitting(row)]),
        "wmt24": ("wmt24", [row for row in wmt24 if not is_for_fitting(row)]),
    }
    jobs = {}
    for part, (name, rows) in parts.items():
        rows = [row for row in rows if not row["system"].startswith("ref")]
        judged = zip(rows, judge_rows(rows, name, model, predictions), strict=True)
        jobs[part] = list(_jobs([row | {"judgement": one} for row, one in judged if one.estimate]))
    return jobs


def _jobs(rows: Sequence[Row]) -> Iterator[Job]:
    for row in rows:
        # In wmt21-mqm the prefix tells the news from the talks, which are two jobs.
        row["job"] = str(row["system"].startswith("hyp."))
    for (pair, _), group in grouped(rows, "pair", "job").items():
        systems = sorted({row["system"] for row in group})
        segments = grouped(group, "doc", "source")
        table = [[_by_system(rated).get(system) for system in systems] for rated in segments.values()]
        candidates: list[list[Judgement | None]] = [
            [row and row["judgement"] for row in line] for line in table
        ]
        loss = np.array([[_loss(row) if row else np.nan for row in line] for line in table])
        job = Job(pair, np.array([doc for doc, _ in segments]), Contest(candidates), loss)
        if len(systems) > 1:
            yield job.among(range(len(systems)))


def _by_system(rows: Sequence[Row]) -> dict[str, Row]:
    return {row["system"]: row for row in rows}


def _loss(row: Row) -> float:
    return -float(row["mqm"]) if "mqm" in row else 100 - float(row["da"])
