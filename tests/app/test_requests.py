"""What the app refuses, and what it does to the files that a user has made."""

import hashlib
import http.client
import re
import stat
import sys
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

from tests.helpers.jobs import FINE, WRONG_NUMBER, tree, write, xliff
from tests.helpers.running_app import RunningApp
from tests.helpers.waiting import wait_until

pytestmark = pytest.mark.slow

FROZEN = Path(__file__).parent / "version-1"
JOB = "acme/secret plan.xlf"
TYPED_LIST = "Agreed in March\n\nSource;Target;Who\nGood morning;Guten Morgen;Legal\n".encode("utf-16")


@pytest.fixture(scope="module")
def app(tmp_path_factory, tiny_model):
    home = tmp_path_factory.mktemp("app")
    write(home / "jobs/qetriage-app.json", (FROZEN / "qetriage-app.json").read_bytes())
    with RunningApp(home, tiny_model) as running:
        write(running.folder / "inbox/acme/agreed.csv", TYPED_LIST)
        write(running.folder / "inbox/acme/qetriage.toml", 'Accept = "agreed.csv"\nflag_risk = 1\n')
        running.post("add-job", xliff(WRONG_NUMBER, FINE), client="acme", name="secret plan.xlf")
        running.until_checked(JOB)
        yield running


def test_without_the_secret_nothing_is_shown(app):
    for start in (f"{app.origin}/", f"{app.link[:-2]}/", f"{app.origin}/%C3%A4/"):
        for route in ("", "clients", "review", "rows", "for-translator"):
            status, body = app.request(f"{start}{route}?job=acme/secret%20plan.xlf")
            assert (status, b"secret plan" in body, b"50 mg" in body) == (403, False, False)
    assert b"50 mg" in app.get("for-translator", job=JOB)[1]


def test_another_host_or_origin_is_refused(app):
    port = urlsplit(app.link).port
    assert app.request(app.link, Host=f"example.org:{port}")[0] == 403
    assert app.request(app.link, Host=f"localhost:{port}")[0] == 200
    for origin in ({}, {"Origin": "null"}, {"Origin": f"http://127.0.0.1:{port + 1}"}):
        assert app.request(f"{app.link}add-client?client=unwanted", b"", **origin)[0] == 403
    assert not (app.folder / "inbox/unwanted").exists()
    assert app.post("v1/score")[0] == 404


def test_it_listens_on_loopback_alone_and_has_one_worker(app):
    process = psutil.Process(app.process.pid)
    listening = [each.laddr.ip for each in process.net_connections() if each.status == psutil.CONN_LISTEN]
    assert listening == ["127.0.0.1"]
    assert sum("--multiprocessing-fork" in child.cmdline() for child in process.children()) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_other_users_can_read_neither_a_job_nor_the_link(app):
    assert app.link in (app.state / "open.html").read_text()
    for path in (
        app.folder / "results",
        app.folder / "inbox" / JOB,
        app.folder / "results" / JOB,
        app.state / "open.html",
    ):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


@pytest.mark.parametrize(
    "name", ["../out", "..", "a/b", "a\\b", "C:out", "NUL", ".hidden", "a\0b", "a" * 300]
)
def test_a_name_cannot_leave_the_folder(app, name):
    before = set(app.home.rglob("*out*")), tree(app.folder / "inbox")
    assert app.post("add-job", xliff(FINE), client=name, name="job.xlf")[0] == 422
    assert app.post("add-job", xliff(FINE), client="acme", name=f"{name}.xlf")[0] == 422
    assert app.post("add-list", b"en,de\na,b\n", client=name, kind="glossary", name="terms.csv")[0] == 404
    assert app.post("remove-list", client="acme", kind="glossary", file=name)[0] == 404
    for route in ("review", "for-translator", "delivery"):
        assert app.get(route, job=name)[0] == 404
    assert app.post("remove-job", job=name)[0] == 404
    assert (set(app.home.rglob("*out*")), tree(app.folder / "inbox")) == before


def test_an_upload_past_the_limit_is_refused_before_it_is_read(app):
    address = urlsplit(app.link)
    connection = http.client.HTTPConnection(address.netloc, timeout=30)
    headers = {"Origin": app.origin, "Content-Length": "300000001"}
    connection.request("POST", f"{address.path}add-job?client=acme&name=big.xlf", headers=headers)
    with connection.getresponse() as answer:
        assert (answer.status, answer.read()) == (413, b"big.xlf: is over the limit of 300 MB. Split it")
    connection.close()


def test_a_file_is_replaced_only_when_asked_and_is_then_kept(app):
    first, second = xliff(FINE), xliff(FINE, WRONG_NUMBER)
    statuses = [app.post("add-job", data, client="ACME", name="a.xlf")[0] for data in (first, first, second)]
    assert statuses == [200, 200, 409]
    assert app.post("add-job", second, client="acme", name="a.xlf", replace=True)[0] == 200
    assert (app.folder / "inbox/acme/a.xlf").read_bytes() == second
    assert list(tree(app.folder / "removed").values()) == [first]


def test_a_dismissal_joins_the_list_that_the_client_has(app):
    digest = re.search(r"digest=(\w+)", app.get("review", job=JOB)[1].decode())[1]
    assert app.post("dismiss", job=JOB, digest="stale", position=0, dismissed=True)[0] == 404
    assert app.post("dismiss", job=JOB, digest=digest, position=0, dismissed=True) == (200, b'{"0":true}')
    assert (app.folder / "inbox/acme/agreed.csv").read_text("utf-8-sig").splitlines() == [
        "Source,Target,Who",
        "Good morning,Guten Morgen,Legal",
        f"{WRONG_NUMBER[0]},{WRONG_NUMBER[1]},",
    ]
    assert (app.folder / "inbox/acme/.agreed.csv.original").read_bytes() == TYPED_LIST
    wait_until(lambda: b"became" not in (app.folder / "results" / JOB).read_bytes(), 60)


def test_a_later_job_of_the_same_name_is_not_given_the_earlier_delivery(app):
    later = xliff(("Make 3 cups of coffee.", "Kochen Sie 4 Tassen Kaffee."))
    app.post("add-job", xliff(FINE), client="acme", name="monthly.xlf")
    app.until_checked("acme/monthly.xlf")
    assert app.post("hand-in", xliff(FINE), job="acme/monthly.xlf", name="back.xlf")[0] == 200
    assert app.get("delivery", job="acme/monthly.xlf") == (200, xliff(FINE))

    app.post("add-job", later, client="acme", name="monthly.xlf", replace=True)
    wait_until(lambda: b"Tassen" in app.get("review", job="acme/monthly.xlf")[1], 60)
    assert app.get("delivery", job="acme/monthly.xlf")[0] == 404
    app.post("hand-in", later, job="acme/monthly.xlf", name="back.xlf")
    assert app.get("delivery", job="acme/monthly.xlf") == (200, later)
    assert b"came back unchanged" in app.get("hand-in", job="acme/monthly.xlf")[1]


def test_a_hand_in_and_ratings_of_version_1_still_open(app):
    digest = hashlib.sha256(xliff(FINE)).hexdigest()[:8]
    write(app.folder / f"returned/acme/old.xlf/hand-in-{digest}.json", (FROZEN / "hand-in.json").read_bytes())
    write(app.folder / "ratings/acme/old.xlf.csv", (FROZEN / "ratings.csv").read_bytes())
    app.post("add-job", xliff(FINE), client="acme", name="old.xlf")
    app.until_checked("acme/old.xlf")
    assert b"5 mg became 50 mg" in app.get("hand-in", job="acme/old.xlf")[1]
    assert b"Rated 10: bad" in app.get("review", job="acme/old.xlf")[1]


def test_a_newer_folder_and_a_taken_port_get_one_line(app, qetriage, here):
    write(here / "newer/qetriage-app.json", '{"version": 2}')
    newer = qetriage("app", "newer", "--no-browser")
    assert (newer.code, "newer qetriage; upgrade" in newer.err) == (2, True)
    taken = qetriage("app", "other", "--no-browser", "--port", urlsplit(app.link).port)
    assert (taken.code, "choose another with --port" in taken.err) == (2, True)
