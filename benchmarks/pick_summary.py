"""Whether what `pick` says is true: its ranking of the engines, and the summary's intervals."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.markdown import print_table
from benchmarks.reliability.jobs import SMALLEST_JOB
from benchmarks.rivals import Job
from qetriage.reliability.counts import count_interval
from qetriage.reliability.familiarity import find_doubts, widening
from qetriage.reliability.profile import Profile
from qetriage.segment import BAD_RATING


class Delivery(NamedTuple):
    """One target for each segment of a `wmt24` job."""

    risks: np.ndarray
    flagged: np.ndarray
    bad: np.ndarray
    widening: float


def print_rankings(sets: dict[str, list[Job]]) -> None:
    rows = []
    for name, jobs in sets.items():
        right: dict[bool, list[bool]] = {True: [], False: []}
        for job in jobs:
            if standings := job.contest.ranking():
                losses = job.loss[job.contest.comparable].mean(axis=0)
                for other in standings[1:]:
                    right[other.clearly_behind].append(losses[standings[0].engine] < losses[other.engine])
        rows.append(
            [f"`{name}`", *(f"{np.mean(calls or np.nan):.0%} of {len(calls)}" for calls in right.values())]
        )
    title = "How often raters also put the first of three engines ahead of another"
    print_table(title, ["", "Called clearly ahead", "Not called clear"], rows)


def print_coverage(jobs: dict[str, list[Job]], triples: dict[str, list[Job]], profile: Profile) -> None:
    """Two engines are the hard case: without agreement, the score decides alone."""
    couples = [part for job in jobs["wmt24"] for part in job.subsets(2, 15)]
    alone = [one for job in jobs["wmt24"] for one in _alone(job, profile)]
    rows = [_coverage("One system, no pick", alone, profile)]
    for name, group in (("two", couples), ("three", triples["wmt24"]), ("all", jobs["wmt24"])):
        picked = [_delivery(job, job.contest.winners(), profile) for job in group]
        rows.append(_coverage(f"Best of {name}", picked, profile))
    header = ["", "Jobs", "Bad, expected", "Bad, rated", "`bad_flagged` held", "`bad_missed` held"]
    print_table("The 90% intervals on `wmt24`", header, rows)


def _delivery(job: Job, winners: np.ndarray, profile: Profile) -> Delivery:
    rated = ~np.isnan(job.loss_of(winners))
    chosen = [job.contest.rows[row][winners[row]] for row in np.flatnonzero(rated)]
    doubts = find_doubts(profile, [job.pair], [one.estimate.novelty for one in chosen])
    return Delivery(
        risks=np.array([one.estimate.risk for one in chosen]),
        flagged=np.array([one.verdict.flagged for one in chosen]),
        bad=100 - job.loss_of(winners)[rated] <= BAD_RATING,
        widening=widening(doubts),
    )


def _alone(job: Job, profile: Profile) -> list[Delivery]:
    size = len(job.loss)
    return [_delivery(job, np.full(size, system), profile) for system in range(job.systems)]


def _coverage(name: str, deliveries: Sequence[Delivery], profile: Profile) -> list[str]:
    figures = []
    for one in (one for one in deliveries if len(one.bad) >= SMALLEST_JOB):
        chances = profile.bad_chances(one.risks, one.widening)
        held = [
            (interval := count_interval(chances[:, part])).low <= one.bad[part].sum() <= interval.high
            for part in (one.flagged, ~one.flagged)
        ]
        figures.append([chances.mean(), one.bad.mean(), *held])
    expected, rated, flagged, missed = np.mean(figures, axis=0)
    return [name, str(len(figures)), f"{expected:.1%}", f"{rated:.1%}", f"{flagged:.0%}", f"{missed:.0%}"]
