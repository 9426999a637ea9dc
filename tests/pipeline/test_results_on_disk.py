"""What the commands leave in a folder: who may read it, what it replaces, and that it is whole."""

import errno
import os
import stat
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from qetriage import strip_file, triage_file
from tests.helpers.jobs import ALSO_FINE, COPIED, FINE, WRONG_NUMBER, tree, write, xliff
from tests.learning.made_up import damaged, write_table

JOB = xliff(FINE, WRONG_NUMBER, ALSO_FINE)
MENDED = JOB.replace(b"Tag 50", b"Tag 5")
OTHER_JOB = xliff(COPIED, ("The lease ends in March.", "Der Mietvertrag endet im März."))
TRIAGE = ("triage", "job.xlf", "--out", "out")
STRIP = ("strip", "job.xlf", "--out", "out")
AUDIT = ("audit", "out/job.xlf.qe.json", "rated.csv")

posix = pytest.mark.skipif(sys.platform == "win32", reason="a new file takes its folder's rights there")


@pytest.fixture(autouse=True)
def job(here):
    before = os.umask(0o022)
    yield write(here / "job.xlf", JOB)
    os.umask(before)


def modes(folder):
    return {stat.S_IMODE(path.stat().st_mode) for path in folder.rglob("*") if path.is_file()}


def rate(here, rating=80):
    header, *rows = (here / "out/job.xlf.qe.audit.csv").read_text("utf-8-sig").splitlines()
    items = [row.split(",")[header.split(",").index("item")] for row in rows]
    write(here / "rated.csv", "item,rating\n" + "".join(f"{item},{rating}\n" for item in items))


@posix
@pytest.mark.parametrize(("given", "made"), [(0o600, 0o600), (0o640, 0o640), (0o777, 0o644), (0o400, 0o600)])
def test_what_is_made_from_a_job_is_no_more_open(qetriage, here, job, tiny_model, given, made):
    job.chmod(given)
    rival = write(here / "rival" / "job.xlf", MENDED)
    assert qetriage(*TRIAGE, "--no-text-page").code == 0
    rate(here)
    for command in (
        AUDIT,
        ("strip", job, "--out", "out/stripped"),
        ("pick", rival, job, "--out", "out/picked", "--model", tiny_model),
        ("compare", "out/job.xlf.qe.json", rival, "--out", "out/compared"),
    ):
        assert qetriage(*command).code == 0
    triage_file(job, "out/api", model=str(tiny_model))
    strip_file(job, "out/api/stripped")
    assert modes(here / "out") == {made}


@posix
@pytest.mark.slow
def test_what_is_made_from_a_table_is_no_more_open(qetriage, here, tiny_model):
    table = write_table(here / "rows.tsv", damaged(60))
    table.chmod(0o600)
    common = (table, "--label", "da", "--model", tiny_model)
    assert qetriage("train", *common, "--out", "out/model").code == 0
    assert qetriage("evaluate", *common, "--resamples", 0, "--plots", "out/plots").code == 0
    assert modes(here / "out") == {0o600}


@posix
@pytest.mark.parametrize("command", ["triage", "strip"])
def test_a_private_subfolder_and_an_input_closed_later_count_too(qetriage, here, command):
    write(here / "in" / "client" / "job.xlf", JOB)
    qetriage(command, "in", "--out", "out")
    assert modes(here / "out") == {0o644}
    (here / "in" / "client").chmod(0o750)
    qetriage(command, "in", "--out", "out")
    assert modes(here / "out") == {0o640}


def test_a_second_strip_replaces_its_own_copy(qetriage, here, job):
    for version in (JOB, MENDED, MENDED, JOB):
        job.write_bytes(version)
        assert qetriage(*STRIP).code == 0
        assert tree(here / "out") == {"job.xlf": version}


@pytest.mark.parametrize("earlier", ["edited", "another job", "not ours", "forgotten"])
def test_strip_fails_while_another_file_has_the_delivery_name(qetriage, here, job, monkeypatch, earlier):
    if earlier == "not ours":
        write(here / "out" / "job.xlf", JOB)
    qetriage(*STRIP)
    if earlier == "edited":
        write(here / "out" / "job.xlf", JOB.replace(b"fast", b"beinahe"))
    if earlier == "forgotten":
        monkeypatch.setenv("QETRIAGE_CACHE", str(here / "new cache"))
    job.write_bytes(OTHER_JOB if earlier == "another job" else MENDED)
    before = tree(here / "out")
    ran = qetriage(*STRIP)
    assert (ran.code, ran.err.count("\n")) == (1, 1) and "move it away" in ran.err
    with pytest.raises(FileExistsError):
        strip_file(job, "out")
    assert tree(here / "out") == before


def test_strip_and_audit_need_no_cache(qetriage, here, job, monkeypatch):
    qetriage(*TRIAGE)
    rate(here)
    monkeypatch.setenv("QETRIAGE_CACHE", str(job / "cache"))
    assert qetriage("strip", "out/job.xlf", "--out", "delivery").code == qetriage(*AUDIT).code == 0
    assert tree(here / "delivery") == {"job.xlf": JOB}
    assert not list(here.rglob(".*"))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (JOB, OTHER_JOB),
        (xliff(FINE, ALSO_FINE, ("Cancel", "Abbrechen")), xliff(COPIED, ("Cancel", "Abbrechen"))),
        (xliff(FINE), xliff((FINE[0], "Le réservoir d'eau est presque vide."), target="fr")),
        (JOB, xliff()),
    ],
    ids=["nothing shared", "a stock phrase", "another language", "empty"],
)
@pytest.mark.parametrize("reports", [(), ("--reports", "out/reports")])
def test_another_job_of_the_same_name_goes_beside(qetriage, here, job, first, second, reports):
    job.write_bytes(first)
    qetriage(*TRIAGE, *reports)
    before = tree(here / "out")
    job.write_bytes(second)
    for _ in range(2):
        ran = qetriage(*TRIAGE, *reports)
        assert ran.code == 0 and "another job" in ran.err
        assert before.items() <= tree(here / "out").items()
        assert {path.name for path in here.glob("out/*.xlf")} == {"job.xlf", "job.qe-new.xlf"}


@pytest.mark.parametrize(
    "version",
    [MENDED, xliff(FINE), xliff(FINE, WRONG_NUMBER, ALSO_FINE, COPIED), JOB.replace(b'"de"', b'"de-AT"')],
    ids=["mended", "shorter", "longer", "language renamed"],
)
def test_a_new_version_replaces_the_result_and_its_audit(qetriage, here, job, version):
    qetriage(*TRIAGE, "--no-text-page")
    rate(here)
    qetriage(*AUDIT)
    qetriage(*TRIAGE, "--no-text-page")
    assert len(list(here.glob("out/*audited*"))) == 3
    job.write_bytes(version)
    qetriage(*TRIAGE)
    qetriage("triage", job, "--out", "fresh")
    assert tree(here / "out") == tree(here / "fresh")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot sync a folder")
@pytest.mark.parametrize("command", ["triage", "strip"])
def test_each_new_name_is_synced_with_its_folder(qetriage, here, monkeypatch, command):
    folders, synced, fsync = [here, here / "out", here / "out" / "new"], {}, os.fsync

    def record(descriptor):
        for folder in filter(Path.exists, folders):
            if os.path.samestat(os.fstat(descriptor), folder.stat()):
                synced[folder] = set(folder.iterdir())
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", record)
    qetriage(command, "job.xlf", "--out", "out/new")
    assert synced == {folder: set(folder.iterdir()) for folder in folders}


@contextmanager
def held_open(path):
    """On Windows an open file cannot be renamed, replaced or removed. Elsewhere we make it so."""

    def refusing(real):
        def call(*paths, **options):
            if path in (Path(each).absolute() for each in paths) and not file.closed:
                raise PermissionError(errno.EACCES, "Access is denied")
            return real(*paths, **options)

        return call

    with path.open("rb") as file, pytest.MonkeyPatch.context() as patch:
        if sys.platform != "win32":
            for name in ("replace", "rename", "unlink"):
                patch.setattr(os, name, refusing(getattr(os, name)))
        yield file


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("qetriage.system.writing.SECONDS_FOR_A_LOCK", 0)


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize(
    "suffix", ["", ".qe.html", ".qe.csv", ".qe.audit.csv", ".qe.json", ".qe.audited.html"]
)
def test_an_open_file_leaves_the_result_whole_and_is_named(qetriage, here, job, suffix):
    qetriage(*TRIAGE)
    rate(here)
    qetriage(*AUDIT)
    before = tree(here / "out")
    job.write_bytes(MENDED)
    with held_open(here / "out" / f"job.xlf{suffix}"):
        ran = qetriage(*TRIAGE)
    assert ran.code == 1 and f"job.xlf{suffix}: it is open" in ran.err and "close it" in ran.err
    assert tree(here / "out") == before
    assert qetriage(*TRIAGE).code == 0


@pytest.mark.usefixtures("impatient")
def test_an_open_file_leaves_an_audit_whole(qetriage, here):
    qetriage(*TRIAGE)
    rate(here)
    qetriage(*AUDIT)
    before = tree(here / "out")
    rate(here, 20)
    with held_open(here / "out" / "job.xlf.qe.audited.json"):
        assert "close it" in qetriage(*AUDIT).err
    assert tree(here / "out") == before


@pytest.mark.parametrize("suffix", [".qe.csv", ".qe.json"])
@pytest.mark.parametrize("first", [True, False])
def test_a_rename_that_fails_after_others_undoes_them(qetriage, here, job, monkeypatch, suffix, first):
    def replace(source, target, real=os.replace):
        if source != target and str(target).endswith(suffix):
            raise OSError(errno.EIO, "Input/output error")
        real(source, target)

    if not first:
        qetriage(*TRIAGE, "--no-text-page")
    before = tree(here / "out")
    job.write_bytes(MENDED)
    monkeypatch.setattr(os, "replace", replace)
    assert qetriage(*TRIAGE).code == 1
    assert tree(here / "out") == before


@pytest.mark.slow
@pytest.mark.parametrize("saved", [False, True])
def test_a_brief_lock_is_waited_out_and_a_save_meanwhile_is_kept(qetriage, here, job, saved):
    def close():
        if saved:
            worklist.write_bytes(b"ticks")
        file.close()

    qetriage(*TRIAGE)
    job.write_bytes(MENDED)
    worklist = here / "out" / "job.xlf.qe.csv"
    with held_open(worklist) as file:
        (closing := threading.Timer(1.5, close)).start()
        ran = qetriage(*TRIAGE)
        closing.join()
    assert (ran.code, "job.qe-new.xlf" in ran.err, worklist.read_bytes() == b"ticks") == (0, saved, saved)
    assert not list(here.glob("out/.*"))
