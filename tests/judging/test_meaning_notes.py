import pytest

from qetriage.segment import Estimate, Span
from tests.helpers.jobs import segment, triage_with

LOST = ("Do not open the tank.", "Öffnen Sie den Tank.")
NOT, OPEN = (Span(3, 6, "major"),), (Span(0, 6, "major"),)


def judged(texts, estimate):
    judge = triage_with(estimate).judge
    return judge.decide(judge.assess([segment(*texts, ("en", "de"))]))[0]


@pytest.mark.parametrize(
    ("words", "note"),
    [
        ({"change": "negation", "omitted": NOT}, "a negation seems to be lost (“not”)"),
        ({"change": "addition", "spans": OPEN}, "something seems to be added (“Öffnen”)"),
        ({"omitted": NOT, "spans": OPEN}, "it seems to say something else (“not”). Doubtful: “Öffnen”"),
    ],
)
def test_the_note_says_what_changed_and_points_at_the_words(words, note):
    judgement = judged(LOST, Estimate(50, 0.9, change_risk=0.9, **words))
    assert judgement.note.startswith(f"Check the meaning: {note}")
    assert [reason.id for reason in judgement.reasons] == ["meaning-changed"]


@pytest.mark.parametrize(
    ("texts", "how"),
    [
        (("Open the tank.", "Öffnen Sie den Tank nicht."), "added"),
        (("Do not fill it if it is hot.", "Füllen Sie ihn, wenn er nicht heiß ist."), "lost or added"),
    ],
)
def test_a_negation_is_called_lost_or_added_only_where_the_words_show_it(texts, how):
    note = judged(texts, Estimate(50, 0.9, change_risk=0.9, change="negation")).note
    assert note == f"Check the meaning: a negation seems to be {how}"


def test_a_segment_that_is_bad_all_over_is_not_just_to_be_checked():
    judgement = judged(LOST, Estimate(30, 0.9, change_risk=0.5))
    assert judgement.note == "Retranslate: probably wrong (9 in 10); it seems to say something else"


def test_a_sure_fault_leads_the_note():
    judgement = judged(("Take 5 mg.", "Nehmen Sie 50 mg."), Estimate(50, 0.9, change_risk=0.9))
    assert judgement.note.startswith("Fix: 5 mg became 50 mg")
