import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from qetriage.reliability import measures


@pytest.fixture
def tied():
    random = np.random.default_rng(0)
    gold = random.integers(1, 30, 103).astype(float)
    return gold, (gold + random.normal(0, 8, 103)).round()


def test_correlations_and_auroc_agree_with_the_libraries(tied):
    gold, predicted = tied
    assert measures.pearson(gold, predicted) == pytest.approx(stats.pearsonr(gold, predicted)[0])
    assert measures.spearman(gold, predicted) == pytest.approx(stats.spearmanr(gold, predicted)[0])
    worst = gold <= np.quantile(gold, 0.1)
    assert measures.tail_auroc(gold, predicted) == pytest.approx(roc_auc_score(worst, -predicted))


@pytest.mark.parametrize("size", [4, 5, 17, 100, 103])
def test_delta_avg_follows_its_definition(size):
    gold, predicted = np.random.default_rng(size).normal(size=(2, size))
    ranked = gold[np.argsort(-predicted)]
    by_split = [
        np.mean([ranked[: k * (size // n)].mean() for k in range(1, n)]) - gold.mean()
        for n in range(2, size // 2 + 1)
    ]
    assert measures.delta_avg(gold, predicted) == pytest.approx(np.mean(by_split))


def test_a_constant_prediction_gains_nothing_from_the_order_of_the_rows():
    gold, constant = np.arange(100.0), np.full(100, 49.5)
    assert measures.recall_at_20(gold, constant) == pytest.approx(0.2)
    assert measures.delta_avg(gold, constant) == pytest.approx(0)
    assert measures.tail_auroc(gold, constant) == 0.5
    assert measures.pearson(gold, constant) is None
    assert measures.error_against_distance(gold, constant) == pytest.approx(
        {"overall": 1, "above": 1, "below": 1}
    )


def test_a_tail_includes_its_limit():
    gold, predicted = np.array([1.0, 2, 2, 3, 4]), np.array([2.0, 3, 4, 1, 4])
    tail = measures.tail(gold, predicted, "bottom", 0.2, reference=np.array([2.0, 2, 3, 4, 5]))
    assert (tail.limit, tail.rows, tail.precision) == (2, 3, 0.5)
    assert (tail.recall, tail.f1, tail.lmae_gold, tail.lmae_pred) == pytest.approx((1 / 3, 0.4, 4 / 3, 1.5))


def test_a_tail_that_is_never_predicted_has_no_precision():
    tail = measures.tail(np.arange(10.0), np.full(10, 5.0), "bottom", 0.2)
    assert (tail.precision, tail.recall, tail.f1, tail.lmae_pred) == (None, 0, None, None)


def test_ties_that_swallow_the_range_are_no_perfect_tail():
    rare = np.array([1.0] + [0.0] * 99)
    assert measures.tail(rare, np.zeros(100), "bottom", 0.2, lower_is_better=True).f1 is None
    assert measures.tail_auroc(-rare, -rare) == 1


def test_the_bottom_of_a_lower_is_better_label_is_its_high_end(tied):
    gold, predicted = tied
    mirrored = measures.tails(-gold, -predicted, lower_is_better=True)
    for plain, mirror in zip(measures.tails(gold, predicted), mirrored, strict=True):
        assert (plain.side, plain.f1, plain.limit) == (mirror.side, mirror.f1, pytest.approx(-mirror.limit))


def test_the_post_edit_test_is_paired(tied):
    machine, edited = tied
    test = measures.post_edit_test(machine, edited, gold_deviation=10)
    assert (test.t, test.p) == pytest.approx(tuple(stats.ttest_rel(edited, machine)))
    assert (test.win, test.gain) == pytest.approx((np.mean(edited > machine), np.mean(edited - machine) / 10))


def test_calibration_weighs_bins_by_their_rows():
    result = measures.calibration(np.array([False, False, False, True]), np.array([0.2, 0.2, 0.2, 1.0]))
    assert (result.ece, result.brier, result.mean_risk, result.bad_share) == pytest.approx(
        (0.15, 0.03, 0.4, 0.25)
    )
