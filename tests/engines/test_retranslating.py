import os
import shutil
import sqlite3
import stat
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from qetriage.asking.answers import KeptAnswers
from qetriage.engines import EngineSettings
from qetriage.errors import UsageError
from qetriage.formats import open_document
from qetriage.segment import Estimate, Pair, Reason
from qetriage.settings import load_settings
from tests.engines.jobs import dictionary, report_of, script, sent, targets, triage_with, unit, xliff

DOOR, BAD_DOOR, GOOD_DOOR = "Close the door.", "Abre la ventana.", "Cierra la puerta."
LIGHT, BAD_LIGHT, GOOD_LIGHT = "Turn off the light.", "Enciende el horno.", "Apaga la luz."
SCORES = {BAD_DOOR: 30, BAD_LIGHT: 30}
JOB = xliff(unit(DOOR, BAD_DOOR), unit("Good morning.", "Buenos días."), unit(LIGHT, BAD_LIGHT))


@pytest.fixture
def run(tiny_model):
    def run(command, data=JOB, scores=SCORES, flags=None, **engine):
        settings = {"engine": {"command": command, **engine}, **(flags or {})}
        return triage_with(tiny_model, scores, **settings).run(data, "job.xlf")

    return run


def results(result):
    return {key: count for key, count in report_of(result)["summary"]["engine"]["results"].items() if count}


def test_only_flagged_segments_are_sent_and_a_better_answer_replaces_the_target(run, tmp_path):
    command = dictionary(tmp_path, {DOOR: GOOD_DOOR, LIGHT: GOOD_LIGHT})
    result = run(command, scores=SCORES | {GOOD_LIGHT: 39}, name="spare", margin=10)

    assert sent(tmp_path) == [DOOR, LIGHT]
    assert targets(result.data) == [GOOD_DOOR, "Buenos días.", BAD_LIGHT]
    assert results(result) == {"replaced": 1, "not-better": 1}
    replaced, _, left = report_of(result)["segments"]
    assert replaced["replacement"] == {"old_target": BAD_DOOR, "engine": "spare"}
    assert (replaced["target"], replaced["score"], left["verdict"]) == (GOOD_DOOR, 80, "retranslate")
    assert b"replaced by this one from spare" in result.data


def test_a_replacement_is_unconfirmed_survives_strip_and_is_stable(run, tmp_path):
    command = dictionary(tmp_path, {DOOR: GOOD_DOOR})
    output = run(command, xliff(unit(DOOR, BAD_DOOR, 'state="translated"'))).data
    stripped = open_document(output).write({})

    assert targets(stripped) == [GOOD_DOOR]
    assert b'state="translated"' not in output + stripped
    assert b"qetriage" not in stripped
    assert run(command, output).data == output


def test_a_replacement_that_is_still_doubtful_stays_flagged(run, tmp_path):
    command = dictionary(tmp_path, {DOOR: GOOD_DOOR})
    scores = SCORES | {GOOD_DOOR: 60}
    result = run(command, scores=scores)

    assert result.judgements[0].verdict.flagged
    assert targets(result.data)[0] == GOOD_DOOR
    assert run(command, result.data, scores).data == result.data


def test_the_work_of_people_is_never_sent(run, tmp_path):
    job = xliff(
        unit(DOOR, BAD_DOOR, 'state="final"'),
        unit(DOOR, BAD_DOOR, unit_attributes='translate="no"'),
        unit(LIGHT, BAD_LIGHT, 'state="translated" state-qualifier="exact-match"'),
    )
    result = run(dictionary(tmp_path, {DOOR: GOOD_DOOR}), job, flags={"include": ["human", "memory-match"]})

    assert result.judgements[0].verdict.flagged
    assert (sent(tmp_path), result.data) == ([], job)


def test_inline_codes_go_through_the_engine_and_the_answer_stays_text(run, tmp_path):
    source = 'Press <g id="1">Save</g> for %s<x id="2"/>'
    job = xliff(unit(source, 'Abre <g id="1">algo</g> con %s<x id="2"/>'))
    answers = {"Press <g1>Save</g1> for <x2/><x3/>": "Para <x2/> pulse <g1>Guardar & 'salir' ]]></g1><x3/>"}
    result = run(dictionary(tmp_path, answers), job, {"Abre algo con": 20})

    assert b'Para %s pulse <g id="1">Guardar &amp; \'salir\' ]]&gt;</g><x id="2"/></target>' in result.data
    assert report_of(result)["segments"][0]["replacement"]["old_target"] == "Abre algo con %s"


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Tome 5 mg al día.", "codes-lost"),
        ("Tome <g1>50 mg</g1> al día.", "failed-checks"),
        ("Take <g1>5 mg</g1> of the medicine every day.", "failed-checks"),
        ("Tome <g1>5 mg</g1> al día.\x07", "not-a-translation"),
        ("", "not-a-translation"),
        pytest.param("Tome <g1>5 mg</g1>" + " al día" * 100, "not-a-translation", id="endless"),
    ],
)
def test_a_faulty_answer_is_refused_however_well_it_scores(run, tmp_path, answer, expected):
    job = xliff(unit('Take <g id="1">5 mg</g> of the medicine every day.', 'Tire <g id="1">5 mg</g> hoy.'))
    result = run(script(tmp_path, f"print({answer!r})"), job, {"Tire 5 mg hoy.": 20})

    assert results(result) == {expected: 1}
    assert targets(result.data) == targets(job)


@pytest.mark.parametrize(
    ("score", "expected"), [(89, "replaced"), (80, "replaced"), (77, "replaced"), (70, "not-better")]
)
def test_an_answer_that_mends_a_sure_fault_needs_no_margin(run, tmp_path, score, expected):
    source, answer = "Take 11 mg a day.", "Tome 11 mg al día."
    job = xliff(unit(source, "Tome 110 mg al día."))
    assert results(run(dictionary(tmp_path, {source: answer}), job, {answer: score})) == {expected: 1}


def test_an_answer_may_keep_a_fault_but_brings_none(run, tmp_path):
    source, target = "Take 11 mg of {drug} a day.", "Tome 110 mg al día."
    job, line = xliff(unit(source, target)), "Take 11 mg of <x1/> a day."
    halfway = run(dictionary(tmp_path, {line: "Tome 110 mg de <x1/> al día."}), job, keep_answers=False)
    another = run(dictionary(tmp_path, {line: "Tome 12 mg de <x1/> al día."}), job, keep_answers=False)

    assert (results(halfway), results(another)) == ({"replaced": 1}, {"failed-checks": 1})
    assert halfway.judgements[0].verdict.flagged
    assert halfway.judgements[0].note.startswith("Fix: 11 mg became 110 mg")


@pytest.mark.parametrize(
    ("changed", "score", "expected"),
    [({BAD_DOOR}, 52, "replaced"), ({BAD_DOOR}, 45, "not-better"), ({GOOD_DOOR}, 66, "failed-checks")],
)
def test_a_changed_meaning_counts_as_a_fault(run, tmp_path, monkeypatch, changed, score, expected):
    def reasons(segment, *_):
        meaning = [Reason("meaning-changed", "it differs")] * (segment.target.prose in changed)
        return [Reason("may-be-wrong", "may be wrong"), *meaning]

    monkeypatch.setattr("qetriage.judging.notes.model_reasons", reasons)
    command, scores = dictionary(tmp_path, {DOOR: GOOD_DOOR}), {BAD_DOOR: 50, GOOD_DOOR: score}
    assert results(run(command, xliff(unit(DOOR, BAD_DOOR)), scores)) == {expected: 1}


@pytest.mark.parametrize(("chance", "expected"), [(0.24, "not-better"), (0.05, "replaced")])
def test_a_meaning_is_not_mended_by_slipping_under_the_threshold(run, tmp_path, chance, expected):
    scores = {
        BAD_DOOR: Estimate(70, 0.35, change_risk=0.35),
        GOOD_DOOR: Estimate(71, chance, change_risk=chance),
    }
    command = dictionary(tmp_path, {DOOR: GOOD_DOOR})
    assert results(run(command, xliff(unit(DOOR, BAD_DOOR)), scores)) == {expected: 1}


def test_short_answers_in_another_language_are_refused_together(run, tmp_path):
    french = {
        DOOR: "Fermez la porte.",
        LIGHT: "Éteignez.",
        "Save changes": "Enregistrer",
        "Try again": "Réessayez",
        "New window": "Nouvelle fenêtre",
    }
    job = xliff(*(unit(source, BAD_DOOR) for source in french))
    assert results(run(dictionary(tmp_path, french), job)) == {"wrong-language": 5}


def test_languages_fill_the_command_and_limit_what_is_sent(run, tmp_path):
    command = [*script(tmp_path, f"print({GOOD_DOOR!r} * (sys.argv[1:] == ['en-es', '$HOME;']))")]
    command += ["{source}-{target}", "$HOME;"]
    job = xliff(unit(DOOR, BAD_DOOR), target_language="es-MX")

    assert results(run(command, job, pairs=["en-de"])) == {"other-pair": 1}
    assert sent(tmp_path) == []
    assert results(run(command, job, pairs=["en-es"])) == {"replaced": 1}


def test_a_command_may_drop_the_empty_lines_and_end_lines_as_windows_does(run, tmp_path):
    output = f"\ufeff{GOOD_DOOR}\r\n{GOOD_LIGHT}\r\n".encode()
    assert results(run(script(tmp_path, f"sys.stdout.buffer.write({output!r})"))) == {"replaced": 2}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (f"print({GOOD_LIGHT!r})", "wrong number"),
        (f"print({GOOD_LIGHT!r}); print()", "wrong number"),
        (f"for line in ['Loading', *lines]: print({GOOD_DOOR!r})", "wrong number"),
        ("sys.exit('a secret')", "status 1"),
        (r"sys.stdout.buffer.write(b'd\xeda\n\nd\xeda\n')", "not UTF-8"),
        ("while True: print('la ' * 1000)", "far more"),
    ],
)
def test_a_failing_command_leaves_the_flags_and_is_reported(run, tmp_path, capfd, body, cause):
    result = run(script(tmp_path, body))

    assert targets(result.data) == targets(JOB)
    assert [judgement.verdict.flagged for judgement in result.judgements] == [True, False, True]
    assert results(result) == {"no-answer": 2}
    page = result.side_files[".qe.html"].decode()
    assert cause in page
    assert "a secret" not in page + capfd.readouterr().err


@pytest.mark.slow
def test_a_command_that_hangs_is_ended_with_its_children_and_not_tried_again(run, tmp_path):
    pid_file = tmp_path / "pid"
    body = (
        "import subprocess\n"
        "child = subprocess.Popen([sys.executable, '-S', '-c', 'import time; time.sleep(60)'])\n"
        f"with open({str(pid_file)!r}, 'w') as file: file.write(str(child.pid))\n"
        "time.sleep(60)"
    )
    result = run(script(tmp_path, body), timeout=2, batch_size=1)

    assert report_of(result)["summary"]["engine"]["failures"] == {"it did not answer in time": 2}
    assert sent(tmp_path) == [DOOR]
    for _ in range(100):
        try:
            if psutil.Process(int(pid_file.read_text())).status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        time.sleep(0.05)
    pytest.fail("the command's child is still running")


def test_a_rerun_asks_only_for_what_it_lacks(run, tmp_path):
    command = dictionary(tmp_path, {DOOR: GOOD_DOOR, LIGHT: GOOD_LIGHT})
    run(command, xliff(unit(DOOR, BAD_DOOR), unit(DOOR, BAD_LIGHT)))
    result = run(command)

    assert sent(tmp_path) == [DOOR, LIGHT]
    assert results(result) == {"replaced": 2}
    run([*command, "--other-model"])
    assert sent(tmp_path) == [DOOR, LIGHT] * 2


@pytest.mark.skipif(os.name == "nt", reason="the user's profile is private there")
def test_kept_answers_are_private_or_not_kept_at_all(run, tmp_path):
    command = dictionary(tmp_path, {DOOR: GOOD_DOOR})
    store = tmp_path / "cache" / "answers" / "answers.sqlite"
    run(command, keep_answers=False)
    assert not store.exists()
    run(command)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (store, store.parent)] == [0o600, 0o700]


def test_answers_of_version_1_still_open(tmp_path):
    store = shutil.copy(Path(__file__).with_name("answers-version-1.sqlite"), tmp_path)
    kept = KeptAnswers(Path(store), ["command", "/bin/engine"])
    assert kept.find([DOOR, LIGHT], Pair("en", "es")) == {DOOR: GOOD_DOOR}


def test_answers_of_a_newer_version_are_left_alone(run, tmp_path):
    store = tmp_path / "cache" / "answers" / "answers.sqlite"
    store.parent.mkdir(parents=True)
    with closing(sqlite3.connect(store)) as database:
        database.execute("PRAGMA user_version = 2")
    before = store.read_bytes()

    assert "newer qetriage" in run(dictionary(tmp_path, {})).side_files[".qe.json"].decode()
    assert store.read_bytes() == before


@pytest.mark.parametrize(
    ("engine", "message"),
    [
        ({"command": ""}, "empty"),
        ({"command": "engine 'secret"}, "quotation"),
        ({"command": "engine secret | tidy"}, "without a shell"),
        ({"model": "large"}, "name one engine"),
        ({"url": "secret", "model": "large"}, "base URL"),
        ({"command": "no-such-engine secret"}, "not found"),
    ],
)
def test_mistakes_in_the_settings_are_named_without_their_values(engine, message):
    with pytest.raises(UsageError, match=message) as raised:
        load_settings(None, {"engine": engine}).engine.check_ready()
    assert "secret" not in str(raised.value)


def test_a_command_is_split_as_typed():
    assert EngineSettings(command='"my engine" -u #1').command == ("my engine", "-u", "#1")


@pytest.mark.skipif(not Path("/usr/share/apertium/modes/eng-spa.mode").exists(), reason="needs Apertium")
def test_apertium_keeps_segments_and_codes_apart(run):
    job = xliff(
        unit("The black", BAD_DOOR),
        unit('dog eats <g id="1">bread</g> with {name}.', '<g id="1">Abre</g> la {name} ventana.'),
    )
    result = run("apertium -u eng-spa", job)

    first, second = targets(result.data)
    assert results(result) == {"replaced": 2}
    assert "negro" in first.lower()
    assert "perro" in second
    assert b'<g id="1">pan</g> con {name}.' in result.data
