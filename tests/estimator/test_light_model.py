"""The real light model. Its encoder is fetched from the hub once."""

import pytest

from qetriage.estimator import load_estimator
from qetriage.segment import Translation

SOURCE = "The museum will stay closed until March because the roof has to be repaired."
RIGHT = "Das Museum bleibt bis März geschlossen, weil das Dach repariert werden muss."
UNRELATED = "Meine Schwester spielt am Wochenende gern mit ihren Freunden Fußball im Park."
FLAG_RISK = 1 / 3

pytestmark = pytest.mark.download


@pytest.fixture(scope="module")
def estimator(light_model):
    return load_estimator(light_model, cache=False)


@pytest.mark.parametrize(
    "wrong", [UNRELATED, "Das Museum bleibt", "Das Museum bleibt bis März" + " bis März" * 7, SOURCE]
)
def test_a_worthless_translation_is_told_from_a_right_one(estimator, wrong):
    right, worthless = estimator.estimate([Translation(SOURCE, RIGHT), Translation(SOURCE, wrong)])
    assert right.risk < FLAG_RISK < worthless.risk
    assert right.score > worthless.score + 25


def test_short_interface_strings_are_judged_too(estimator):
    pairs = [Translation("Save changes", target) for target in ("Änderungen speichern", "Passwort vergessen")]
    right, wrong = estimator.estimate(pairs)
    assert right.risk < FLAG_RISK < wrong.risk


def test_invented_words_are_marked(estimator):
    target = RIGHT.replace("das Dach", "das Dach und der grüne Elefant")
    (estimate,) = estimator.estimate([Translation(SOURCE, target)])
    assert any("Elefant" in target[span.start : span.end] for span in estimate.spans)


def test_a_fault_at_the_end_of_a_very_long_segment_is_found(estimator):
    days = ["Monday", "Montag"], ["Tuesday", "Dienstag"], ["Friday", "Freitag"]
    source = " ".join(f"On {day[0]}, room {n} of the museum is closed." for n in range(30) for day in days)
    target = " ".join(f"Am {day[1]} ist Raum {n} des Museums geschlossen." for n in range(30) for day in days)
    spoilt = target[:-1200] + f" {UNRELATED}" * 15
    whole, broken = estimator.estimate([Translation(source, target), Translation(source, spoilt)])
    assert broken.risk > max(whole.risk, FLAG_RISK)
    assert max(span.end for span in broken.spans) > len(spoilt) - 600


def test_scores_do_not_depend_on_the_batch(estimator):
    pairs = [Translation(SOURCE.replace("March", month), RIGHT) for month in ("March", "May", "June", "July")]
    assert estimator.estimate(pairs) == [estimator.estimate([pair])[0] for pair in pairs]
