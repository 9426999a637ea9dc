import json
import re
import shutil
import subprocess
import sys

import pytest

from tests.helpers.jobs import ALSO_FINE, COPIED, EXAMPLE, FINE, WRONG_NUMBER, tree, write, xliff
from tests.helpers.links import link

JOB = xliff(FINE, WRONG_NUMBER, ALSO_FINE)
COMMAND = [sys.executable, "-m", "qetriage"]
# Only sure faults, so that the tiny model's arbitrary scores decide nothing.
SURE = ("--flag-risk", "1")


def table(*rows):
    return "pair\tsource\ttarget\n" + "".join(f"en-de\t{source}\t{target}\n" for source, target in rows)


@pytest.mark.slow
def test_the_example_goes_through_the_real_command_and_back(here, tiny_model):
    job = shutil.copytree(EXAMPLE, here / "job")
    before = tree(job)
    name = "espresso-machine.de.xlf"

    def run(*arguments):
        return subprocess.run([*COMMAND, *arguments], capture_output=True, encoding="utf-8", check=True)

    assert "Judged" in run("triage", "job", "--out", "out", "--model", tiny_model, *SURE).stdout
    report = json.loads((here / "out" / f"{name}.qe.json").read_bytes())
    reasons = {
        segment["id"]: [reason["id"] for reason in segment["reasons"]] for segment in report["segments"]
    }
    assert (reasons["5"], reasons["38"], reasons["31"]) == (["human"], ["locked"], ["number-changed"])
    assert "glossary" in reasons["18"]
    assert (here / "out" / name).read_bytes() != before[name]
    run("strip", "out", "--out", "delivery")
    assert tree(here / "delivery") == {name: before[name]}
    assert tree(job) == before


def test_help_loads_no_model_and_no_numerical_library():
    code = "import sys, qetriage.cli; print(*{'numpy', 'onnxruntime', 'pydantic', 'lxml'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.split() == []


def test_folders_keep_their_paths_and_are_ranked(qetriage, here):
    write(here / "in" / "de" / "job.xlf", xliff(FINE, ALSO_FINE))
    write(here / "in" / "worse" / "JOB.XLF", xliff(FINE, COPIED))
    for litter in ("._job.xlf", "~$job.xlf", ".git/job.xlf", "notes.txt"):
        write(here / "in" / litter, "no job")
    for _ in range(2):
        ran = qetriage("triage", "in", "--out", "in/out", "--reports", "reports")
        assert (ran.code, ran.err) == (0, "")
        assert tree(here / "in" / "out").keys() == {"de/job.xlf", "worse/JOB.XLF"}
    assert (here / "reports" / "de" / "job.xlf.qe.html").exists()
    assert [line.split()[0] for line in ran.out.splitlines()[-2:]] == ["worse/JOB.XLF", "de/job.xlf"]


def test_each_folder_has_its_own_settings(qetriage, here):
    for client, budget in (("strict", 100), ("lax", 0)):
        write(here / "in" / client / "job.xlf", xliff(FINE))
        write(here / "in" / client / "qetriage.toml", f"budget = {budget}")
    assert [line.split(":")[0] for line in qetriage("triage", "in", "--check").out.splitlines()] == [
        str(here.joinpath("in", "strict", "job.xlf").relative_to(here))
    ]


def test_our_own_output_comes_out_the_same(qetriage, here):
    qetriage("triage", EXAMPLE, "--out", "once", "--budget", "30")
    qetriage("triage", EXAMPLE, "--out", "again", "--budget", "30")
    assert tree(here / "once") == tree(here / "again")
    shutil.copytree(EXAMPLE, here / "once", ignore=shutil.ignore_patterns("*.xlf"), dirs_exist_ok=True)
    assert qetriage("triage", "once", "--out", "twice", "--budget", "30").code == 0
    (output,) = (here / "twice").glob("*.xlf")
    assert output.read_bytes() == (here / "once" / output.name).read_bytes()


def test_an_edited_output_is_kept_and_we_say_so(qetriage, here):
    write(here / "job.xlf", JOB)
    write(here / "out" / "job.xlf", "a day's work")
    ran = qetriage("triage", "job.xlf", "--out", "out")
    assert ran.code == 0 and "job.qe-new" in ran.err
    assert (here / "out" / "job.xlf").read_text(encoding="utf-8") == "a day's work"


@pytest.mark.parametrize(
    "content",
    [
        b"",
        JOB[:200],
        JOB.replace(b"</source>", b"</sauce>", 1),
        b'<!DOCTYPE xliff [<!ENTITY a "b">]>' + JOB,
        b"<html><body/></html>",
        b"\x89PNG\r\n\x1a\n\0\0",
        b"PK\x03\x04 cut short",
        None,
    ],
    ids=["empty", "truncated", "malformed", "entities", "html", "picture", "zip", "missing"],
)
@pytest.mark.parametrize("command", ["triage", "strip"])
def test_a_bad_file_gets_one_line_and_the_others_are_handled(qetriage, here, command, content):
    if content is not None:
        write(here / "bad.xlf", content)
    write(here / "good.xlf", JOB)
    ran = qetriage(command, "bad.xlf", "good.xlf", "--out", "out")
    (line,) = (line for line in ran.err.splitlines() if "good.xlf" not in line)
    assert ran.code == 1 and line.startswith("bad.xlf: ") and "fault in qetriage" not in line
    assert {name.split(".")[0] for name in tree(here / "out")} == {"good"}


@pytest.mark.parametrize(
    ("while_there_is_room", "message"),
    [
        ("py3langid.rank('unpacked')", r"job\.xlf: out.job\.xlf\.qe\.html: .*\n"),
        ("pass", r".*folder for temporary files\n"),
    ],
)
@pytest.mark.slow
def test_a_write_that_fails_leaves_no_partial_output(
    qetriage, here, tiny_model, while_there_is_room, message
):
    pytest.importorskip("resource")
    write(here / "job.xlf", JOB)
    qetriage("triage", "job.xlf", "--check")  # prepares the encoder
    code = (
        f"import py3langid, resource, qetriage.cli; {while_there_is_room}; "
        "resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)); qetriage.cli.main()"
    )
    ran = subprocess.run(
        [
            sys.executable,
            "-c",
            code,
            "triage",
            "job.xlf",
            "--out",
            "out",
            "--model",
            tiny_model,
            "--no-cache",
        ],
        capture_output=True,
        encoding="utf-8",
    )
    assert ran.returncode == 1 and re.fullmatch(message, ran.stderr)
    assert tree(here / "out") == {}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a b --out out", "would both be written"),
        ("a/job.xlf c/JOB.xlf --out out", "would both be written"),
        ("a --out a", "is an input"),
        ("a/job.xlf --out link", "is an input"),
        ("a --out b/job.xlf", "is a file"),
        ("a", "--out"),
        ("a --out out --budget 101", "--budget"),
        ("a --out out --budget 5 --recall 90", "--budget and --recall"),
        ("a --out out --pair german", "--pair"),
        ("a --out out --include locked", "--include"),
        ("a --out out --glossary none.csv", "none.csv"),
        ("a --out out --config none.toml", "none.toml"),
        ("a --out out --engine-command no-such-program", "no-such-program"),
        ("a odd --out out", "unknown key colour"),
    ],
)
def test_wrong_usage_stops_before_anything_is_written(qetriage, here, arguments, message):
    for name in ("a/job.xlf", "b/job.xlf", "c/JOB.xlf", "odd/other.xlf"):
        write(here / name, JOB)
    write(here / "odd" / "qetriage.toml", "colour = 1")
    if "link" in arguments:
        link(here / "link", "a")
    before = tree(here)
    ran = qetriage("triage", *arguments.split())
    assert ran.code == 2 and message in ran.err and len(ran.err.splitlines()) == 1
    assert tree(here) == before


def test_a_folder_without_jobs_and_a_missing_model_are_failures(qetriage, here):
    (here / "empty").mkdir()
    assert qetriage("triage", "empty", "--check").code == 1
    write(here / "in" / "a.xlf", JOB)
    write(here / "in" / "b.xlf", JOB)
    ran = qetriage("triage", "in", "--out", "out", "--model", "nowhere", model=False)
    assert ran.code == 1 and len(ran.err.splitlines()) == 1 and "nowhere" in ran.err


def test_check_points_at_the_line_until_the_flag_is_dismissed(qetriage, here):
    write(here / "job.xlf", JOB)
    ran = qetriage("triage", "job.xlf", "--check", *SURE)
    assert ran.code == 3 and re.fullmatch(r"job\.xlf:4: Fix: 5 mg became 50 mg.*\n", ran.out)
    assert tree(here).keys() == {"job.xlf"}
    assert qetriage("triage", "job.xlf", "missing.xlf", "--check").code == 1
    write(here / "accepted.tsv", table(WRONG_NUMBER))
    write(here / "qetriage.toml", "accept = 'accepted.tsv'")
    assert qetriage("triage", "job.xlf", "--check", *SURE)[:2] == (0, "")


def test_strip_lists_what_came_back_unchanged(qetriage, here):
    write(here / "job.xlf", xliff(FINE, WRONG_NUMBER, ALSO_FINE, COPIED))
    qetriage("triage", "job.xlf", "--out", "out", *SURE)
    returned = write(here / "back" / "job.xlf", tree(here)["out/job.xlf"].replace(b"Tag 50", b"Tag 5"))
    looked = qetriage("strip", returned, "--check")
    assert looked.code == 3 and len(looked.out.splitlines()) == 2
    ran = qetriage("strip", returned, "--out", "delivery")
    assert (ran.code, ran.out) == (0, f"{returned}:6: segment 4 was flagged and came back unchanged\n")
    assert tree(here / "delivery") == {"job.xlf": tree(here)["job.xlf"].replace(b"Tag 50", b"Tag 5")}
    assert qetriage("strip", "delivery", "--check")[:2] == (0, "")


def test_score_prints_a_line_for_each_row_and_agrees_with_triage(qetriage, here):
    rows = [FINE, WRONG_NUMBER, (FINE[0], ""), ALSO_FINE] * 20
    ran = qetriage("score", write(here / "rows.tsv", table(*rows)))
    lines = [json.loads(line) for line in ran.out.splitlines()]
    assert ran.code == 0 and [(line["source"], line["target"]) for line in lines] == rows
    assert (lines[2]["verdict"], lines[2]["score"], lines[2]["risk"]) == ("skipped", None, None)
    qetriage("triage", write(here / "job.xlf", xliff(*rows)), "--out", "out")
    entries = json.loads((here / "out" / "job.xlf.qe.json").read_bytes())["segments"]
    assert lines == [{key: entry[key] for key in lines[0]} for entry in entries]


def test_score_takes_the_pair_from_a_flag_and_names_a_missing_column(qetriage, here):
    path = write(here / "rows.csv", 'source,target\nOne line,"Eine\u2028Zeile"\n')
    ran = qetriage("score", "rows.csv")
    assert ran.code == 1 and ran.err.startswith("rows.csv: ") and "pair" in ran.err
    (line,) = qetriage("score", path, "--pair", "en-de", "--budget", "100").out.splitlines()
    assert json.loads(line)["verdict"] == "retranslate"


@pytest.mark.slow
def test_score_stops_quietly_when_its_reader_goes(here, tiny_model):
    path = write(here / "rows.tsv", table(*[FINE] * 5000))
    arguments = [*COMMAND, "score", path, "--model", tiny_model]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["id"] == "1"
        process.stdout.close()
        complaints = [line for line in process.stderr if b"of 5,000 segments" not in line]
        assert (complaints, process.wait()) == ([], 0)
