"""How much higher an answer has to score before raters agree that it beats a flagged target.

Every other system's translation of a flagged segment stands in for a second engine's answer.
"""

from collections.abc import Sequence

import numpy as np

from benchmarks.markdown import print_table
from benchmarks.rivals import Job
from qetriage.engines.settings import DEFAULT_MARGIN
from qetriage.pick.contest import SOUND
from qetriage.segment import Verdict

BAND = 5
BETTER_PER_WORSE = 2


def offers(jobs: Sequence[Job]) -> tuple[np.ndarray, np.ndarray]:
    """For each flagged target and each sound rival: the rise in score, and in rated quality."""
    found = []
    for job in jobs:
        contest = job.contest
        for row, scores, faults, loss in zip(
            contest.rows, contest.scores, contest.faults, job.loss, strict=True
        ):
            present = [(at, one) for at, one in enumerate(row) if one]
            found += [
                (scores[new] - scores[old], loss[old] - loss[new])
                for old, flagged in present
                if flagged.verdict.flagged
                for new, rival in present
                if faults[new] == SOUND
                and rival.verdict is not Verdict.SCRATCH
                and rival.segment.target != flagged.segment.target
            ]
    rises, gains = np.array(found).reshape(-1, 2).T
    return rises, gains


def print_margins(jobs: dict[str, list[Job]]) -> None:
    rises, gains = offers(jobs["wmt24 fitting"])
    bands = {low: gains[(rises >= low) & (rises < low + BAND)] for low in range(0, 30, BAND)}
    rows = [[f"{low} to {low + BAND}", *_outcomes(band)] for low, band in bands.items()]
    print_table(
        "On the fitting documents", ["Rise in score", "Answers", "Better", "Worse", "Mean gain"], rows
    )
    enough = (low for low, band in bands.items() if (band > 0).sum() > BETTER_PER_WORSE * (band < 0).sum())
    print(f"\nMargin fitted: {next(enough, None)}; shipped: {DEFAULT_MARGIN:g}")

    rows = []
    for name in ("wmt24", "bio-mqm", "wmt21-mqm"):
        rises, gains = offers(jobs[name])
        rows.append([f"`{name}`", str(len(gains)), *_outcomes(gains[rises >= DEFAULT_MARGIN])])
    print_table("With the shipped margin", ["", "Answers", "Taken", "Better", "Worse", "Mean gain"], rows)


def _outcomes(gains: np.ndarray) -> list[str]:
    if not len(gains):
        return ["0", "", "", ""]
    return [str(len(gains)), f"{np.mean(gains > 0):.0%}", f"{np.mean(gains < 0):.0%}", f"{gains.mean():.1f}"]
