from pathlib import Path

import numpy as np
import pytest

from qetriage.learning.baseline.choices import Learner, Remedy
from qetriage.learning.baseline.model import Examples, balanced_rows, fit_learner, load_baseline
from qetriage.learning.baseline.quest import Resources
from qetriage.segment import Translation
from tests.learning.made_up import GERMAN, damaged, sentences, write_table


@pytest.fixture(scope="module")
def resources():
    return Resources.fit([Translation(*row) for row in sentences(300)])


def test_the_language_model_is_a_distribution(resources):
    words = [*map(str.lower, GERMAN), "</s>", "unseen"]
    for context in ([], ["<s>"], ["das", "haus"], ["unseen", "haus"]):
        assert sum(resources.target.probability(context, word) for word in words) == pytest.approx(1)


def test_the_lexical_table_finds_one_translation_for_each_word(resources):
    assert {likely for likely, _ in resources.translations.values()} == {1}


def test_the_features_are_the_seventeen_of_the_shared_task(resources):
    rows = [Translation("The house, zebra!", "das Haus das Haus."), Translation("the house", "xx yy xx yy.")]
    known, unknown = resources.features(rows)
    assert len(known) == 17
    assert known[[0, 1, 2, 5, 6, 14, 15, 16]] == pytest.approx([5, 5, 3, 5 / 3, 0.4, 0.4, 2, 1])
    assert unknown[4] < known[4] < 0


def test_balancing_spreads_the_labels_over_their_range():
    labels = np.r_[np.full(980, 3.0), np.full(10, 1.0), np.full(10, 5.0)]
    assert np.unique(labels[balanced_rows(labels)], return_counts=True)[1] == pytest.approx(
        [250, 500, 250], abs=40
    )


def test_added_post_edits_raise_the_predictions_for_text_like_them():
    features = np.random.default_rng(0).normal(size=(100, 3))
    examples = Examples(features, 3 + features[:, 0] / 2, post_edits=features + 3, perfect=5)
    plain, remedied = (
        fit_learner(examples, remedy=each).predict(features + 3) for each in (None, Remedy.POST_EDITS)
    )
    assert remedied.mean() > plain.mean() + 0.1


@pytest.mark.parametrize("learner", Learner)
def test_the_baseline_is_trained_and_evaluated_by_name(qetriage, tmp_path, learner):
    pairs = [
        {"pair": "en-US-de-DE", "source": source, "target": target}
        for source, target in sentences(100, seed=2)
    ]
    options = (
        "--model",
        "quest17",
        "--corpus",
        write_table(tmp_path / "corpus.tsv", pairs),
        "--learner",
        learner,
    )
    table = write_table(tmp_path / "train.tsv", damaged(150))
    assert (
        qetriage("train", table, "--label", "hter", "--out", "old", *options, "--json").json["pearson"] > 0.6
    )
    table = write_table(tmp_path / "test.tsv", damaged(40, seed=1))
    figures = qetriage(
        "evaluate", table, "--label", "hter", "--model", "old", "--json", "--resamples", 0
    ).json
    assert (figures["predictor"], figures["rescaled"]) == ("quest17 (trained on hter)", False)
    assert figures["mae"] < 0.2


def test_a_corpus_must_hold_more_than_the_labelled_rows(qetriage, tmp_path):
    table = write_table(tmp_path / "train.tsv", damaged(20))
    ran = qetriage("train", table, "--label", "da", "--out", "old", "--model", "quest17", "--corpus", table)
    assert ran.code == 1
    assert "outside the labelled table" in ran.err


def test_a_baseline_of_format_1_opens():
    baseline = load_baseline(Path(__file__).parent / "samples" / "baseline-1")
    rows = [Translation("the house is old", target) for target in ("das Haus ist alt", "das")]
    assert baseline.learner.predict(baseline.resources.features(rows)) == pytest.approx(
        [57.69, 55.242], abs=1e-3
    )
