import io
import json
import re
import zipfile

import pytest

from qetriage.checks.wording import words
from qetriage.estimator.word_links import Link, WordLinks
from qetriage.segment import Estimate, Verdict
from tests.helpers.jobs import Dictated, triage_with, write, xliff

SOUND = Estimate(95, 0.01)
FINAL = 'state="final"'
VALVE = ("Open the valve.", "Öffnen Sie das Ventil.")
FLAP = ("Open the valve.", "Öffnen Sie die Klappe.")
CHORES = {
    "Open": "Öffnen",
    "Close": "Schließen",
    "Clean": "Reinigen",
    "Check": "Prüfen",
    "Replace": "Ersetzen",
}
VALVES = [(f"{verb} the valve.", f"{german} Sie das Ventil.") for verb, german in CHORES.items()]
ODD_VALVE = ("Inspect the valve.", "Untersuchen Sie die Klappe.")


def found(check, *units, target="de", **flags):
    """The places of the segments with that finding, none of which may be flagged or good."""
    judgements = triage_with(SOUND, **flags).check(xliff(*units, target=target)).judgements
    places = [at for at, each in enumerate(judgements) if check in (reason.id for reason in each.reasons)]
    assert all(judgements[at].verdict is Verdict.POST_EDIT for at in places)
    return places


@pytest.mark.parametrize(
    ("units", "places"),
    [
        ([VALVE, FLAP], [0, 1]),
        ([VALVE, FLAP, VALVE], [1]),
        ([FLAP, FLAP, (*VALVE, FINAL)], [0, 1]),
        ([("Step 1", "Schritt 1"), ("Step 2", "Schritt 2"), ("Step 3", "Stufe 3")], [2]),
        ([VALVE, ("OPEN THE VALVE.", "ÖFFNEN SIE DAS VENTIL.")], []),
        ([VALVE, ('Open the <g id="1">valve</g>.', 'Öffnen Sie das <g id="1">Ventil</g>.')], []),
        ([("Open", "Öffnen", "", 'resname="menu"'), ("Open", "Offen", "", 'resname="status"')], []),
        ([VALVE, (VALVE[0], "")], []),
    ],
)
def test_one_source_with_different_targets(units, places):
    assert found("inconsistent", *units) == places


def notes_on(*units):
    return [each.note for each in triage_with(SOUND).check(xliff(*units)).judgements]


def test_a_tie_between_labels_stays_in_the_report():
    noun, verb = ("View", "Ansicht"), ("View", "Anzeigen")
    assert (found("inconsistent", noun, verb), notes_on(noun, verb)) == ([0, 1], ["", ""])
    assert "“Anzeigen” in a confirmed segment" in notes_on(noun, (*verb, FINAL))[0]
    assert "“Ansicht” in 2 other segments" in notes_on(noun, noun, verb)[2]
    assert found("inconsistent", ("View:", "Ansicht:"), verb) == []
    assert all("also translates" in note for note in notes_on(("Open", "Öffnen"), ("Close", "Öffnen")))


def test_a_segment_with_a_sure_fault_is_told_and_is_no_example():
    right = ("Open valve 5 now.", "Öffnen Sie jetzt Ventil 5.")
    wrong = (right[0], "Öffnen Sie jetzt Klappe 7.")
    first, second, _ = notes_on(right, wrong, wrong)
    assert first == "" and second.startswith("Fix:") and f"“{right[1]}” in another segment" in second
    first, second = notes_on(right, ("Close valve 8 now.", right[1]))
    assert first == "" and "also translates" in second
    assert "segment" not in "".join(notes_on(wrong, (right[0], "Öffnen Sie Hahn 9.")))


def test_grammar_and_a_stated_context_excuse_another_target():
    assert found("inconsistent", ("2 files", "2 файла"), ("5 files", "5 файлов"), target="ru") == []
    entry = 'msgctxt "{}"\nmsgid "Order"\nmsgstr "{}"\n\n'
    catalogue = entry.format("shop", "Bestellung") + entry.format("list", "Reihenfolge")
    assert not any(
        each.reasons for each in triage_with(SOUND, pair="en-de").check(catalogue.encode()).judgements
    )


@pytest.mark.parametrize(
    ("first", "second", "differ"),
    [
        ("Open the valve.", "Close the valve.", True),
        ("Open the valve.", "Do not open the valve.", True),
        ("Lock the valve.", "Unlock the valve.", True),
        ("Fit the valve to the pipe.", "Fit the pipe to the valve.", True),
        ("Open the valve.", "Please open the valves!", False),
        ("Open the valve.", "OPEN VALVE", False),
        ("Could not open the valve.", "Failed to open the valve.", False),
    ],
)
def test_one_target_for_different_sources(first, second, differ):
    assert found("same-target", (first, VALVE[1]), (second, VALVE[1])) == [0, 1] * differ


def test_long_sources_with_one_target_differ_by_any_word_of_meaning():
    source = "Open the {}valve slowly and wait until all of the water has left the tank."
    target = "Öffnen Sie langsam das Ventil und warten Sie, bis alles Wasser den Tank verlassen hat."
    assert found("same-target", (source.format(""), target), (source.format("upper "), target)) == [0, 1]
    assert found("same-target", (source.format(""), target), (f"Please {source.format('')}", target)) == []


def test_a_confirmed_source_keeps_its_target():
    assert found("same-target", (*VALVE, FINAL), ("Close the valve.", VALVE[1]), include="human") == [1]


@pytest.mark.parametrize(
    ("language", "usual", "other"),
    [
        ("de", "Bitte speichern Sie die Datei.", "Speichere die Datei."),
        ("de", "Speichere deine Datei.", "Sie können die Datei speichern."),
        ("fr", "Enregistrez le fichier.", "Enregistre ton fichier."),
        ("fr", "Enregistrez le fichier.", "Une copie de ton fichier."),
        ("es", "Guarde su archivo.", "Puedes guardar el archivo."),
        ("it", "Salva il tuo file.", "Salvi il Suo file."),
        ("nl", "Sla uw bestand op.", "Sla je bestand op."),
        ("pt", "Você pode salvar o arquivo.", "Guarda o teu ficheiro."),
        ("ru", "Сохраните файл.", "Сохрани свой файл."),
    ],
)
def test_form_of_address(language, usual, other):
    units = [("Save your file.", usual)] * 2 + [("You can save your file.", other)]
    assert found("form-of-address", *units, target=language) == [2]
    assert found("form-of-address", *units[:2], (*units[2], FINAL), target=language) == [0, 1]


@pytest.mark.parametrize(
    ("language", "formal", "informal"),
    [
        ("es", "Puede salir.", "Podrás salir."),
        ("it", "Può uscire.", "Puoi uscire."),
        ("pt", "Pode sair.", "Podes sair."),
    ],
)
def test_a_verb_without_a_subject_addresses_the_reader_if_the_source_does(language, formal, informal):
    you, it = "You can leave.", "The water can leave your tank."
    assert found("form-of-address", *[(you, formal)] * 2, (you, informal), target=language) == [2]
    assert found("form-of-address", (it, formal), *[(you, informal)] * 2, target=language) == []


def test_a_description_is_no_command():
    formal = [("Save your file.", "Guarde su archivo.")] * 2
    others = [
        ("This opens the file.", "Abre el archivo."),
        ("Logout", "Cierre de sesión"),
        ("Open it.", "Abre el archivo."),
        ("Remove the packages", "Elimina los paquetes"),
        ("Lee wrote a book.", "Lee escribió un libro."),
    ]
    assert found("form-of-address", *formal, *others, target="es") == [4]


def test_a_condition_is_no_command():
    formal = [("Save your file.", "Speichern Sie Ihre Datei.")] * 2
    assert (
        found("form-of-address", *formal, ("Call us if it blinks.", "Sollte die Lampe blinken, anrufen."))
        == []
    )


def test_a_third_person_or_a_quotation_addresses_nobody():
    informal = [("Save your file.", "Speichere deine Datei.")] * 2
    others = [
        ("They are ready.", "Sie sind fertig."),
        ('He asked: "Are you ready?"', "Er fragte: „Sind Sie fertig?“"),
        ('He said: "You are late.', "Er sagte: „Da kommen Sie zu spät."),
        ('Then you can go," he said.', "Dann können Sie gehen“, sagte er."),
    ]
    assert found("form-of-address", *informal, *others) == []


@pytest.fixture
def by_position(monkeypatch):
    """Links first word to first and last to last, and keeps what it was asked."""
    asked = []

    def side(text, other):
        spans = [word.span() for word in re.finditer(r"\w+", text)]
        partners = {0: 0, len(spans) - 1: len(words(other)) - 1}
        return [Link(*span, partners.get(n, 1), 0.8) for n, span in enumerate(spans)]

    def link_words(_, translations):
        asked.extend(translations)
        return [WordLinks(side(source, target), side(target, source)) for source, target in translations]

    monkeypatch.setattr(Dictated, "link_words", link_words)
    return asked


def test_a_term_that_departs_from_the_rest(by_position):
    assert found("term-inconsistent", *VALVES) == by_position == []
    assert found("term-inconsistent", *VALVES, ODD_VALVE) == [5]
    assert (
        found("term-inconsistent", *VALVES, ("Inspect the valves.", "Untersuchen Sie die Absperrventile."))
        == []
    )
    assert found("term-inconsistent", *VALVES, ODD_VALVE, disabled_checks="term-inconsistent") == []


def test_a_synonym_needs_a_firmly_set_noun(by_position):
    assert found("term-inconsistent", *VALVES, ODD_VALVE, ("Oil the flap.", "Ölen Sie die Klappe.")) == []
    assert found("term-inconsistent", *VALVES[:3], ODD_VALVE) == []
    assert found("term-inconsistent", *VALVES, ODD_VALVE, ("Seal the valve.", "Dichten Sie den Hahn.")) == []
    assert found("term-inconsistent", *VALVES, ("Inspect the Valve.", "Untersuchen Sie das Valve.")) == []


def test_a_confirmed_term_outweighs_the_rest(by_position):
    assert found("term-inconsistent", *VALVES, (*ODD_VALVE, FINAL)) == [0, 1, 2, 3, 4]


def test_one_confirmed_word_makes_no_term_of_a_word_that_varies(by_position):
    words = ("Ventil", "Ventil", "Hahn", "Schieber", "Verschluss")
    varied = [
        (source, target.replace("Ventil", word)) for (source, target), word in zip(VALVES, words, strict=True)
    ]
    assert found("term-inconsistent", *varied, (*ODD_VALVE, FINAL)) == []
    assert found("term-inconsistent", *VALVES[:2], (*VALVES[2], FINAL), ODD_VALVE) == [3]


@pytest.mark.download
def test_with_a_real_model(qetriage, here, light_model):
    synonyms = [
        (source, "Das Bild ist zu groß.") for source in ("The picture is too large.", "The image is too big.")
    ]
    others = [(source, "Reinigen Sie den Filter.") for source in ("Clean the filter.", "Clean the tank.")]
    more = [
        (f"Turn the valve by {angle} degrees.", f"Drehen Sie das Ventil um {angle} Grad.")
        for angle in range(2, 8)
    ]
    stray = ("Do not touch the valve with wet hands.", "Berühren Sie das Frühstück nicht mit nassen Händen.")
    write(here / "job.xlf", xliff(*VALVES, *more, ODD_VALVE, *synonyms, *others, stray))
    qetriage("triage", "job.xlf", "--out", "out", "--model", light_model)
    notes = [each["note"] for each in json.loads((here / "out/job.xlf.qe.json").read_bytes())["segments"]]
    assert "“valve” is “Ventil” in 11 other segments, but here is “Klappe”" in notes[11]
    assert "but here is “Frühstück”" in notes[-1]
    assert ["also translates" in note for note in notes[12:16]] == [False, False, True, True]


def test_the_files_of_one_command_are_one_job_unless_their_settings_differ(qetriage, here):
    write(here / "in/a.xlf", xliff((*VALVE, FINAL)))
    write(here / "in/broken.xlf", "<xliff")
    write(here / "in/sub/b.xlf", xliff(FLAP))
    write(here / "in/client/c.xlf", xliff(FLAP))
    write(here / "in/client/qetriage.toml", "")
    ran = qetriage("triage", "in", "--out", "out")
    assert (ran.code, ran.err.count("broken.xlf")) == (1, 1)
    assert f"is “{VALVE[1]}” in a confirmed segment" in (here / "out/sub/b.xlf").read_text("utf-8")
    assert (here / "out/client/c.xlf").read_bytes() == xliff(FLAP)
    ran = qetriage("triage", "in/a.xlf", "in/sub/b.xlf", "--check")
    assert (ran.code, ran.out) == (0, "") and "b.xlf:3: Check: this source is" in ran.err


def test_the_members_of_a_package_are_one_job():
    package = io.BytesIO()
    with zipfile.ZipFile(package, "w") as archive:
        archive.writestr("a.xlf", xliff(VALVE, VALVE))
        archive.writestr("b.xlf", xliff(FLAP))
    with zipfile.ZipFile(io.BytesIO(triage_with(SOUND).run(package.getvalue(), "job.zip").data)) as archive:
        assert [b"qetriage" in archive.read(name) for name in ("a.xlf", "b.xlf")] == [False, True]


def test_neighbours_change_no_score(qetriage, here):
    def first(*units):
        write(here / "job.xlf", xliff(*units))
        qetriage("triage", "job.xlf", "--out", f"out{len(units)}", "--no-cache")
        return json.loads((here / f"out{len(units)}/job.xlf.qe.json").read_bytes())["segments"][0]

    alone, among = first(FLAP), first(FLAP, VALVE, VALVE)
    assert (alone["score"], alone["risk"]) == (among["score"], among["risk"])
    assert alone["reasons"] != among["reasons"]


@pytest.mark.parametrize(
    ("check", "source", "slip", "fine"),
    [
        ("unpaired", "Open it (slowly).", "Öffnen Sie es (langsam.", "a) Öffnen Sie es (langsam)."),
        ("unpaired", 'Press "Start".', "Drücken Sie „Start.", "Drücken Sie „Start“."),
        ("unpaired", 'It was "2018".', 'Es war "2018.', "Es war „2018“."),
        ("unpaired", '"Open it (slowly).', "„Öffnen Sie es (langsam.", "„Öffnen Sie es (langsam)."),
        ("unpaired", 'It is open," he said.', "Es ist offen, sagte er.", "Es ist offen“, sagte er."),
        ("end-punctuation", "Saved in %s.", "Gespeichert in %s", "In %s gespeichert."),
        (
            "doubled-word",
            "Those who wait win.",
            "Wer wartet, der gewinnt gewinnt.",
            "Die, die die Zeit haben.",
        ),
        ("double-space", "Open it now.", "Jetzt  öffnen.", 'Jetzt <x id="1"/> öffnen.'),
        ("end-punctuation", "Is it open?", "Ist es offen", "„Ist es offen?“"),
    ],
)
def test_slips_are_doubts_that_stay_in_the_report(check, source, slip, fine):
    assert found(check, (source, slip)) == [0]
    assert found(check, (source, fine)) == found(check, (slip, slip + " "), target="de-CH") == []
    assert triage_with(SOUND).run(xliff((source, slip)), "job.xlf").data == xliff((source, slip))
