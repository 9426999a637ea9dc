import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from qetriage.errors import ModelError
from qetriage.estimator import load_estimator
from qetriage.estimator.label_head import load_label_head
from qetriage.learning.labels import LabelRequest
from qetriage.learning.rows import Row, Rows
from qetriage.learning.train.training import fit
from qetriage.reliability import measures
from qetriage.reliability.odds import logistic
from qetriage.segment import Estimate, Pair, Translation
from tests.learning.made_up import damaged, write_table

pytestmark = pytest.mark.slow

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture
def train(qetriage, tiny_model, tmp_path):
    def run(rows, label, *options):
        table = write_table(tmp_path / "train.tsv", rows)
        return qetriage("train", table, "--label", label, "--out", "own", "--model", tiny_model, *options)

    return run


def invented_features(count, seed=0):
    features = np.random.default_rng(seed).normal(size=(count, 8))
    features[:, 1] = -2 - features[:, 0]
    features[:, 0] = 70 + 10 * features[:, 0]
    return features


def fitted(features, labels, name="da", sources=None):
    sources = map(str, range(len(labels)) if sources is None else sources)
    rows = Rows(
        "", [Row(label, Pair("en", "de"), source) for label, source in zip(labels, sources, strict=True)]
    )
    return fit(rows, features, LabelRequest(name).describe(labels), "base")


def applied(head, features):
    return head.apply(features, [Estimate(row[0], float(logistic(row[1])), 0.01) for row in features])


@pytest.mark.parametrize(("label", "tolerance"), [("da", 12), ("hter", 0.12)])
def test_a_trained_model_predicts_unseen_rows_on_the_labels_scale(
    train, qetriage, tmp_path, label, tolerance
):
    assert train(damaged(150), label, "--json").json["better_than_shipped"]
    moved = shutil.move(tmp_path / "own", tmp_path / "moved")
    unseen = damaged(40, seed=1)
    table = write_table(tmp_path / "test.tsv", unseen)
    lines = qetriage("score", table, "--model", moved).out.splitlines()
    error = np.mean(
        [abs(json.loads(line)["predicted"] - row[label]) for line, row in zip(lines, unseen, strict=True)]
    )
    assert error < tolerance
    figures = qetriage("evaluate", table, "--label", label, "--model", moved, "--json", "--resamples", 0).json
    assert figures["mae"] == pytest.approx(error, rel=0.01)
    assert figures["post_edit"]["win"] > 0.8


def test_random_labels_are_said_to_be_no_better_and_leave_the_risk_alone():
    features = invented_features(200)
    training = fitted(features, np.random.default_rng(1).uniform(0, 100, 200))
    assert "no better than the shipped model" in training.figures["conclusions"][0]
    assert [each.risk for each in applied(training.head, features)] == pytest.approx(logistic(features[:, 1]))


def test_labels_that_the_shipped_score_explains_are_no_gain():
    features = invented_features(300)
    labels = features[:, 0] - 10 + np.random.default_rng(1).normal(0, 8, 300)
    assert not fitted(features, labels).figures["better_than_shipped"]


def test_copies_of_a_source_cannot_pass_for_learning():
    labels = np.random.default_rng(1).uniform(0, 100, 40)
    training = fitted(np.tile(invented_features(40), (6, 1)), np.tile(labels, 6), sources=list(range(40)) * 6)
    assert training.figures["pearson"] < 0.6
    assert not training.figures["better_than_shipped"]


def test_a_stricter_client_gets_a_risk_that_is_true_for_them_and_tails_that_are_found():
    features = invented_features(2400)
    labels = np.clip(
        features[:, 0] - 15 + 8 * features[:, 2] + np.random.default_rng(1).normal(0, 8, 2400), 0, 100
    )
    training = fitted(features[:400], labels[:400])
    estimates, unseen = applied(training.head, features[400:]), labels[400:]
    assert np.mean([each.risk for each in estimates]) == pytest.approx(np.mean(unseen <= 50), abs=0.04)
    predicted = np.array([each.predicted for each in estimates])
    assert training.figures["stretch"] > 1
    assert measures.tail(unseen, predicted, "bottom", 0.05).recall > 0.4


def test_a_few_very_long_times_do_not_spoil_the_rest():
    features = invented_features(300)
    seconds = np.exp(3 + 0.7 * features[:, 2])
    recorded = np.where(np.arange(300) % 100 == 0, 3600, seconds)
    predicted = [each.predicted for each in applied(fitted(features, recorded, "seconds").head, features)]
    assert np.median(np.abs(predicted - seconds) / seconds) < 0.25


def test_an_unknown_labels_direction_follows_the_scores_and_is_announced():
    features = invented_features(100)
    training = fitted(features, 100 - features[:, 0], "mine")
    assert training.head.lower_is_better
    assert "Took lower mine to be better" in training.figures["notes"][-1]


def test_rows_sent_for_rewriting_teach_nothing(train, tmp_path):
    rows = [row | {"sent_for_rewriting": int(place < 10)} for place, row in enumerate(damaged(40))]
    assert train(rows, "hter", "--json").json["rows"] == 30
    first = load_estimator(str(tmp_path / "own")).identity
    train([row | {"hter": 1.0} for row in rows[:10]] + rows[10:], "hter")
    assert load_estimator(str(tmp_path / "own")).identity == first
    assert train(rows, "da", "--json").json["rows"] == 40


def test_only_a_trained_model_is_replaced_and_added_files_stay(train, tiny_model, tmp_path):
    own = shutil.copytree(tiny_model, tmp_path / "own")
    before = sorted(own.iterdir())
    refused = train(damaged(20), "da")
    assert (refused.code, sorted(own.iterdir())) == (2, before)
    shutil.rmtree(own)
    train(damaged(20), "da")
    (own / "notes.txt").write_text("mine", encoding="utf-8")
    assert train(damaged(20), "hter").code == 0
    assert (own / "notes.txt").read_text(encoding="utf-8") == "mine"
    assert load_estimator(str(own)).estimate([Translation("the house", "das Haus")])[0].predicted <= 1


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (damaged(5) * 10, "5 different sources"),
        ([row | {"da": 80} for row in damaged(20)], "nothing to learn"),
    ],
)
def test_too_little_to_learn_from_is_refused(train, tmp_path, rows, cause):
    ran = train(rows, "da")
    assert (ran.code, (tmp_path / "own").exists()) == (1, False)
    assert cause in ran.err


def test_a_label_head_of_format_1_opens():
    [estimate] = applied(load_label_head(SAMPLES / "label-1"), np.array([[60.0, -1.0, 0.5]]))
    # By hand: the value is 2.5 + 0.6 - 0.5 + 0.8, which is then stretched by 1.5 about 3.
    assert (estimate.predicted, estimate.risk) == pytest.approx((3.6, 0.197816), abs=1e-5)


@pytest.mark.parametrize(("content", "cause"), [('{"format": 2}', "newer qetriage"), ("[", "damaged")])
def test_a_newer_or_damaged_label_head_is_refused(tmp_path, content, cause):
    (tmp_path / "label.json").write_text(content, encoding="utf-8")
    with pytest.raises(ModelError, match=cause):
        load_label_head(tmp_path)
