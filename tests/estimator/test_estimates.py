import sqlite3
from dataclasses import replace

import pytest

from qetriage.estimator import load_estimator
from qetriage.segment import Translation
from qetriage.system import cache
from qetriage.system.paths import cache_folder
from tests.helpers.tiny_model import write_tiny_model

PAIRS = [
    Translation(
        f"The parcel number {n} leaves {'very ' * (n % 7)}soon.",
        f"Das Paket {n} geht {'sehr ' * (n % 5)}bald.",
    )
    for n in range(60)
]
ODD = [Translation("", ""), Translation("\u200b", "x"), Translation("😀" * 300, "[SEP] " + "a" * 500)]


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("QETRIAGE_CACHE", str(tmp_path / "cache"))


def counting(estimator):
    done = []

    def run(batches):
        done.extend(pair for batch in batches for pair in batch)
        return map(estimator.estimate_batch, batches)

    return estimator.using(run), done


def test_an_estimate_depends_on_neither_neighbours_nor_workers(tiny_model):
    alone = load_estimator(str(tiny_model), workers=1, cache=False)
    expected = [alone.estimate([pair])[0] for pair in PAIRS]
    assert len({estimate.score for estimate in expected}) > 30
    assert load_estimator(str(tiny_model), workers=3, cache=False).estimate(PAIRS[::-1]) == expected[::-1]


def test_odd_text_gets_an_estimate_in_range(tiny_model):
    for estimate in load_estimator(str(tiny_model), cache=False).estimate(ODD):
        assert 0 <= estimate.score <= 100
        assert 0 <= estimate.worthless_risk <= estimate.risk <= 1


def test_the_end_of_a_text_past_the_encoders_window_is_read(tiny_model):
    start = "word " * 280
    endings = [Translation(start + "end", start + ending) for ending in ("one", "two")]
    first, second = load_estimator(str(tiny_model), cache=False).features(endings)
    assert (first != second).any()


def test_progress_counts_every_translation(tiny_model):
    steps = []
    load_estimator(str(tiny_model)).estimate(PAIRS + PAIRS[:5], steps.append)
    assert sum(steps) == len(PAIRS) + 5


def test_a_second_run_scores_only_what_changed(tiny_model, own_cache):
    first = load_estimator(str(tiny_model)).estimate(PAIRS)
    estimator, done = counting(load_estimator(str(tiny_model)))
    changed = Translation(PAIRS[0].source, "Etwas anderes.")
    assert estimator.estimate([changed, changed, *PAIRS[1:]])[2:] == first[1:]
    assert done == [changed]


def test_the_cache_holds_no_text(tiny_model, own_cache):
    load_estimator(str(tiny_model)).estimate(PAIRS)
    stored = b"".join(path.read_bytes() for path in cache_folder().glob("results*"))
    assert stored
    assert b"parcel" not in stored and b"Paket" not in stored


def test_the_cache_forgets_its_oldest_estimates(tiny_model, own_cache, monkeypatch):
    monkeypatch.setattr(cache, "MOST_RESULTS", 10)
    load_estimator(str(tiny_model)).estimate(PAIRS)
    with sqlite3.connect(cache_folder() / cache.FILE) as database:
        assert database.execute("SELECT count(*) FROM results").fetchone() == (10,)


def test_a_damaged_cache_is_replaced(tiny_model, own_cache):
    expected = load_estimator(str(tiny_model)).estimate(PAIRS)
    (cache_folder() / cache.FILE).write_bytes(b"not a database" * 500)
    assert load_estimator(str(tiny_model)).estimate(PAIRS) == expected
    estimator, done = counting(load_estimator(str(tiny_model)))
    assert estimator.estimate(PAIRS) == expected
    assert not done


def test_models_do_not_share_cached_estimates(tiny_model, own_cache, tmp_path):
    other = write_tiny_model(tmp_path / "other", seed=2)
    first, second = (load_estimator(str(folder)).estimate(PAIRS[:1])[0] for folder in (tiny_model, other))
    assert replace(first, novelty=0) != replace(second, novelty=0)
