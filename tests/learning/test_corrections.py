import json

import pytest

from tests.helpers.jobs import FINE, write, xliff

CORRECTED = [
    (
        "Do not open the lid during the wash.",
        "Öffnen Sie den Deckel beim Waschen.",
        "Öffnen Sie den Deckel beim Waschen nicht.",
    ),
    ("Turn the knob to the left.", "Drehen Sie den Knopf nach rechts.", "Drehen Sie den Knopf nach links."),
    ("Check the oil every week.", "Prüfen Sie jede Woche das Wasser.", "Prüfen Sie jede Woche das Öl."),
    ("The buyer pays the seller.", "Der Verkäufer bezahlt den Käufer.", "Der Käufer bezahlt den Verkäufer."),
]
RESTYLED = [
    ("Please wait here.", "Bitte warten Sie hier.", "Warten Sie bitte hier!"),
    ("Use the small brush.", "Nehmen Sie der kleiner Pinsel.", "Nehmen Sie den kleinen Pinsel."),
]
SYNONYM = ("You will receive a message.", "Sie bekommen eine Nachricht.", "Sie erhalten eine Nachricht.")


def compared(qetriage, here, *options):
    rows = [*CORRECTED, *RESTYLED, SYNONYM, (*FINE, FINE[1])]
    write(here / "job.xlf", xliff(*(row[:2] for row in rows)))
    write(here / "back.xlf", xliff(*(row[::2] for row in rows)))
    qetriage("triage", "job.xlf", "--out", "sent", "--flag-risk", "1", *options)
    ran = qetriage("compare", "sent/job.xlf.qe.json", "back.xlf", "--out", "seen")
    return ran.out, json.loads((here / "seen/comparison.json").read_bytes())


def test_a_small_edit_of_the_meaning_is_a_miss_and_other_edits_are_apart(qetriage, here):
    said, figures = compared(qetriage, here)
    assert figures["missed"] == ["1", "2", "3", "4", "7"]
    assert "5 had their meaning corrected" in said and "punctuation: 2." in said
    assert "No model was asked" in said


@pytest.mark.download
def test_the_reports_model_tells_a_synonym_from_a_correction(qetriage, here, light_model):
    said, figures = compared(qetriage, here, "--model", light_model)
    assert (figures["missed"], figures["meaning_judged_by"]) == (["1", "2", "3", "4"], light_model)
    assert "No model was asked" not in said
