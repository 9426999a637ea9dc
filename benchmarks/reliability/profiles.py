"""Builds a model's profile from rated jobs."""

from collections.abc import Sequence
from dataclasses import asdict

from benchmarks.reliability.fitting import Outcomes, fit
from benchmarks.reliability.jobs import Job, RatedJobs, pooled
from qetriage.estimator.protocol import Estimator
from qetriage.reliability import measures
from qetriage.reliability.familiarity import unusual_text, widening
from qetriage.reliability.profile import PairRecord, Profile, Shrinkage, TailRow, shortfall

_RESTS_ON = "rated Wikipedia, support chat, news, social, spoken and literary text"
_DATA = {"mlqe-pe": "MLQE-PE, rated by translators", "wmt24": "WMT24, one rating each"}
_FEWEST_BAD = 10
_SMALLEST_FITTED = 50
# Chosen from a few values each; docs/measurements.md says on what.
_SHRINKAGE = Shrinkage(floor=0.1, job_weight=0.4)
# A job's level says less here: the second witness doubts some kinds of text more than raters do.
_MEANING_SHRINKAGE = Shrinkage(floor=0.1, job_weight=0.1)
_LENIENCY = 1.5


def fit_profile(jobs: RatedJobs, estimator: Estimator, left_out: str = "") -> Profile:
    """`left_out` names a pair or a domain of which the profile is to know nothing."""
    shrinkage = _MEANING_SHRINKAGE if estimator.reads_meaning else _SHRINKAGE
    bad, not_good = [], []
    for job in jobs.fitting:
        if left_out not in (groups := (job.pair, job.domain)) and len(job) >= _SMALLEST_FITTED:
            wider = widening(unusual_text(job.novelty))
            evidence = shrinkage.evidence(job.risk)
            bad.append(Outcomes.of(groups, wider, evidence, job.bad, [job.flagged, ~job.flagged]))
            not_good.append(Outcomes.of(groups, wider, shortfall(job.score), job.not_good, [job.good]))
    # Where both sets have a pair, wmt24 stands, as the one less like the training data.
    records = {}
    for held_out in (jobs.mlqe_test, jobs.wmt24_other):
        known = [job for job in held_out if left_out not in (job.pair, job.domain)]
        records |= {
            pair: _record([job for job in known if job.pair == pair]) for pair in {j.pair for j in known}
        }
    return Profile(
        model_identity=estimator.identity,
        rests_on=_RESTS_ON,
        shrinkage=shrinkage,
        bad=fit(bad, _LENIENCY),
        not_good=fit(not_good, _LENIENCY),
        pairs=dict(sorted(records.items())),
    )


def _record(jobs: Sequence[Job]) -> PairRecord:
    bad, risk = pooled(jobs, "bad"), pooled(jobs, "risk")
    riskiest = (-risk).argsort(kind="stable")[: len(risk) // 5]
    tails = measures.tails(pooled(jobs, "rating"), pooled(jobs, "score"))
    return PairRecord(
        data=_DATA[jobs[0].data],
        segments=len(bad),
        bad_share=round(bad.mean(), 3),
        caught_in_riskiest_fifth=round(bad[riskiest].sum() / bad.sum(), 3)
        if bad.sum() >= _FEWEST_BAD
        else None,
        tails=[TailRow(**{key: _rounded(value) for key, value in asdict(tail).items()}) for tail in tails],
    )


def _rounded(value: object) -> object:
    return round(value, 3) if isinstance(value, float) else value
