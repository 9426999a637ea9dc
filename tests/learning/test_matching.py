import random

import pytest

from qetriage.learning.compare.edits import edits_between
from qetriage.learning.compare.matching import Piece, match


def pieces(*rows):
    """Numbered afresh, as an editor that ignores our ids would."""
    return [Piece(number, *row.split("|")) for number, row in enumerate(rows)]


def test_shuffled_and_renumbered_segments_are_found():
    rows = [f"Source {number}|Ziel" for number in range(50)]
    order = random.Random(0).sample(range(50), 50)
    found = match(pieces(*rows), pieces(*(rows[place] for place in order)))
    assert found == [((place,), (order.index(place),)) for place in range(50)]


def test_merged_and_split_segments_are_found_among_repeats():
    sent = pieces("Yes.|Ja.", "Go on.|Weiter.", "Yes.|Ja.", "Stop.|Halt.", "One. Two.|Eins. Zwei.")
    returned = pieces("Yes.|Jawohl.", "Go on.|Los.", "Yes. Stop.|Ja, halt.", "|", "One.|Eins.", "Two.|Zwei.")
    assert match(sent, returned) == [((0,), (0,)), ((1,), (1,)), ((2, 3), (2,)), ((4,), (4, 5))]


def test_a_repeated_source_goes_with_the_edit_of_its_own_translation():
    sent = pieces("Open|Öffnen Sie", "Close|Schließen", "Open|Geöffnet bis", "Save|Speichern")
    returned = pieces("Open|Geöffnet", "Save|Speichern", "Open|Öffnen", "Close|Schließen")
    assert match(sent, returned) == [((0,), (2,)), ((1,), (3,)), ((2,), (0,)), ((3,), (1,))]


def test_steady_ids_settle_repeats_and_corrected_sources():
    sent = pieces("Open|Auf", "Open|Offen", "Close|Zu", "Plaese save all of your work first|A", "Print|B")
    returned = pieces(
        "Open|Offen", "Open|Auf", "Close|Zu", "Please save all of your work first|A", "Delete|C"
    )
    assert match(sent, returned[::-1]) == [((0,), (4,)), ((1,), (3,)), ((2,), (2,)), ((3,), (1,))]


def test_one_source_in_two_languages_is_not_mixed_up():
    found = match(pieces("OK|OK|de", "OK|OK|fr"), pieces("OK|OK|fr", "OK|OK|de"))
    assert found == [((0,), (1,)), ((1,), (0,))]


@pytest.mark.parametrize(
    ("machine", "edited", "hter", "kinds"),
    [
        ("Das  Haus.", "das Haus .", 0, {}),
        ("ein kleiner Haus hier", "ein kleines Haus hier", 0.25, {"inflection": 1}),
        ("heute früh er kam nicht", "er kam nicht heute früh", 0.2, {"order": 2}),
        ("er kam heute", "er kam heute nicht", 0.25, {"missing": 1}),
        ("er kam heute nicht", "er kam heute", 1 / 3, {"extra": 1}),
        ("der Hund bellt laut", "der Köter bellt laut", 0.25, {"word choice": 1}),
        ("我喜欢猫", "我喜欢狗", 0.25, {"word choice": 1}),
        ("a b c d e", "x", 1, {"word choice": 1, "extra": 4}),
        ("", "ganz neu", 1, {"missing": 2}),
    ],
)
def test_edits_are_counted_and_named(machine, edited, hter, kinds):
    edits = edits_between(machine, edited)
    assert (edits.hter, edits.kinds) == (pytest.approx(hter), kinds)


def test_a_long_paragraph_is_counted_whole():
    words = [f"w{number}" for number in range(2000)]
    assert edits_between(" ".join(words), " ".join([*words[:-1], "last"])).count == 1
