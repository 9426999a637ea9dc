"""Notes without a change of state."""

import re

import pytest

from qetriage.formats import open_document
from qetriage.segment import Estimate, Span
from tests.helpers.jobs import FINE, WRONG_NUMBER, triage_with, write, xliff

SOUND = Estimate(95, 0.01)
SOURCE, TARGET = "Open the valve.", "Öffnen Sie die Klappe."
ADVICE = "Check: the glossary has “Ventil” for “valve”"
SDL = "http://sdl.com/FileTypes/SdlXliff/1.0"
FILES = {
    "1.2": xliff((SOURCE, TARGET, 'state="translated"')),
    "1.2, confirmed": xliff((SOURCE, TARGET, 'state="final"', 'approved="yes"')),
    "1.2, match": xliff((SOURCE, TARGET, 'state="translated" state-qualifier="exact-match"')),
    "2.0, confirmed": (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" trgLang="de">'
        f'<file id="f"><unit id="1"><segment state="final"><source>{SOURCE}</source><target>{TARGET}</target>'
        "</segment></unit></file></xliff>"
    ).encode(),
    "memoQ, confirmed": xliff((SOURCE, TARGET, "", 'xmlns:mq="MQXliff" mq:status="ManuallyConfirmed"')),
    "Trados, confirmed": xliff((SOURCE, f'<mrk mtype="seg" mid="1">{TARGET}</mrk>', "", f'xmlns:sdl="{SDL}"'))
    .replace(b"<target", f'<seg-source><mrk mtype="seg" mid="1">{SOURCE}</mrk></seg-source><target'.encode())
    .replace(b"</target>", b'</target><sdl:seg-defs><sdl:seg id="1" conf="Translated"/></sdl:seg-defs>'),
    "PO": f'msgid ""\nmsgstr "Language: de\\n"\n\nmsgid "{SOURCE}"\nmsgstr "{TARGET}"\n'.encode(),
}
INCLUDE = {"include": "human,memory-match"}


@pytest.fixture
def glossary(here):
    return write(here / "terms.csv", "en,de\nvalve,Ventil\n")


def states(data):
    return re.findall(rb'(?:[sS]tate|qualifier|conf|status|approved)="[^"]*"|fuzzy', data)


@pytest.mark.parametrize("name", FILES)
def test_advice_is_a_note_and_nothing_else(name, glossary):
    data = FILES[name]
    fuzzy = {"retranslate": {"po_fuzzy": True}}
    triage = triage_with(SOUND, glossary=glossary, annotate=True, states=fuzzy, **INCLUDE)
    noted = triage.run(data, "job").data
    assert ADVICE in noted.decode() and states(noted) == states(data)
    document = open_document(noted)
    assert document.has_flags and not document.old_flags
    assert document.write({}) == data
    assert triage.run(noted, "job").data == noted
    without_annotate = triage_with(SOUND, glossary=glossary, **INCLUDE).run(data, "job").data
    assert without_annotate == (data if "," in name else noted)


def test_annotate_tells_of_a_fault_in_confirmed_work_and_leaves_locked_text_alone():
    data = xliff(
        (*WRONG_NUMBER, 'state="final"'), (*WRONG_NUMBER, "", 'translate="no"'), (*FINE, 'state="final"')
    )
    noted = triage_with(SOUND, annotate=True, **INCLUDE).run(data, "job").data
    assert noted.count(b"<note") == noted.count(b">Fix: ") == 1
    assert states(noted) == states(data)


def test_annotate_needs_include(qetriage, here):
    write(here / "job.xlf", xliff(FINE))
    ran = qetriage("triage", "job.xlf", "--out", "out", "--annotate")
    assert ran.code == 2 and "--include" in ran.err


def test_strip_takes_advice_out_and_lists_nothing_as_unchanged(qetriage, here, glossary):
    write(here / "job.xlf", FILES["1.2"])
    qetriage("triage", "job.xlf", "--out", "noted", "--glossary", glossary)
    assert qetriage("strip", "noted/job.xlf", "--check").code == 3
    ran = qetriage("strip", "noted/job.xlf", "--out", "clean")
    assert (ran.code, ran.out) == (0, "")
    assert (here / "clean/job.xlf").read_bytes() == FILES["1.2"]


def test_a_flags_note_takes_advice_before_its_doubtful_words():
    other = (SOURCE, "Öffnen Sie das Ventil.")
    doubt = Estimate(40, 0.6, spans=(Span(15, 21, "major"),))
    note = triage_with(doubt).check(xliff((SOURCE, TARGET), other, other)).judgements[0].note
    assert note.endswith(f"; this source is “{other[1]}” in 2 other segments. Doubtful: “Klappe”")


def test_a_cleared_target_is_no_example_so_a_second_run_gives_the_same_bytes():
    triage = triage_with(
        lambda target: Estimate(5, 0.99, 0.99) if target == TARGET else SOUND, clear_scratch=True
    )
    once = triage.run(xliff((SOURCE, TARGET), (SOURCE, "Öffnen Sie das Ventil.")), "job").data
    assert once.count(b"<note") == 1
    assert triage.run(once, "job").data == once
