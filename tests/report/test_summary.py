import csv
import hashlib
import io
import json
from pathlib import Path

import pytest

from qetriage.errors import InputError, ModelError
from qetriage.report import ReportOptions, read_report, segment_fields, side_files, terminal
from qetriage.section import Section
from qetriage.segment import Pair, Reason, Replacement, Span, Verdict
from tests.report.jobs import job, judged, report_of, skipped

FROZEN = Path(__file__).parent / "version-1"


def as_json(report):
    return json.loads(side_files(report, ReportOptions())[".qe.json"])


def width(report):
    return report.summary.bad_missed.high - report.summary.bad_missed.low


def test_the_json_lists_every_segment_in_document_order():
    wrong = judged(
        0.82,
        "Take 5 mg.",
        "Nehmen Sie 50 mg.",
        where={"id": "12", "origin": "mt", "engine": "Acme"},
        reasons=(Reason("number-changed", "5 mg became 50 mg"),),
        spans=(Span(11, 16, "major"),),
        replacement=Replacement("Nimm.", "Acme", "retranslated", ["Nimm es."]),
    )
    written = as_json(report_of([skipped("locked"), wrong]))

    first, second = written["segments"]
    assert written["schema"] == 1
    assert (first["score"], first["risk"], first["reasons"][0]["id"]) == (None, None, "locked")
    assert second.items() >= segment_fields(wrong).items()
    assert (second["id"], second["risk"], second["verdict"]) == ("12", 0.82, "retranslate")
    assert second["spans"] == [{"start": 11, "end": 16, "severity": "major"}]
    assert (second["origin"], second["engine"], second["replacement"]["old_target"]) == (
        "mt",
        "Acme",
        "Nimm.",
    )
    assert written["summary"]["counts"] == {
        "scratch": 0,
        "retranslate": 1,
        "post-edit": 0,
        "good": 0,
        "skipped": 1,
    }
    assert written["summary"]["bad_missed"] == {"expected": 0, "low": 0, "high": 0}


@pytest.mark.parametrize("judgements", [[], [skipped("human"), skipped("locked")]])
def test_with_nothing_judged_the_estimates_are_null(judgements):
    report = report_of(judgements)
    summary = as_json(report)["summary"]
    assert [summary[key] for key in ("bad", "bad_flagged", "bad_missed", "not_good")] == [None] * 4
    assert terminal.summary(report).startswith("job.xlf: Judged 0 of")
    assert list(side_files(report, ReportOptions())) == [".qe.html", ".qe.csv", ".qe.json"]


def test_a_mostly_skipped_job_is_not_called_clean():
    text = terminal.summary(report_of([judged(0.001), *[skipped("not-translated")] * 9]))
    assert "Most of this job was not judged" in text
    assert "9 not translated" in text


def test_side_files_are_the_same_every_time_and_the_json_holds_their_hashes(tmp_path):
    options = ReportOptions(no_text_page=True)
    files = side_files(report_of(job(80)), options)
    assert files == side_files(report_of(job(80)), options)

    *others, (suffix, data) = files.items()
    (tmp_path / suffix).write_bytes(data)
    report = read_report(tmp_path / suffix)
    assert report.side_files_sha256 == {name: hashlib.sha256(content).hexdigest() for name, content in others}
    assert side_files(report, options) == files


def test_the_quote_has_rows_for_fixes_repetitions_matches_and_untranslated_text():
    judgements = [
        judged(0.1, "One two three four."),
        judged(0.1, "One two three four."),
        judged(0.95, "One two three four.", "Blah blah blah"),
        judged(0.1, "Take 5 mg.", verdict=Verdict.RETRANSLATE, note="Fix: 5 mg became 50 mg"),
        judged(0.9, "Judged on request.", where={"origin": "human"}),
        skipped("memory-match", "Five six."),
        skipped("not-translated", "Seven."),
        skipped("locked", "Seven."),
    ]
    summary = report_of(judgements, options=ReportOptions(weights={"post-edit": 0.5})).summary
    assert {row.work: (row.words, row.weighted_words) for row in summary.quote if row.segments} == {
        "scratch": (4, 4),
        "small-fix": (3, 2.1),
        "post-edit": (4, 2),
        "repetition": (4, 0.8),
        "memory-match": (2, 1),
        "not-translated": (1, 1),
        "no-work": (4, 0),
    }
    assert summary.weighted_words == 10.9


def test_japanese_is_counted_in_characters():
    report = report_of([judged(0.1, "弁を閉じる", "Close the valve", where={"pair": Pair("ja-JP", "en")})])
    assert "Judged 5 of 5 characters" in terminal.summary(report)


def test_the_worklist_has_the_editors_numbers_worst_first_and_no_formulas():
    judgements = [judged(0.1, where={"number": "7"}), judged(0.95, target="=1+1", where={"number": "8"})]
    text = side_files(report_of(judgements), ReportOptions())[".qe.csv"].decode("utf-8-sig")
    worst, other = csv.DictReader(io.StringIO(text))
    assert (worst["segment"], worst["verdict"], worst["target"], other["segment"]) == (
        "8",
        "scratch",
        "'=1+1",
        "7",
    )


def test_an_unfamiliar_job_gets_wider_intervals_and_the_reason():
    usual = report_of(job(300), model_folder=FROZEN)
    unusual_text = report_of(job(300, novelty=0.999), model_folder=FROZEN)
    other_pair = report_of(job(300, pair=Pair("en", "fi")), model_folder=FROZEN)

    assert usual.summary.basis.doubts == []
    assert usual.summary.basis.held_out["en-de"].segments == 1000
    assert min(width(unusual_text), width(other_pair)) > width(usual)
    assert "unlike the text that the model learnt from" in terminal.summary(unusual_text)
    assert "not measured for en-fi" in terminal.summary(other_pair)
    assert b"not measured for this pair" in side_files(other_pair, ReportOptions())[".qe.html"]


def test_a_model_that_was_never_measured_says_so(tmp_path):
    report = report_of(job(300), model_folder=tmp_path)
    assert width(report) > width(report_of(job(300), model_folder=FROZEN))
    assert "has not been measured" in terminal.summary(report)
    assert "qetriage audit" in terminal.summary(report)


def test_a_wanted_recall_is_given_with_its_cost():
    report = report_of(job(100), recall=90)
    cost = f"catch 90% of the bad segments costs {report.summary.flagged_words} words"
    assert cost in terminal.summary(report)


def test_a_section_is_shown_and_its_data_kept():
    section = Section(
        "pick", "Engines", ("A won.",), {"won": 2}, ("Engine", "Won"), (("A", "2"),), {1: {"A": 80}}
    )
    report = report_of(job(2), sections=[section])
    written = as_json(report)
    assert written["summary"]["pick"] == {"won": 2}
    assert written["segments"][1]["details"] == {"pick": {"A": 80}}
    assert "Engines\nA won.\n  Engine  Won" in terminal.summary(report)
    assert b"A won." in side_files(report, ReportOptions())[".qe.html"]


def test_documents_are_ranked_by_their_share_of_bad_segments():
    jobs = {"empty": [], "long": [judged(0.1)] * 200, "short": [judged(0.8)] * 5}
    lines = terminal.ranking([report_of(each, name) for name, each in jobs.items()]).splitlines()
    assert [line.split()[0] for line in lines[1:]] == ["short", "long", "empty"]


def test_a_files_text_cannot_steer_the_terminal():
    report = report_of(
        [judged(0.95, note="Fix: \x1b[2J", where={"id": "\x1b]0;x\x07"})], name="a\x1b[31m.xlf"
    )
    assert "\x1b" not in terminal.summary(report) + terminal.ranking([report])


def test_a_version_1_report_still_opens():
    report = read_report(FROZEN / "job.xlf.qe.json")
    assert [entry.verdict for entry in report.segments] == [
        "scratch",
        "retranslate",
        "post-edit",
        "good",
        "skipped",
    ]
    assert "2 segments flagged" in terminal.summary(report)


@pytest.mark.parametrize(
    ("content", "message"), [('{"schema": 2}', "newer"), ("<html>", "not a qetriage report"), ("[]", "not a")]
)
def test_other_reports_are_refused_with_the_cause(tmp_path, content, message):
    (tmp_path / "a.json").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_report(tmp_path / "a.json")


@pytest.mark.parametrize(("content", "message"), [('{"version": 2}', "newer"), ("{", "damaged")])
def test_an_unreadable_reliability_file_is_not_passed_over(tmp_path, content, message):
    (tmp_path / "reliability.json").write_text(content, encoding="utf-8")
    with pytest.raises(ModelError, match=message):
        report_of(job(3), model_folder=tmp_path)
