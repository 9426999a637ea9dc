import json
import subprocess
import sys

import numpy as np
import pytest

from qetriage.formats import open_document
from qetriage.pick import Version, merge
from qetriage.pick.ranking import rank
from qetriage.pick.versions import first_difference
from qetriage.segment import Estimate
from tests.engines.jobs import report_of, targets, triage_with, unit, xliff

DOOR, LIGHT = "Close the door.", "Turn off the light."
GOOD_DOOR, BAD_DOOR = "Cierra la puerta.", "Abre la ventana."
GOOD_LIGHT, BAD_LIGHT = "Apaga la luz.", "Enciende el horno."
SCORES = {BAD_DOOR: 30, BAD_LIGHT: 30}


@pytest.fixture
def pick(tiny_model):
    def pick(first, *others, scores=SCORES, **flags):
        triage = triage_with(tiny_model, scores, **flags)
        versions = [
            Version(name, triage.open(data).segments) for name, data in zip("bcd", others, strict=False)
        ]
        return merge(triage, first, "job.xlf", "a", versions)

    return pick


def job(*texts, sources=(DOOR, LIGHT)):
    return xliff(*map(unit, sources, texts))


def test_each_segment_gets_its_best_target_and_the_report_says_whose(pick, tiny_model):
    result = pick(job(GOOD_DOOR, BAD_LIGHT), job(BAD_DOOR, GOOD_LIGHT))
    report = report_of(result)

    assert targets(result.data) == [GOOD_DOOR, GOOD_LIGHT]
    assert [segment["engine"] for segment in report["segments"]] == ["a", "b"]
    assert report["segments"][1]["replacement"] == {"old_target": BAD_LIGHT, "engine": "b"}
    assert [engine["won"] for engine in report["summary"]["pick"]["engines"]] == [1, 1]
    assert triage_with(tiny_model, SCORES).run(result.data, "job.xlf").data == result.data
    assert open_document(result.data).write({}) == job(GOOD_DOOR, GOOD_LIGHT)


def test_a_changed_meaning_never_beats_a_sound_candidate(pick):
    scores = {BAD_DOOR: Estimate(80, 0.9, change_risk=0.9), GOOD_DOOR: 75}
    result = pick(job(BAD_DOOR), job(BAD_DOOR), job(GOOD_DOOR), scores=scores)
    assert targets(result.data) == [GOOD_DOOR]
    assert [engine["sure_faults"] for engine in report_of(result)["summary"]["pick"]["engines"]] == [0, 0, 0]


def test_the_best_of_bad_targets_is_flagged_as_usual(pick):
    result = pick(job(BAD_DOOR), job(BAD_LIGHT), scores={BAD_DOOR: 30, BAD_LIGHT: 45})
    assert targets(result.data) == [BAD_LIGHT]
    assert b'state="needs-translation"' in result.data


def test_a_budget_keeps_the_note_on_where_a_target_came_from(pick):
    result = pick(job(GOOD_DOOR, BAD_LIGHT), job(BAD_DOOR, GOOD_LIGHT), budget=50)
    assert b"taken from the version of b" in result.data


@pytest.mark.parametrize(
    "kept",
    [
        unit(DOOR, BAD_DOOR, 'state="final"'),
        unit(DOOR, BAD_DOOR, unit_attributes='approved="yes"'),
        unit(DOOR, "", unit_attributes='translate="no"'),
        unit(DOOR, BAD_DOOR, 'state="translated" state-qualifier="exact-match"'),
    ],
)
@pytest.mark.parametrize("flags", [{}, {"include": ["human", "memory-match"]}])
def test_what_people_decided_in_the_first_file_stays(pick, kept, flags):
    assert pick(xliff(kept), job(GOOD_DOOR), **flags).data == xliff(kept)


@pytest.mark.parametrize(
    "faulty",
    ['Tome <g id="1">50 mg</g> hoy.', "Tome 5 mg ya hoy.", 'Tome <g id="1">5 mg</g> ya<x id="9"/> hoy.'],
)
def test_a_sure_fault_or_a_lost_code_does_not_win_even_with_a_majority(pick, faulty):
    sources = ['Take <g id="1">5 mg</g> today.']
    sound = job('Beba <g id="1">5 mg</g> este día.', sources=sources)
    broken = job(faulty, sources=sources)
    scores = {"Beba 5 mg este día.": 55}

    assert targets(pick(sound, broken, broken, scores=scores).data) == targets(sound)
    assert targets(pick(broken, broken, sound, scores=scores).data) == targets(sound)


def test_a_moved_target_gets_the_first_files_tags(pick):
    def version(one, two, target):
        source = f'The <g id="{one}">red</g> <g id="{two}">car</g>'
        return job(target, sources=[source])

    first = version(1, 2, '<g id="1">Un</g> <g id="2">gato</g>')
    second = version(2, 1, 'El <g id="1">coche</g> <g id="2">rojo</g>')
    assert b'El <g id="2">coche</g> <g id="1">rojo</g>' in pick(first, second, scores={"Un gato": 20}).data


def test_gaps_are_filled_and_count_against_their_engine(pick):
    result = pick(job("", GOOD_LIGHT), job(GOOD_DOOR, GOOD_LIGHT), job("", ""))
    engines = report_of(result)["summary"]["pick"]["engines"]

    assert targets(result.data) == [GOOD_DOOR, GOOD_LIGHT]
    assert [(engine["name"], engine["gaps"]) for engine in engines] == [("b", 0), ("a", 1), ("c", 2)]


def test_a_job_that_nobody_translated_comes_back_as_it_was(pick):
    assert pick(job("", ""), job("", "")).data == job("", "")


def test_agreement_decides_between_equal_scores(pick):
    result = pick(job("Atranque el portón."), job("Cierre la puerta."), job("Cierra la puerta ya."))
    assert "la puerta" in targets(result.data)[0]


def test_an_engines_standing_decides_a_close_call(pick):
    sources = [DOOR] * 20 + [LIGHT]
    weak = job(*[BAD_DOOR] * 20, "Apague la luz.", sources=sources)
    strong = job(*[GOOD_DOOR] * 20, GOOD_LIGHT, sources=sources)
    result = pick(weak, strong, scores=SCORES | {"Apague la luz.": 82})

    assert targets(result.data)[-1] == GOOD_LIGHT
    best, worst = report_of(result)["summary"]["pick"]["engines"]
    assert (best["name"], worst["clearly_behind"]) == ("b", True)


def test_one_disaster_does_not_cost_an_engine_its_better_targets(pick):
    sources = [DOOR, LIGHT, "Good morning."]
    first = job(BAD_DOOR, GOOD_LIGHT, "Buenos días.", sources=sources)
    second = job(GOOD_DOOR, "Apague una luz.", "Buenos días.", sources=sources)
    result = pick(first, second, scores={BAD_DOOR: 5, "Apague una luz.": 72})
    assert [segment["engine"] for segment in report_of(result)["segments"]] == ["b", "a", "a"]


def test_the_summary_is_that_of_the_winning_targets(pick, tiny_model):
    winner, loser = (job(*[text] * 50, sources=[DOOR] * 50) for text in (GOOD_DOOR, BAD_DOOR))
    results = (
        triage_with(tiny_model, SCORES).run(winner, "job.xlf"),
        pick(winner, winner),
        pick(winner, loser),
    )
    alone, tied, won = (result.report.summary.bad_missed.expected for result in results)
    assert alone == tied == won


def test_equal_engines_are_seldom_told_apart():
    random = np.random.default_rng(0)
    jobs = (random.beta(1, 6, (100, 4)) for _ in range(400))
    rankings = [rank(risks, 100 - 100 * risks) for risks in jobs]
    shares = [standing.bad_share for ranking in rankings for standing in ranking]

    assert np.mean([any(standing.clearly_behind for standing in ranking) for ranking in rankings]) < 0.12
    assert 0.87 < np.mean([share.low <= 1 / 7 <= share.high for share in shares]) < 0.93


@pytest.mark.parametrize(
    ("other", "difference"),
    [
        (job(GOOD_DOOR), "it has 1 segments, not 2; the first without a partner is segment 2"),
        (job("", "", sources=[DOOR, "Turn on the light."]), "segment 2 (line 4) is 'Turn on the light.'"),
        (xliff(unit(DOOR, ""), unit(LIGHT, ""), target_language="pt"), "is en-pt, not en-es"),
    ],
)
def test_the_first_difference_is_named(other, difference):
    assert difference in first_difference(*(open_document(data).segments for data in (job("", ""), other)))


def test_spacing_and_a_regions_absence_make_no_other_job():
    other = xliff(unit(DOOR.replace(" ", "\n "), ""), target_language="es_ES")
    assert first_difference(open_document(job("")).segments, open_document(other).segments) is None


@pytest.mark.slow
def test_the_command(tmp_path, tiny_model):
    files = {"one": job("", GOOD_LIGHT), "two": job(GOOD_DOOR, ""), "other": job(GOOD_DOOR)}
    for name, data in files.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "job.xlf").write_bytes(data)

    def run(*names, out="out"):
        arguments = [*(f"{name}/job.xlf" for name in names), "--out", out, "--model", str(tiny_model)]
        command = [sys.executable, "-m", "qetriage", "pick", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)

    refused = run("one", "other")
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "not the same job" in refused.stderr
    assert not (tmp_path / "out").exists()
    assert run("one", "two", out="two").returncode == 2

    assert run("one", "two").returncode == 0
    assert targets((tmp_path / "out/job.xlf").read_bytes()) == [GOOD_DOOR, GOOD_LIGHT]
    report = json.loads((tmp_path / "out/job.xlf.qe.json").read_bytes())
    assert [segment["engine"] for segment in report["segments"]] == ["two", "one"]
    assert {name: (tmp_path / name / "job.xlf").read_bytes() for name in files} == files


def test_the_old_target_keeps_its_placeholders(pick):
    sources = ["Close the door of {room}."]
    old, new = "Abre la ventana de {room}.", "Cierra la puerta de {room}."
    result = pick(job(old, sources=sources), job(new, sources=sources), scores={"Abre la ventana de.": 30})
    assert report_of(result)["segments"][0]["replacement"] == {"old_target": old, "engine": "b"}
