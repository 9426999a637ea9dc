import csv
import io
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from qetriage.commands.audit import audit_files
from qetriage.errors import InputError
from qetriage.report import ReportOptions, side_files
from qetriage.report.audit import correct
from tests.report.jobs import job, report_of


@pytest.fixture
def folder(tmp_path):
    for suffix, data in side_files(report_of(job(300)), ReportOptions(no_text_page=True)).items():
        (tmp_path / f"job.xlf{suffix}").write_bytes(data)
    return tmp_path


def rated_rows(folder, rate=lambda index: 20 if index % 5 == 0 else 80.5):
    sheet = (folder / "job.xlf.qe.audit.csv").read_text(encoding="utf-8-sig")
    header, *rows = csv.reader(io.StringIO(sheet))
    for index, row in enumerate(rows):
        row[header.index("rating")] = str(rate(index))
    return [header, *rows]


def save(folder, rows, separator=",", encoding="utf-8"):
    with (folder / "rated.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return folder / "rated.csv"


def audited(folder, rows, **saving):
    return audit_files(folder / "job.xlf.qe.json", save(folder, rows, **saving))[0].summary


def test_the_command_corrects_the_summary_and_keeps_the_first_reports(folder):
    ratings = save(folder, rated_rows(folder, lambda index: 30))
    before = {path: path.read_bytes() for path in folder.iterdir()}
    command = [sys.executable, "-m", "qetriage", "audit", folder / "job.xlf.qe.json", ratings, "--json"]

    summary = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    assert summary["audit"] == {"rated": 50, "bad": 50, "overturned": True}
    assert summary["bad_missed"]["low"] > 200
    assert summary["review_curve"][-1]["caught"] == pytest.approx(summary["bad"]["expected"])
    assert all(path.read_bytes() == data for path, data in before.items())
    assert "contradict the model" in (folder / "job.xlf.qe.audited.html").read_text(encoding="utf-8")
    assert "Ventil" not in (folder / "job.xlf.qe.audited.no-text.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("separator", "encoding"), [(";", "cp1252"), ("\t", "utf-16"), (";", "utf-8-sig")])
def test_a_sheet_saved_by_a_german_excel_gives_the_same_result(folder, separator, encoding):
    header, *rows = clean = rated_rows(folder)
    sorted_rows = sorted([cell.replace("80.5", "80,5") for cell in row] for row in rows)
    saved = [["Audit, March"], [], [name.title() for name in header], *sorted_rows, [""] * len(header)]
    assert audited(folder, saved, separator=separator, encoding=encoding) == audited(folder, clean)


def test_a_half_rated_sheet_counts_only_its_ratings(folder):
    half = audited(folder, rated_rows(folder, lambda index: 90 if index < 20 else ""))
    whole = audited(folder, rated_rows(folder, lambda index: 90))
    assert half.audit.rated == 20
    assert half.bad_missed.high > whole.bad_missed.high


@pytest.mark.parametrize(
    ("rate", "message"),
    [
        (lambda index: "", "holds no ratings"),
        (lambda index: 120, "line 2: the rating 120 is not between"),
        (lambda index: "fine", "line 2: 'fine'"),
        (lambda index: index % 5 + 1, "another scale"),
    ],
)
def test_unusable_ratings_are_refused_with_the_cause(folder, rate, message):
    with pytest.raises(InputError, match=message):
        audited(folder, rated_rows(folder, rate))
    assert not list(folder.glob("*audited*"))


def test_the_sheet_of_another_job_is_refused(folder):
    rows = rated_rows(folder)
    (folder / "job.xlf.qe.json").write_bytes(report_of(job(301)[1:]).to_json())
    with pytest.raises(InputError, match="is not in the sample"):
        audited(folder, rows)


def test_a_version_1_sheet_of_a_whole_small_job_gives_exact_counts(tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "version-1", tmp_path / "frozen")
    summary = audit_files(folder / "job.xlf.qe.json", folder / "job.xlf.qe.audit.csv")[0].summary
    assert [(count.low, count.high) for count in (summary.bad_flagged, summary.bad_missed)] == [
        (1, 1),
        (1, 1),
    ]


@pytest.mark.parametrize(
    "true_chance", [lambda risk: risk, lambda risk: risk / 8, lambda risk: 0.5 - risk / 2]
)
def test_audited_intervals_hold_even_when_the_model_is_wrong(true_chance):
    report = report_of(job(300))
    risks = np.array([entry.risk for entry in report.segments])
    flagged = np.array([entry.verdict.flagged for entry in report.segments])
    random, held = np.random.default_rng(0), []
    for _ in range(200):
        bad = random.random(len(risks)) < true_chance(risks)
        summary = correct(report, {at: 20 if bad[at] else 90 for at in report.audit_sample}).summary
        truths = (
            (summary.bad_flagged, bad[flagged]),
            (summary.bad_missed, bad[~flagged]),
            (summary.bad, bad),
        )
        held.append([count.low <= truth.sum() <= count.high for count, truth in truths])
    assert np.mean(held, axis=0).min() >= 0.88
