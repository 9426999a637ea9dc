import gc
import gzip
import json
import os
import sqlite3
import sys
from contextlib import closing

import pytest

from qetriage.segment import Estimate, Verdict
from tests.helpers.jobs import FINE, WRONG_NUMBER, triage_with, write, xliff
from tests.helpers.memories import tmx, write_tmx

VALVE = ("Open the valve.", "Öffnen Sie das Ventil.")
FLAP = ("Open the valve.", "Öffnen Sie die Klappe.")
RISKY, SOUND = Estimate(20, 0.9, 0.9), Estimate(95, 0.01)
LABELS = "id\tpair\tsource\ttarget\tpost_edit\thter\tsent_for_rewriting\n"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("QETRIAGE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def judged(memory, *units, estimate=SOUND, target="de", **flags):
    job = triage_with(estimate, memory=memory, **flags).check(xliff(*units, target=target))
    if sys.platform == "win32":  # close the index as the end of a run would, or it cannot be replaced
        gc.collect()
    return job.judgements


def ids(judgement):
    return [reason.id for reason in judgement.reasons]


def labels(path, *rows):
    return write(path, LABELS + "".join("\t".join(("1", "en-de", *row, "0.2", "0")) + "\n" for row in rows))


MEMORIES = {
    "plain.tmx": "".join(tmx([VALVE])).encode(),
    "WIDE.TMX": "".join(tmx([VALVE], source="EN-US", target="DE-DE")).encode("utf-16"),
    "packed.tmx.gz": gzip.compress("".join(tmx([VALVE])).encode()),
    "backwards.tmx": "".join(tmx([VALVE[::-1]], source="de", target="en")).encode(),
    "sides.csv": f"Our memory\n\nSource;Target\n{';'.join(VALVE)}\n".encode("cp1252"),
    "pairs.tsv": "pair\tsource\ttarget\nen-fr\tOpen the valve.\tOuvrez.\nen-de\t{}\t{}\n".format(
        *VALVE
    ).encode(),
    "languages.csv": f"de,en\n{VALVE[1]},{VALVE[0]}\n".encode(),
    "finished.xlf": xliff((*VALVE, 'state="final"')),
    "finished.po": 'msgid ""\nmsgstr "Language: de\\n"\n\nmsgid "{}"\nmsgstr "{}"\n'.format(*VALVE).encode(),
}


@pytest.mark.parametrize("name", MEMORIES)
def test_a_memory_approves_its_own_wording_and_offers_it_for_another(name, here):
    memory = write(here / name, MEMORIES[name])
    (approved,), (other,) = judged(memory, VALVE, estimate=RISKY), judged(memory, FLAP)
    assert (approved.verdict, approved.note) == (Verdict.GOOD, "")
    assert (other.verdict, ids(other)) == (Verdict.POST_EDIT, ["differs-from-memory"])
    assert other.note == f"Check: the memory has “{VALVE[1]}”"


def test_approval_holds_under_a_budget_and_not_against_a_sure_fault(here):
    memory = write_tmx(here / "m.tmx", [VALVE, WRONG_NUMBER])
    verdicts = [each.verdict.flagged for each in judged(memory, VALVE, WRONG_NUMBER, FINE, budget=100)]
    assert verdicts == [False, True, True]


def test_any_of_several_approved_wordings_will_do_and_the_last_is_offered(here):
    memories = [write_tmx(here / "a.tmx", [VALVE]), write_tmx(here / "b.tmx", [FLAP])]
    first, second, third = judged(memories, VALVE, FLAP, (VALVE[0], "Ventil auf."))
    assert not first.reasons and not second.reasons
    assert FLAP[1] in third.note


@pytest.mark.parametrize(
    "unit",
    [
        ("OPEN THE VALVE", "ÖFFNEN SIE DAS VENTIL"),
        ('Open the <g id="1">valve</g>.', 'Öffnen\u00a0Sie das <g id="1">Ventil</g>.'),
        ("Open the valve?", "Ventil öffnen?"),
        ("Wait 10 minutes.", "Warten Sie 10 Minuten."),
        ("Delete %s", "%s entfernen"),
    ],
)
def test_what_only_looks_like_a_difference(unit, here):
    units = [VALVE, ("Wait 5 minutes.", "Warten Sie 5 Minuten."), ("Delete", "Löschen")]
    assert ids(*judged(write_tmx(here / "m.tmx", units), unit)) == []


def test_another_region_or_language_approves_nothing_and_the_summary_says_so(here):
    memory = write_tmx(here / "m.tmx", [VALVE], target="de-CH")
    result = triage_with(RISKY, memory=memory).run(xliff(VALVE, target="de-DE"), "job.xlf")
    assert result.judgements[0].verdict.flagged
    said = [sentence for section in result.report.sections for sentence in section.sentences]
    assert "m.tmx: 0 units for en-de-DE. Its languages are de-CH, en." in said


def test_drafts_and_our_own_flags_are_not_approved(here):
    drafts = write(here / "drafts.xlf", xliff((*VALVE, 'state="needs-review-translation"')))
    flagged = write(here / "flagged.xlf", triage_with(RISKY).run(xliff(VALVE), "job.xlf").data)
    fuzzy = write(here / "fuzzy.po", MEMORIES["finished.po"].replace(b"\n\n", b"\n\n#, fuzzy\n"))
    assert judged([drafts, flagged, fuzzy], VALVE, estimate=RISKY)[0].verdict.flagged


@pytest.mark.parametrize(("was_flagged", "is_flagged"), [("1", True), ("0", False)])
def test_a_flag_that_was_passed_over_approves_nothing(here, was_flagged, is_flagged):
    row = "\t".join(("1", "en-de", *FLAP, FLAP[1], "0", was_flagged))
    returned = write(here / "labels.tsv", f"{LABELS}{row}\n")
    assert judged([returned], FLAP, estimate=RISKY)[0].verdict.flagged == is_flagged


def test_what_came_back_unchanged_yields_to_the_clients_wording(here):
    memories = [write_tmx(here / "client.tmx", [VALVE]), labels(here / "labels.tsv", (*FLAP, FLAP[1]))]
    assert judged(memories, FLAP)[0].note == f"Check: the memory has “{VALVE[1]}”"


def test_a_correction_outweighs_the_memory_unless_it_was_taken_back(here):
    old = write_tmx(here / "old.tmx", [FLAP])
    corrected = labels(here / "first.tsv", (*FLAP, VALVE[1]))
    (again,) = judged([corrected, old], FLAP)
    assert (again.verdict, ids(again)) == (Verdict.RETRANSLATE, ["corrected-before"])
    assert again.note.startswith("Fix") and VALVE[1] in again.note
    taken_back = labels(here / "second.tsv", (*VALVE, FLAP[1]))
    assert ids(*judged([corrected, taken_back], FLAP)) == []


def test_a_mistake_corrected_once_is_flagged_the_next_time(qetriage, here):
    write(here / "job.xlf", xliff(FLAP, FINE))
    write(here / "returned.xlf", xliff(VALVE, FINE))
    qetriage("triage", "job.xlf", "--out", "first")
    assert qetriage("compare", "first/job.xlf.qe.json", "returned.xlf", "--out", "seen").code == 0
    write(here / "qetriage.toml", 'memory = ["seen/labels.tsv"]')
    assert qetriage("triage", "job.xlf", "--out", "second").code == 0
    report = json.loads((here / "second/job.xlf.qe.json").read_bytes())
    assert [each["verdict"] for each in report["segments"]] == ["retranslate", "good"]
    assert "memory labels.tsv" in report["signature"]
    assert f"corrected this before, to “{VALVE[1]}”" in (here / "second/job.xlf").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.tmx", "".join(tmx([VALVE] * 3)).replace("</tu>\n</body>", "\n</body>"), "line 6 "),
        ("page.tmx", "<html/>", "not TMX"),
        ("empty.tmx", "", "line 1 "),
        ("rows.tsv", "source\ttarget\na\tb\nc\td\te\n", "line 3 "),
        ("half.txt", "First, open the valve.\nThen, close it.\n", "no columns of source and target"),
        ("cut.xlf", xliff(VALVE)[:-30], "line 3"),
        ("missing.tmx", None, "cannot be read"),
    ],
)
def test_a_broken_memory_stops_the_job(name, content, cause, qetriage, here, cache):
    write(here / "job.xlf", xliff(VALVE))
    if content is not None:
        write(here / name, content)
    ran = qetriage("triage", "job.xlf", "--out", "out", "--memory", name)
    assert (ran.code, len(ran.err.splitlines())) == (2, 1)
    assert name in ran.err and cause in ran.err
    assert not (here / "out").exists() and not list(cache.glob("memories/*-*"))


def test_a_clients_settings_reach_no_other_clients_memory(qetriage, here):
    write_tmx(here / "jobs/a/memory.tmx", [VALVE])
    write(here / "jobs/a/qetriage.toml", 'memory = "memory.tmx"')
    for client in "ab":
        write(here / "jobs" / client / "job.xlf", xliff(FLAP))
    qetriage("triage", "jobs", "--out", "out")
    assert [b"Ventil" in (here / "out" / client / "job.xlf").read_bytes() for client in "ab"] == [True, False]
    write(here / "jobs/b/qetriage.toml", 'memory = ["../a/memory.tmx"]')
    assert "leads outside" in qetriage("triage", "jobs/b", "--out", "out").err


def test_the_index_is_private_made_once_and_follows_its_memory(here, cache):
    memory = write_tmx(here / "m.tmx", [VALVE])
    judged(memory, VALVE)
    (index,) = cache.glob("memories/*.sqlite")
    made = index.stat()
    assert sys.platform == "win32" or not (made.st_mode | index.parent.stat().st_mode) & 0o077
    judged(memory, VALVE)
    assert index.stat().st_mtime_ns == made.st_mtime_ns

    write_tmx(memory, [FLAP, FINE])
    assert ids(*judged(memory, VALVE)) == ["differs-from-memory"]
    memory.unlink()
    judged(write_tmx(here / "other.tmx", [FINE]), VALVE)
    (left,) = cache.glob("memories/*.sqlite")
    assert b"Klappe" not in left.read_bytes()


@pytest.mark.parametrize("damage", ["cut", "newer"])
def test_an_index_that_cannot_be_read_is_made_again(damage, here, cache):
    memory = write_tmx(here / "m.tmx", [VALVE])
    judged(memory, VALVE)
    (index,) = cache.glob("memories/*.sqlite")
    if damage == "cut":
        os.truncate(index, 9000)
    else:
        with closing(sqlite3.connect(index)) as database:
            database.executescript("PRAGMA user_version = 99; DROP TABLE texts")
    assert ids(*judged(memory, FLAP)) == ["differs-from-memory"]


def test_without_the_cache_no_index_stays(here, cache):
    assert ids(*judged(write_tmx(here / "m.tmx", [VALVE]), FLAP, cache=False)) == ["differs-from-memory"]
    assert not (cache / "memories").exists()


@pytest.mark.download
def test_a_near_match_lends_its_terms(qetriage, here, light_model):
    write_tmx(here / "m.tmx", [("Open the valve slowly by hand.", "Öffnen Sie das Ventil langsam von Hand.")])
    units = [
        ("Close the valve slowly by hand.", f"Schließen Sie {valve} langsam von Hand.")
        for valve in ("die Klappe", "das Ventil")
    ]
    for unit, note in zip(units, (True, False), strict=True):
        write(here / "job.xlf", xliff(unit))
        said = qetriage(
            "triage", here / "job.xlf", "--check", "--memory", here / "m.tmx", "--model", light_model
        )
        assert ("“valve” is “Ventil” in a near match in the memory" in said.err + said.out) == note
