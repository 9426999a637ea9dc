import csv
import io
import json
import zipfile

import pytest

from tests.helpers.jobs import xliff
from tests.helpers.workbooks import workbook

HEADER = ["pair", "source", "target"]
ROW = ["en-de", "Take 5 mg.", "Nehmen Sie 50 mg."]
BOOK = workbook(Sheet=[HEADER, ROW])


def with_rows(xml):
    with zipfile.ZipFile(io.BytesIO(BOOK)) as old, zipfile.ZipFile(buffer := io.BytesIO(), "w", 8) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</sheetData>", xml.encode() + b"</sheetData>"))
    return buffer.getvalue()


def test_score_reads_the_sheet_that_has_the_columns(qetriage, here):
    rows = [["Job 12"], [], [None, "ID", *HEADER], [None, 7.0, *ROW, "a remark beside the table"]]
    (here / "t.xlsx").write_bytes(workbook(Notes=[["Read", "me"]], Rows=rows))
    line = qetriage("score", "t.xlsx").json
    assert line["id"] == "7"
    assert any("50" in reason["message"] for reason in line["reasons"])


def test_evaluate_gives_what_it_gives_for_csv(qetriage, here):
    rows = [[*HEADER, "da", "guess"], *([*ROW, at * 2.5, at * 7 % 40] for at in range(40))]
    (here / "t.xlsx").write_bytes(workbook(Sheet=rows))
    (here / "t.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    book, text = (
        qetriage("evaluate", name, "--label", "da", "--predictions", "guess", "--json").json
        for name in ("t.xlsx", "t.csv")
    )
    assert json.dumps(book).replace("t.xlsx", "t.csv") == json.dumps(text)


def test_audit_reads_ratings_that_excel_saved(qetriage, here):
    units = [(f"The door of room {at} is open.", f"Die Tür von Raum {at} ist offen.") for at in range(30)]
    (here / "job.xlf").write_bytes(xliff(*units))
    qetriage("triage", "job.xlf", "--out", "out")
    header, *rows = csv.reader((here / "out" / "job.xlf.qe.audit.csv").read_text("utf-8-sig").splitlines())
    (here / "rated.xlsx").write_bytes(workbook(Sheet=[header, *([*row[:3], 80.5] for row in rows)]))
    ran = qetriage("audit", "out/job.xlf.qe.json", "rated.xlsx")
    assert ran.code == 0, ran.err
    assert json.loads((here / "out" / "job.xlf.qe.audited.json").read_bytes())["summary"]["audit"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (BOOK[:-200], "damaged"),
        (with_rows("<row>"), "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "old .xls workbook, or has a password"),
        (workbook(One=[HEADER, ROW], Two=[HEADER, ROW]), "the sheets 'One', 'Two' all fit"),
        (with_rows("<row/>" * 2_000_000), "100 times its size"),
        (with_rows('<row r="999999999"><c r="A999999999"><v>1</v></c></row>'), "rows"),
        (with_rows('<row><c r="XFD3"><v>1</v></c></row>' + "<row><c><v>1</v></c></row>" * 700), "cells"),
    ],
    ids=["cut-short", "bad-xml", "xls", "two-sheets", "bomb", "far-row", "far-column"],
)
def test_a_bad_workbook_gets_one_line(qetriage, here, content, cause):
    (here / "t.xlsx").write_bytes(content)
    ran = qetriage("score", "t.xlsx")
    assert ran.code != 0
    [line] = ran.err.splitlines()
    assert "t.xlsx" in line
    assert cause in line
