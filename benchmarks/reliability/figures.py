"""How often the summary's claims hold on rated jobs, as Markdown tables."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from benchmarks.markdown import print_table
from benchmarks.reliability.jobs import Job, RatedJobs, full_sized, pooled
from qetriage.judging.rules import Rules
from qetriage.reliability.audit import audited_count, draw_sample
from qetriage.reliability.counts import CONFIDENCE, Interval, count_interval, logit
from qetriage.reliability.familiarity import find_doubts, widening
from qetriage.reliability.odds import logistic
from qetriage.reliability.profile import Profile
from qetriage.reliability.recall import threshold_under
from qetriage.report.options import ReportOptions

_AUDITS_PER_JOB = 10
_COUNTS = ("bad", "bad_flagged", "bad_missed", "not_good")


def print_coverage(jobs: RatedJobs, without: Callable[[str], Profile]) -> None:
    """`without` gives the profile fitted with a pair or a domain left out, or with nothing left out."""
    whole = full_sized(jobs.wmt24_whole)
    cases: list[tuple[str, Sequence[Job], str]] = [
        ("`wmt24`, pair left out", whole, "pair"),
        ("`mlqe-pe` test, pair left out", jobs.mlqe_test, "pair"),
        ("`wmt24` other documents, pair left out", full_sized(jobs.wmt24_other), "pair"),
        ("`wmt24` other documents, as shipped", full_sized(jobs.wmt24_other), ""),
        ("`mlqe-pe` test, as shipped", jobs.mlqe_test, ""),
    ]
    for domain in sorted({job.domain for job in whole + jobs.mlqe_test}):
        members = [job for job in whole + jobs.mlqe_test if job.domain == domain]
        cases.append((f"{domain}, domain left out", members, "domain"))
    rows = []
    for label, members, left_out in cases:
        claims = np.array([_claims(job, without(left_out and getattr(job, left_out))) for job in members])
        low, high, truth = claims.transpose(2, 1, 0)
        held = [f"{share:.0%}" for share in ((low <= truth) & (truth <= high)).mean(axis=1)]
        at, sizes = _COUNTS.index("bad_missed"), np.array([(~job.flagged).sum() for job in members])
        score = interval_score(low[at], high[at], truth[at])
        ratios = [score / best_constant_score(truth[at], scale) for scale in (np.ones(len(sizes)), sizes)]
        rows.append([label, str(len(members)), *held, *(f"{ratio:.2f}" for ratio in ratios)])
    counts = [f"`{name}`" for name in _COUNTS]
    header = ["Jobs from", "Jobs", *counts, "Against a constant count", "Against a constant share"]
    print_table("How often the 90% intervals held", header, rows)


def _claims(job: Job, profile: Profile) -> list[tuple[int, int, int]]:
    """The low end, the high end and the truth of each count."""
    wider = widening(find_doubts(profile, [job.pair], job.novelty))
    bad, not_good = profile.bad_chances(job.risk, wider), profile.not_good_chances(job.score, wider)
    counted = [(bad, job.bad, among) for among in (np.full(len(job), True), job.flagged, ~job.flagged)]
    claims = []
    for chances, truth, among in (*counted, (not_good, job.not_good, job.good)):
        interval = count_interval(chances[:, among])
        claims.append((interval.low, interval.high, truth[among].sum()))
    return claims


def interval_score(low: np.ndarray, high: np.ndarray, truth: np.ndarray) -> float:
    """Gneiting and Raftery's: the width, plus 20 for each unit by which a 90% interval misses."""
    missed_by = np.maximum(low - truth, 0) + np.maximum(truth - high, 0)
    return float(np.mean(high - low + 2 / (1 - CONFIDENCE) * missed_by))


def best_constant_score(truth: np.ndarray, scale: np.ndarray) -> float:
    """Of all intervals that are two constants times `scale`. The best ends are observed values."""
    ends = np.unique(truth / np.maximum(scale, 1))
    return min(interval_score(low * scale, high * scale, truth) for low in ends for high in ends[ends >= low])


def print_flags(jobs: RatedJobs) -> None:
    rows = []
    for label, members in _sets(jobs):
        bad, flagged = pooled(members, "bad"), pooled(members, "flagged")
        shares = (pooled(members, "risk").mean(), bad.mean(), flagged.mean(), flagged[bad].mean())
        lift = bad[flagged].mean() / bad.mean()
        rows.append([label, f"{len(bad):,}", *(f"{share:.1%}" for share in shares), f"{lift:.1f}"])
    header = ["Pooled", "Segments", "Mean risk", "Bad", "Flagged", "Bad caught", "Times chance"]
    print_table("The flags", header, rows)


def print_recall(jobs: RatedJobs, profile: Profile) -> None:
    rows = []
    for label, members in _sets(jobs)[1:]:
        cells, bad = [], pooled(members, "bad")
        for wanted in (50, 75, 90):
            chosen = np.concatenate(
                [job.risk >= threshold_under(profile, job.risk, wanted) for job in members]
            )
            cells.append(f"{chosen[bad].mean():.0%} caught, {chosen.mean():.0%} flagged")
        rows.append([label, *cells])
    print_table("A wanted recall", ["Pooled", "`--recall 50`", "`--recall 75`", "`--recall 90`"], rows)


def _sets(jobs: RatedJobs) -> list[tuple[str, list[Job]]]:
    return [
        ("`wmt24`", jobs.wmt24_whole),
        ("`wmt24` other documents", jobs.wmt24_other),
        ("`mlqe-pe` test", jobs.mlqe_test),
    ]


def print_audits(jobs: RatedJobs) -> None:
    random = np.random.default_rng(0)
    models: dict[str, Callable[[np.ndarray], np.ndarray]] = {
        "as it is": lambda risk: risk,
        "odds divided by 10": lambda risk: logistic(logit(risk) - np.log(10)),
        "odds times 10": lambda risk: logistic(logit(risk) + np.log(10)),
        "risks shuffled": random.permutation,
    }
    members, rows = full_sized(jobs.wmt24_whole) + jobs.mlqe_test, []
    for label, distort in models.items():
        outcomes = [
            _audit(job.bad, distort(job.risk) >= Rules().flag_risk, random)
            for job in members
            for _ in range(_AUDITS_PER_JOB)
        ]
        *held, width = np.mean(outcomes, axis=0)
        rows.append([label, str(len(outcomes)), *(f"{share:.0%}" for share in held), f"{width:.0f}"])
    header = ["Model", "Audits", "`bad`", "`bad_flagged`", "`bad_missed`", "Mean width of the last"]
    print_table("After an audit", header, rows)


def _audit(bad: np.ndarray, flagged: np.ndarray, random: np.random.Generator) -> list[float]:
    lots = [lot.tobytes() for lot in random.integers(256, size=(len(bad), 16), dtype=np.uint8)]
    rated = np.isin(np.arange(len(bad)), draw_sample(flagged.tolist(), lots, ReportOptions().audit_size))
    right, missed = (
        _audited(among.sum(), (among & rated).sum(), bad[among & rated].sum())
        for among in (flagged, ~flagged)
    )
    return [
        right.low + missed.low <= bad.sum() <= right.high + missed.high,
        right.low <= bad[flagged].sum() <= right.high,
        missed.low <= bad[~flagged].sum() <= missed.high,
        missed.high - missed.low,
    ]


@cache
def _audited(population: int, rated: int, found: int) -> Interval:
    return audited_count(population, [index < found for index in range(rated)], model_expected=0)
