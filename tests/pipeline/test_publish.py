"""An output that someone has edited is never overwritten, and no failure leaves half a result."""

import errno
import itertools
import multiprocessing
import os

import pytest

from qetriage.pipeline import publish as publishing
from qetriage.system.writing import OPEN_MODE
from tests.helpers.jobs import ALSO_FINE, FINE, WRONG_NUMBER, tree, triage_with, write, xliff


@pytest.fixture(scope="module")
def results():
    """Three results for one name."""
    jobs = (xliff(WRONG_NUMBER, *[FINE, ALSO_FINE] * size) for size in (1, 2, 3))
    return [triage_with().run(job, "job.xlf") for job in jobs]


@pytest.fixture
def output(here):
    return here / "out" / "job.xlf"


def publish(result, output, reports=None):
    return publishing.publish(result, output, reports, OPEN_MODE)


def files_of(result, name="job.xlf"):
    return {name: result.data} | {name + suffix: data for suffix, data in result.side_files.items()}


def test_an_untouched_result_is_replaced(results, output):
    publish(results[0], output)
    assert not publish(results[1], output).notice
    assert tree(output.parent) == files_of(results[1])


@pytest.mark.parametrize("again", [0, 1])
def test_an_edited_output_stays_with_its_reports_and_copies_do_not_pile_up(results, output, again):
    publish(results[0], output)
    output.write_bytes(b"edited")
    kept = tree(output.parent)
    for result in (results[again], results[again], results[2]):
        published = publish(result, output)
        assert tree(output.parent) == kept | files_of(result, "job.qe-new.xlf")
        assert str(output) in published.notice and str(published.output) in published.notice


def test_the_copy_beside_is_protected_too(results, output):
    write(output, "someone's own file")
    publish(results[0], output).output.write_bytes(b"edited")
    assert publish(results[1], output).output.name == "job.qe-new-2.xlf"
    assert (output.read_bytes(), output.with_name("job.qe-new.xlf").read_bytes()) == (
        b"someone's own file",
        b"edited",
    )


@pytest.mark.parametrize("report", [b"", b"[]", b'{"output_sha256": 1, "side_files_sha256": 2}', b"\xff"])
def test_a_broken_report_vouches_for_nothing(results, output, report):
    publish(results[0], output).side_files[".qe.json"].write_bytes(report)
    assert publish(results[1], output).kept.path == output
    assert publish(results[0], output).kept is None


def test_reports_kept_apart_still_protect_the_output(results, output, here):
    publish(results[0], output, here / "reports")
    assert publish(results[1], output, here / "reports").kept is None
    output.write_bytes(b"edited")
    publish(results[2], output, here / "reports")
    assert tree(output.parent) == {"job.xlf": b"edited", "job.qe-new.xlf": results[2].data}


def test_ratings_typed_into_the_audit_sheet_survive(results, output):
    sheet = publish(results[0], output).side_files[".qe.audit.csv"]
    sheet.write_bytes(b"ratings")
    output.unlink()
    assert publish(results[0], output).output == output
    assert publish(results[1], output).kept.path == sheet
    first = files_of(results[0]) | {sheet.name: b"ratings"}
    assert tree(output.parent) == first | files_of(results[1], "job.qe-new.xlf")


def test_a_side_file_that_the_new_result_lacks_is_removed(results, output):
    publish(triage_with(report={"no_text_page": True}).run(xliff(FINE), "job.xlf"), output)
    assert output.with_name("job.xlf.qe.no-text.html").exists()
    publish(results[0], output)
    assert tree(output.parent) == files_of(results[0])


def at_call(number, action, *names):
    """Stand-ins for functions of `os`, which do `action` before that call to any of them."""
    calls = itertools.count()

    def stand_in(real):
        def call(*arguments):
            if next(calls) == number:
                action()
            return real(*arguments)

        return call

    return {name: stand_in(getattr(os, name)) for name in names}


@pytest.mark.parametrize("step", range(5))
def test_a_full_disk_leaves_the_earlier_result_whole(results, output, monkeypatch, step):
    def fill():
        raise OSError(errno.ENOSPC, "No space left on device")

    publish(results[0], output)
    monkeypatch.setattr(os, "fsync", at_call(step, fill, "fsync")["fsync"])
    with pytest.raises(OSError, match=r"job\.xlf"):
        publish(results[1], output)
    assert tree(output.parent) == files_of(results[0])


def test_a_save_while_the_result_is_being_written_is_kept(results, output, monkeypatch):
    publish(results[0], output)
    monkeypatch.setattr(os, "fsync", at_call(3, lambda: output.write_bytes(b"edited"), "fsync")["fsync"])
    assert publish(results[1], output).kept.path == output
    kept = files_of(results[0]) | {"job.xlf": b"edited"}
    assert tree(output.parent) == kept | files_of(results[1], "job.qe-new.xlf")


def killed_at(step, result, output):
    def die():
        vars(os).update(at_call(step, lambda: os._exit(9), "fsync", "replace"))
        publish(result, output)

    if not hasattr(os, "fork"):
        pytest.skip("needs fork")
    process = multiprocessing.get_context("fork").Process(target=die)
    process.start()
    process.join()
    assert process.exitcode == 9


@pytest.mark.parametrize("step", range(15))
def test_a_kill_at_any_step_is_not_taken_for_an_edit(results, output, step):
    publish(results[0], output)
    killed_at(step, results[1], output)
    assert output.read_bytes() in (results[0].data, results[1].data)
    publish(results[2], output)
    assert tree(output.parent) == files_of(results[2])


@pytest.mark.parametrize("step", range(15))
def test_an_edit_after_a_kill_is_kept(results, output, step):
    publish(results[0], output)
    killed_at(step, results[1], output)
    opened = results[output.read_bytes() == results[1].data]
    output.write_bytes(b"edited")
    publishing.recover(output, None)
    assert tree(output.parent) == files_of(opened) | {"job.xlf": b"edited"}
    assert publishing.already_published(opened, output, None).output == output
    assert publish(results[2], output).kept.path == output
