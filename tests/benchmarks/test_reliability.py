import numpy as np
import pytest

from benchmarks.reliability.figures import best_constant_score, interval_score
from benchmarks.reliability.fitting import Outcomes, fit
from qetriage.estimator import SHIPPED, load_estimator
from qetriage.reliability.odds import logistic
from qetriage.reliability.profile import load_profile


def simulated_jobs(domain_shifts):
    random, jobs = np.random.default_rng(0), []
    for index in range(120):
        domain = index % len(domain_shifts)
        evidence = random.normal(random.normal(-1.5, 0.7), 1.2, 250)
        log_odds = -0.5 + 0.7 * evidence + domain_shifts[domain] + random.normal(0, 0.5)
        failed = random.random(250) < logistic(log_odds)
        parts = [evidence > -0.7, evidence <= -0.7]
        jobs.append(Outcomes.of([f"pair {index % 5}", f"domain {domain}"], 1, evidence, failed, parts))
    return jobs


def test_the_fit_recovers_the_model_that_made_the_jobs():
    model = fit(simulated_jobs([0, 0]), leniency=1)
    assert (model.intercept, model.slope, model.spread) == pytest.approx((-0.5, 0.7, 0.5), abs=0.1)


def test_the_spread_allows_for_a_domain_that_was_never_seen():
    spread_over_both_domains = np.hypot(0.5, 0.7)
    assert fit(simulated_jobs([-0.7, 0.7]), leniency=1).spread > 1.2 * spread_over_both_domains


def test_the_interval_score_charges_for_width_and_for_misses():
    truth = np.array([0, 5, 12])
    assert interval_score(np.full(3, 2), np.full(3, 10), truth) == pytest.approx(8 + 20 * (2 + 2) / 3)
    assert best_constant_score(truth, np.ones(3)) == 12


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_model_has_intervals_fitted_to_its_own_weights(name):
    estimator = load_estimator(name)
    fitted_to = load_profile(estimator.folder).model_identity
    assert fitted_to == estimator.identity, f"run: python -m benchmarks.reliability --model {name} --write"
