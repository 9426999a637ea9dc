"""The OmegaT plugin's unit tests read frozen notes. These must stay what qetriage writes."""

from pathlib import Path

from qetriage.formats.flagging import note
from qetriage.formats.flagging.document import Edit
from qetriage.segment import Tag, Verdict

FROZEN = Path(__file__).parents[2] / "plugins/omegat/test/notes.properties"

OPEN, CLOSE = Tag("g1", "<g id='1'>", "open"), Tag("/g1", "</g>", "close")
DOSE = ["Take ", OPEN, "5 mg", CLOSE, " a day."]
WRONG_DOSE = ["Nehmen Sie 150 oder ", OPEN, "50", CLOSE, " mg ta\u0308glich."]
DOOR = ["Close the door before you start the machine."]
RIGHT_DOOR = ["Schließen Sie die Tür."]
FIX = Edit(Verdict.RETRANSLATE, "Fix: 5 mg became 50 mg; <b> | lost. Doubtful: “50 mg”")
SCRATCH = Edit(Verdict.SCRATCH, "Translate from scratch: very probably unusable (9 in 10)")


def remark(edit, source, target, key=""):
    label = note.label(f"segment {key}", source) if key else ""
    return note.Remark(edit, note.RecordEntry(key, note.fingerprint(source, target)), label)


def current_notes():
    replaced = Edit(Verdict.POST_EDIT, "Replaced by another engine", RIGHT_DOOR)
    advice = Edit(Verdict.POST_EDIT, "Check: the glossary has “Klappe” for “door”", is_advice=True)
    return {
        "single": note.compose([remark(FIX, DOSE, WRONG_DOSE)], ["A developer's note"]),
        "second": note.compose([remark(FIX, DOSE, WRONG_DOSE, "2")]),
        "both": note.compose([remark(FIX, DOSE, WRONG_DOSE, "1"), remark(SCRATCH, DOOR, WRONG_DOSE, "2")]),
        "replaced": note.compose([remark(replaced, DOOR, RIGHT_DOOR)]),
        "advice": note.compose([remark(advice, DOOR, RIGHT_DOOR)]),
    }


def test_the_plugin_is_tested_on_the_notes_that_are_written():
    frozen = dict(line.split("=", 1) for line in FROZEN.read_text("utf-8").splitlines())
    assert frozen == current_notes()
