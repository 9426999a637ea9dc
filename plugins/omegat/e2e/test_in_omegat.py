"""The plugin in a real OmegaT, on files flagged by a real `qetriage triage`."""

import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from plugins.omegat.build import DEBIAN_OMEGAT, HERE, JAR, build_plugin
from plugins.omegat.e2e.editor import BLUE, ORANGE, RED, omegat
from tests.helpers.server import free_port, running_server
from tests.helpers.waiting import wait_until

MODEL = os.environ.get("E2E_MODEL", "labse")
JOBS = Path(__file__).parent / "jobs"

GOOD = "Vielen Dank für Ihre Bestellung."
GOOD_FIRST_OF_TWO = "Wir haben Ihre Zahlung erhalten."
WRONG_SECOND_OF_TWO = "Ihr Paket kommt innerhalb von <g0>30 Tagen</g0> an."
UNRELATED = "Im Sommer fahren wir gern mit dem Zug ans Meer."
FIXED = "Ihr Paket kommt innerhalb von <g0>3 Tagen</g0> an."
FLAGS = {WRONG_SECOND_OF_TWO: ORANGE, UNRELATED: RED}


@pytest.fixture(scope="session")
def jars(tmp_path_factory):
    folder = tmp_path_factory.mktemp("jars")
    build_plugin(HERE / "src", DEBIAN_OMEGAT, folder / JAR.name)
    build_plugin(HERE / "e2e/host", DEBIAN_OMEGAT, folder / "host.jar")
    return folder


@pytest.fixture(scope="session", autouse=True)
def window_manager():
    with subprocess.Popen(["openbox"], stderr=subprocess.DEVNULL) as process:
        yield
        process.terminate()


def flag(job, folder):
    source, reports = folder / "project/source", folder / "reports"
    command = ["triage", JOBS / job, "--out", source, "--reports", reports, "--model", MODEL]
    subprocess.run([sys.executable, "-m", "qetriage", *command], check=True)


@pytest.mark.parametrize("job", ["xliff-1.2.xlf", "xliff-2.0.xlf"])
def test_the_notes_alone_give_marks_reasons_a_jump_and_a_filter(job, jars, tmp_path):
    flag(job, tmp_path)
    with omegat(tmp_path, jars, free_port()) as editor:
        wait_until(lambda: editor.colours() == FLAGS)
        assert GOOD_FIRST_OF_TWO in editor.shows()["text"][0]
        assert any("30" in words for words in editor.shows()["underline"])

        editor.next_flag(3)
        wait_until(lambda: re.match(r"qetriage: [^|]*? became 30", editor.shows()["comments"][0]))
        if screenshot := os.environ.get("E2E_SCREENSHOT"):
            editor.photograph(screenshot)
        editor.next_flag(5)
        editor.next_flag(3)

        editor.press("shift+F9")
        wait_until(lambda: GOOD not in editor.shows()["text"][0] and editor.colours() == FLAGS)
        assert GOOD_FIRST_OF_TWO not in editor.shows()["text"][0]
        editor.press("shift+F9")
        wait_until(lambda: GOOD in editor.shows()["text"][0] and editor.colours() == FLAGS)
        assert editor.shows()["dialog"] == []


def test_the_mark_stays_after_a_bad_edit_and_goes_after_a_good_one(jars, tmp_path):
    flag("xliff-2.0.xlf", tmp_path)
    with running_server("--model", MODEL) as server, omegat(tmp_path, jars, server.port) as editor:
        editor.next_flag(3)
        still_wrong = "Ihr Paket kommt innerhalb von <g0>13 Tagen</g0> an."
        editor.retype(still_wrong)
        wait_until(lambda: editor.colours() == {still_wrong: ORANGE, UNRELATED: RED})
        assert any("13" in words for words in editor.shows()["underline"])
        assert "became 13" in editor.shows()["comments"][0]

        editor.retype(FIXED)
        wait_until(lambda: editor.colours() == {UNRELATED: RED})
        editor.next_flag(5)
        wait_until(lambda: editor.colours() == {UNRELATED: RED})
        wait_until(lambda: editor.shows()["comments"][0].startswith("qetriage: Translate from scratch"))
        assert FIXED in editor.shows()["text"][0]
        assert editor.shows()["dialog"] == []


def test_a_dead_server_leaves_the_editor_usable_and_is_mentioned_once(jars, tmp_path):
    flag("xliff-1.2.xlf", tmp_path)
    port = free_port()
    with omegat(tmp_path, jars, port) as editor:
        editor.next_flag(3)
        with socket.create_server(("127.0.0.1", port)) as silent_server:
            silent_server.settimeout(60)
            editor.retype("Ihr Paket")
            with silent_server.accept()[0]:
                editor.retype("Noch tippt es")
                assert editor.shows()["dialog"] == [], "the typing must have shown before the request ended"
        wait_until(lambda: editor.shows()["dialog"] == ["qetriage"])

        editor.retype(FIXED)
        wait_until(lambda: editor.colours() == {FIXED: BLUE, UNRELATED: RED})
        with running_server("--model", MODEL, port=port):
            wait_until(lambda: editor.colours() == {UNRELATED: RED})
        assert editor.shows()["dialog"] == ["qetriage"]


def test_a_po_file_read_by_omegats_own_filter(jars, tmp_path):
    flag("shop.po", tmp_path)
    with omegat(tmp_path, jars, free_port()) as editor:
        # OmegaT shows no target for a fuzzy entry.
        wait_until(lambda: editor.colours() == {"Please enter your new password.": RED})
