import json
import re
from pathlib import Path

import pytest

import qetriage
from tests.helpers.jobs import FINE, WRONG_NUMBER, tree, write, xliff

MANUAL = Path(__file__).parents[1] / "docs" / "python.md"


@pytest.fixture
def job(here):
    return write(here / "in" / "job.xlf", xliff(FINE, WRONG_NUMBER))


def test_a_file_is_triaged_and_stripped_in_silence(job, here, tiny_model, capsys):
    triaged = qetriage.triage_file(job, "out", model=str(tiny_model))
    assert [segment.verdict.flagged for segment in triaged.segments] == [False, True]
    assert triaged.segments[1].note.encode() in triaged.output.read_bytes()
    assert json.loads(triaged.report.read_bytes())["segments"][1]["risk"] == triaged.segments[1].risk
    assert triaged.page.read_bytes().lower().startswith(b"<!doctype html")

    stripped = qetriage.strip_file(triaged.output, "delivery")
    assert (stripped.flags_removed, stripped.unchanged) == (1, ("2",))
    assert stripped.output.read_bytes() == job.read_bytes()
    assert capsys.readouterr() == ("", "")


def test_the_command_writes_the_same_files(job, here, tiny_model, request):
    write(job.with_name("qetriage.toml"), "budget = 100")
    triaged = qetriage.triage_file(job, "by-python", model=str(tiny_model))
    request.getfixturevalue("qetriage")("triage", job, "--out", "by-command")
    assert all(segment.verdict.flagged for segment in triaged.segments)
    assert tree(here / "by-python") == tree(here / "by-command")


def test_pairs_are_scored_in_order(tiny_model):
    fine, wrong, empty = qetriage.score_pairs(
        [FINE, WRONG_NUMBER, ("Save", "")], "en-de", model=str(tiny_model)
    )
    assert not fine.verdict.flagged
    assert (wrong.verdict, wrong.reasons[0].id) == (qetriage.Verdict.RETRANSLATE, "number-changed")
    assert (empty.verdict, empty.score) == (qetriage.Verdict.SKIPPED, None)


def test_mistakes_are_raised_and_nothing_is_written(job, here, tiny_model):
    model = str(tiny_model)
    broken = write(here / "in" / "broken.xlf", "<xliff")
    before = tree(here)
    with pytest.raises(qetriage.UsageError, match="inputs are never changed"):
        qetriage.triage_file(job, job.parent, model=model)
    with pytest.raises(qetriage.UsageError, match="inputs are never changed"):
        qetriage.strip_file(job, job.parent)
    with pytest.raises(qetriage.UsageError, match="budjet"):
        qetriage.triage_file(job, "out", model=model, budjet=5)
    with pytest.raises(qetriage.UsageError, match="not a language pair"):
        qetriage.score_pairs([FINE], "German", model=model)
    with pytest.raises(qetriage.InputError):
        qetriage.triage_file(broken, "out", model=model)
    with pytest.raises(qetriage.ModelError):
        qetriage.triage_file(job, "out", model="nowhere")
    assert tree(here) == before


def test_the_manual_names_all_that_is_exported():
    assert set(qetriage.__all__) <= set(re.findall(r"\w+", MANUAL.read_text(encoding="utf-8")))


@pytest.mark.download
def test_the_default_model_flags_what_no_rule_finds():
    source = "The museum will not open before March because the roof has to be repaired."
    targets = (
        "Das Museum öffnet nicht vor März, weil das Dach repariert werden muss.",
        "Meine Schwester spielt im März gern mit ihren Freunden Fußball im großen Park.",
        "Das Museum öffnet vor März, weil das Dach repariert werden muss.",
    )
    right, unrelated, reversed_ = qetriage.score_pairs([(source, target) for target in targets], "en-de")
    assert (right.verdict.flagged, unrelated.verdict.flagged) == (False, True)
    assert reversed_.note.startswith("Check the meaning: a negation seems to be lost (“not”)")
