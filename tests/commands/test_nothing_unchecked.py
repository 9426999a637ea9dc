"""Text that the model cannot judge meets the rules, and never passes `--check` in silence."""

import json

import pytest

from qetriage import score_pairs
from tests.formats.jobs import XML_FORMATS, Row, plain_v2, po, without_our_notes, xliff2
from tests.formats.test_packages import pack
from tests.helpers.jobs import ALSO_FINE, COPIED, FINE, WRONG_NUMBER, write, xliff

SURE = ("--flag-risk", "1")
BRETON = ("Take 5 mg every day.", "Kemerit 50 mg bemdez.")
FINE_BRETON = ("Thank you very much.", "Trugarez vras.")
KEYS = [(f"menu.item_{letter}", FINE[1]) for letter in "abcde"]
FRENCH = [
    ("Le réservoir d'eau est presque vide.", FINE[0]),
    ("Conservez ce guide dans un endroit sûr.", ALSO_FINE[0]),
    ("Les dégâts dus au calcaire ne sont pas couverts par la garantie.",) * 2,
]


def catalogue(rows, language):
    return po([Row(*row) for row in rows], language)


def copy_v2(attributes):
    text = f"<source>{COPIED[0]}</source><target>{COPIED[1]}</target>"
    return xliff2(f'<unit id="1"><segment {attributes}>{text}</segment></unit>')


@pytest.fixture
def check(qetriage, here):
    return lambda data, *options: qetriage("triage", write(here / "job", data), "--check", *SURE, *options)


@pytest.fixture
def triage(qetriage, here):
    def run(data, *options):
        ran = qetriage("triage", write(here / "job", data), "--out", "out", *SURE, *options)
        assert ran.code == 0, ran.err
        return json.loads((here / "out/job.qe.json").read_bytes())

    return run


def verdicts(report):
    return [segment["verdict"] for segment in report["segments"]]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (xliff(("Save", "Sichern"), target=""), "give --pair"),
        (xliff(FINE_BRETON, target="br"), "does not cover Breton"),
        (pack({"de.xlf": xliff(FINE), "br.xlf": xliff(FINE_BRETON, target="br")}), "Breton (in br.xlf)"),
        (xliff(), "no segment with words"),
        (catalogue([], "de"), "no segment with words"),
        (xliff(COPIED, COPIED, FINE), "2 of 3 segments not judged: a copy"),
        (xliff((*COPIED, 'state="needs-translation" state-qualifier="mt-suggestion"')), "mostly copies"),
        (copy_v2(""), "mostly copies"),
        (catalogue([COPIED], "de"), "mostly copies"),
        (xliff((FINE[0], "", 'state="translated"')), "the target is empty"),
        (xliff(*KEYS), "the source is a key"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_check_fails_on_what_was_not_judged(check, data, cause):
    ran = check(data)
    assert ran.code == 3 and cause in ran.out and len(ran.out.splitlines()) == 1


@pytest.mark.parametrize(
    "data",
    [
        xliff((*BRETON, "", 'translate="no"'), (*BRETON, 'state="final"'), ("12", "12"), target="br"),
        catalogue([FINE, ALSO_FINE, ("translator-credits", "Ana Roth")], "de"),
        xliff((*COPIED, 'state="new"'), (*COPIED, 'state="needs-translation"')),
        xliff(*[(*COPIED, 'state="needs-translation"')] * 5, ("OK", "OK"), FINE),
        xliff(FINE, (ALSO_FINE[0], "", 'state="translated"')),
        xliff(COPIED, source="en-US", target="en-GB"),
        copy_v2('state="initial"'),
        plain_v2([Row(FINE[0], "")]).replace('state="translated"', ""),
        catalogue([(FINE[0], "")], ""),
    ],
    ids=lambda _: "",
)
def test_check_passes_what_the_file_accounts_for(check, data):
    assert check(data)[:2] == (0, "")


def test_accepted_copies_pass(check, here):
    accept = write(here / "accept.tsv", "source\ttarget\nOK\tOK\n")
    assert check(xliff(("OK", "OK"))).code == 3
    assert check(xliff(("OK", "OK")), "--accept", accept).code == 0


def test_rules_flag_a_language_that_the_model_lacks(triage, qetriage, here, tiny_model):
    report = triage(xliff(BRETON, FINE_BRETON, target="br"))
    assert verdicts(report) == ["retranslate", "skipped"]
    assert (report["segments"][0]["score"], report["summary"]["bad"]) == (None, None)
    assert b"Fix: 5 mg became 50 mg" in (here / "out/job").read_bytes()
    assert b"Rules flagged 1 segment" in (here / "out/job.qe.html").read_bytes()
    table = write(here / "rows.tsv", "pair\tsource\ttarget\nen-br\t" + "\t".join(BRETON))
    (scored,) = score_pairs([BRETON], "en-br", model=str(tiny_model))
    assert qetriage("score", table).json["note"] == scored.note == report["segments"][0]["note"]


def test_flags_without_a_score_stay_out_of_the_estimates_and_the_audit(triage, qetriage, here):
    german = xliff(FINE, WRONG_NUMBER, ALSO_FINE)
    alone = triage(german)["summary"]
    mixed = triage(pack({"br.xlf": xliff(BRETON, BRETON, target="br"), "de.xlf": german}))["summary"]
    assert (mixed["unscored"], mixed["counts"]["retranslate"]) == (2, 3)
    assert all(mixed[key] == alone[key] for key in ("bad", "bad_flagged", "review_curve"))
    rows = (here / "out/job.qe.audit.csv").read_text("utf-8-sig").splitlines()[1:]
    write(here / "rated.csv", "item,rating\n" + "".join(f"{row.split(',')[0]},0\n" for row in rows))
    ran = qetriage("audit", "out/job.qe.json", "rated.csv")
    assert ran.code == 0 and ["Flags", "that", "are", "right", "1", "1"] in map(
        str.split, ran.out.splitlines()
    )


def test_rules_that_need_no_source_flag_a_file_of_keys(triage):
    targets = {
        "I'm sorry, but I cannot help with that request.": "scratch",
        "Bitte warten Sie kurz. " * 6: "scratch",
        "Hier ist die Übersetzung: Der Wassertank ist fast leer.": "retranslate",
        "Übersetzung: an": "skipped",
        "set the output folder=C:/data and then run the installer again": "skipped",
        "Русский (Россия)": "skipped",
        "Noch %d von 20 Dateien, siehe https://example.com": "skipped",
    }
    assert verdicts(triage(xliff(*(("page.step_3", text) for text in targets)))) == list(targets.values())


@pytest.mark.parametrize("form", XML_FORMATS, ids=lambda form: form.name)
def test_a_flag_that_lost_its_note_is_judged_again(form, triage, check, here):
    triage(form.build([Row(*WRONG_NUMBER)]))
    dropped = without_our_notes((here / "out/job").read_bytes())
    assert "5 mg became 50 mg" in check(dropped).out


@pytest.mark.parametrize("qualifier", ["rejected-inaccurate", "rejected-grammar"])
def test_a_rejection_gets_a_note_and_nothing_else(qualifier, triage, here):
    state = f'state="needs-review-translation" state-qualifier="{qualifier}"'
    assert verdicts(triage(xliff(FINE, ALSO_FINE, (*COPIED, state)), "--clear-scratch"))[2] == "scratch"
    assert f'<target {state}>{COPIED[1]}</target><note from="qetriage">' in (here / "out/job").read_text()


@pytest.mark.parametrize(
    "data", [catalogue(FRENCH, "en"), xliff(*FRENCH, source="en-US", target="en")], ids=["po", "xlf"]
)
def test_an_assumed_source_language_yields_to_the_text(triage, data):
    report = triage(data)
    assert (report["segments"][0]["pair"], verdicts(report)[2]) == ("fr-en", "scratch")
    assert "The languages were guessed from the text." in report["summary"]["basis"]["doubts"]
    assert triage(data, "--pair", "en-en")["segments"][0]["pair"] == "en-en"


def test_a_few_foreign_words_do_not_pass_for_english(check):
    assert check(catalogue([("Enregistrer", "Enregistrer")], "en")).code == 3


def test_english_and_lists_of_names_stay_english(triage):
    names = [(name, f"{name} (Ort)") for name in ("Kota Bharu", "Ngãi Giao", "Jyväskylä", "Świętokrzyskie")]
    for rows, language in (([FINE, ALSO_FINE], "de"), (names, "de"), ([COPIED], "en_GB")):
        report = triage(catalogue(rows, language))
        assert report["segments"][0]["source_language"] == "en" and "languages" not in report["summary"]


def test_guessed_languages_widen_the_intervals(triage):
    rows = [(f"{FINE[0]} {number}", f"{FINE[1]} {number}") for number in range(300)]
    named, guessed = (triage(xliff(*rows, target=target))["summary"]["bad"] for target in ("de", ""))
    assert guessed["high"] - guessed["low"] > named["high"] - named["low"]
