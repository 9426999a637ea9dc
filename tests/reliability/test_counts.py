import numpy as np
import pytest
from scipy.stats import binom, hypergeom

from qetriage.reliability.audit import audited_count, draw_sample
from qetriage.reliability.counts import JobModel, count_distribution, count_interval, logit
from qetriage.reliability.odds import logistic
from qetriage.reliability.profile import Shrinkage
from qetriage.reliability.recall import risk_threshold


def test_equal_independent_risks_give_the_binomial():
    assert count_distribution(np.full((1, 40), 0.25)) == pytest.approx(binom.pmf(range(41), 40, 0.25))


@pytest.mark.parametrize("size", [12, 300, 3000])
def test_intervals_hold_nine_times_in_ten_when_a_job_errs_together(size):
    random = np.random.default_rng(size)
    evidence = random.normal(-2, 1.5, size)
    chances = logistic(evidence + random.normal(0, 0.7, (2000, 1)))
    counts = (random.random(chances.shape) < chances).sum(axis=1)

    interval = count_interval(JobModel(intercept=0, slope=1, spread=0.7).chances(evidence))

    assert (
        0.88 <= np.mean((interval.low <= counts) & (counts <= interval.high)) <= (0.99 if size < 50 else 0.93)
    )
    assert interval.expected == pytest.approx(counts.mean(), rel=0.05)


@pytest.mark.parametrize("risks", [[], [0.0], [1.0], [1.0] * 9, [0.001] * 30, [0.0, 1.0, 0.5]])
def test_an_interval_is_ordered_and_possible(risks):
    interval = count_interval(JobModel(intercept=0, slope=1, spread=1).chances(logit(risks)))
    assert 0 <= interval.low <= interval.expected <= interval.high <= len(risks)


@pytest.mark.parametrize(("population", "rated"), [(400, 35), (60, 15), (20, 19), (1000, 3), (30, 0)])
def test_an_audited_interval_holds_whatever_the_true_count(population, rated):
    intervals = [
        audited_count(population, [True] * found + [False] * (rated - found), model_expected=0)
        for found in range(rated + 1)
    ]
    for truth in range(population + 1):
        holds = [interval.low <= truth <= interval.high for interval in intervals]
        assert hypergeom.pmf(range(rated + 1), population, truth, rated) @ holds >= 0.9 - 1e-9


def test_a_clean_sample_bounds_the_count_without_claiming_none():
    interval = audited_count(350, [False] * 35, model_expected=200)
    assert interval.low == 0
    assert 15 < interval.high < 30


@pytest.mark.parametrize(
    ("flags", "others", "drawn"),
    [(20, 380, (15, 35)), (4, 396, (4, 46)), (390, 10, (40, 10)), (3, 9, (3, 9))],
)
def test_the_sample_is_shared_between_the_flags_and_the_rest(flags, others, drawn):
    random = np.random.default_rng(0)
    sample = draw_sample(
        [True] * flags + [False] * others, [random.bytes(16) for _ in range(flags + others)], 50
    )
    assert len(set(sample)) == len(sample)
    assert (sum(index < flags for index in sample), sum(index >= flags for index in sample)) == drawn


def test_the_recall_threshold_catches_the_wanted_share():
    random = np.random.default_rng(0)
    risks = logistic(random.normal(-2, 1.5, 20_000))
    bad = random.random(len(risks)) < risks
    for percent in (50, 90):
        flagged = risks >= risk_threshold(list(risks), percent, None)
        assert percent / 100 - 0.02 <= flagged[bad].mean() <= percent / 100 + 0.12
    assert risk_threshold(list(risks), 100, None) == risks.min()


def test_a_high_risk_counts_for_less_in_a_good_job_and_none_falls_below_the_floor():
    shrinkage = Shrinkage(floor=0.1, job_weight=0.4)
    in_good_job, in_bad_job = (logistic(shrinkage.evidence([0.5, *[rest] * 99])) for rest in (0.001, 0.6))
    assert in_good_job[0] < 0.5 < in_bad_job[0]
    assert in_good_job[1] == pytest.approx(0.1, abs=0.005)
