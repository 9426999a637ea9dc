import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from qetriage import server as server_package
from qetriage.errors import UsageError
from qetriage.server.access import MAX_BODY_BYTES
from qetriage.server.scoring import MAX_CHARACTERS, MAX_SEGMENTS
from qetriage.settings import load_settings
from tests.helpers.jobs import xliff
from tests.helpers.server import running_server

pytestmark = pytest.mark.slow


def segment(source="Take 5 mg a day.", target="Nehmen Sie täglich 50 mg.", **more):
    return {"pair": "en-de", "source": source, "target": target, **more}


def body(*segments):
    return json.dumps({"segments": segments})


@pytest.fixture(scope="module")
def server(tiny_model):
    with running_server("--model", tiny_model, "--no-cache") as running:
        yield running


def test_gives_what_triage_gives(server, tiny_model, tmp_path):
    units = [
        ('Press <g id="1">Start</g> to begin.<x id="2"/>', 'Drücken Sie <g id="1">Start</g>.<x id="2"/>'),
        ('Wait <g id="1">5</g> minutes, %s.', 'Warten Sie <g id="1">50</g> Minuten, %s.'),
        ("42", "42"),
    ]
    (tmp_path / "job.xlf").write_bytes(xliff(*units))
    command = [sys.executable, "-m", "qetriage", "triage", "job.xlf", "--out", "out", "--model", tiny_model]
    subprocess.run(command, cwd=tmp_path, check=True)
    reported = json.loads((tmp_path / "out/job.xlf.qe.json").read_bytes())["segments"]

    served = server.score(*(segment(*unit, tags=['<g id="1">', "</g>", '<x id="2"/>']) for unit in units))
    for key in ("id", "source", "target", "score", "risk", "verdict", "reasons", "spans", "note"):
        assert [one[key] for one in served] == [one[key] for one in reported]
    assert [one["verdict"] for one in served[1:]] == ["retranslate", "skipped"]


@pytest.mark.parametrize(
    ("opening", "tags"),
    [("", []), ("%(name)s, <b>😀 &amp;</b> ", []), ("<g0>😀</g0><x1/> a < b ", ["<g0>", "</g0>", "<x1/>"])],
)
def test_spans_point_into_the_text_as_sent(server, opening, tags):
    target = f"{opening}Es sind 250 Seiten."
    (answer,) = server.score(segment(f"{opening}There are 25 pages.", target, tags=tags))
    sent = [target[span["start"] : span["end"]] for span in answer["sent_spans"]]
    assert sent == [answer["target"][span["start"] : span["end"]] for span in answer["spans"]]
    assert any("250" in words for words in sent)
    assert "250" in answer["note"]


def test_a_lost_tag_is_flagged(server):
    (answer,) = server.score(segment("Press <x0/> to begin.", "Drücken Sie zum Start.", tags=["<x0/>"]))
    assert answer["verdict"] == "retranslate"


def test_twenty_clients_at_once_each_get_their_own_answers(server):
    jobs = [
        [segment(f"Box {n} has {k} parts.", f"Kiste {n} hat {k} Teile.") for k in range(n)] for n in range(20)
    ]
    alone = [server.score(*job) for job in jobs]
    with ThreadPoolExecutor(20) as clients:
        assert list(clients.map(lambda job: server.score(*job), jobs)) == alone
    assert [one["id"] for one in alone[19]] == [str(number) for number in range(1, 20)]


def test_describes_itself_and_serves_no_page(server):
    assert server.request("GET", "/health")[1]["status"] == "ok"
    assert set(server.request("GET", "/openapi.json")[1]["paths"]) == {"/health", "/v1/score"}
    assert [server.request("GET", page)[0] for page in ("/docs", "/redoc")] == [404, 404]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://example.com"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "example.com:8731"}, 403),
        ({"Host": "localhost.example.com"}, 403),
        ({"Content-Type": "text/plain"}, 415),
        ({"Host": "LocalHost:8731", "Content-Type": "application/json; charset=utf-8"}, 200),
        ({"Host": "[::1]:8731"}, 200),
    ],
)
def test_a_web_page_cannot_use_it(server, headers, status):
    assert server.request("POST", "/v1/score", body(segment()), headers)[0] == status


BAD_REQUESTS = {
    "cut off": ('{"segments": [', 400, "not JSON"),
    "not UTF-8": (b'{"segments": "\xff"}', 400, "body"),
    "deep": ("[" * 100_000, 400, "body"),
    "empty": ("", 422, "the body"),
    "a list": ("[]", 422, "the body"),
    "no target": (body({"pair": "en-de", "source": "a"}), 422, "segments[0].target"),
    "a number": (body(segment(), segment(target=5)), 422, "segments[1].target"),
    "half a character": (body(segment(target="\ud800")), 422, "segments[0].target"),
    "no pair": (body(segment(pair="german")), 422, "not a language pair"),
    "no tag": (body(segment(tags=["g0"])), 422, "segments[0].tags[0]"),
    "long text": (body(segment("a" * (MAX_CHARACTERS + 1))), 413, str(MAX_CHARACTERS)),
    "many segments": (body(*[segment()] * (MAX_SEGMENTS + 1)), 413, str(MAX_SEGMENTS)),
}


@pytest.mark.parametrize(("content", "status", "cause"), BAD_REQUESTS.values(), ids=BAD_REQUESTS)
def test_a_bad_request_is_told_why(server, content, status, cause):
    got, answer = server.request("POST", "/v1/score", content)
    assert (got, cause in answer["detail"]) == (status, True), answer


def test_a_large_body_is_refused_whether_announced_or_not(server):
    assert server.request("POST", "/v1/score", headers={"Content-Length": str(10**10)})[0] == 413
    assert server.request("POST", "/v1/score", iter([b" " * MAX_BODY_BYTES, b"{}"]))[0] == 413


@pytest.mark.parametrize(
    ("path", "headers", "chunked", "status"),
    [
        ("/v1/score", {}, False, 413),
        ("/v1/score", {}, True, 413),
        ("/v1/score", {"Origin": "null"}, False, 403),
        ("/v1/score", {"Content-Type": "text/plain"}, True, 415),
        ("/elsewhere", {}, True, 404),
    ],
)
def test_a_client_that_sends_all_before_it_reads_gets_its_refusal(server, path, headers, chunked, status):
    content = b" " * (20 * MAX_BODY_BYTES)
    sent = iter([content]) if chunked else content
    assert server.request("POST", path, sent, {"Connection": "close", **headers})[0] == status


def test_no_text_is_logged(server):
    server.score(segment("Confidential merger", "Vertrauliche Fusion"))
    server.request("POST", "/v1/score?Confidential", body(segment(pair="Confidential")))
    assert "Confidential" not in server.log.read_text("utf-8")


def test_with_a_token_every_route_needs_it_and_any_host_name_will_do(tiny_model):
    with running_server("--model", tiny_model, "--token", "s3cret") as guarded:
        for headers in ({}, {"Authorization": "Bearer s3cre"}, {"Authorization": "Bearer ä"}):
            assert guarded.request("POST", "/v1/score", body(segment()), headers)[0] == 401
            assert guarded.request("GET", "/health", headers=headers)[0] == 401
        allowed = {"Authorization": "Bearer s3cret", "Host": "qetriage.example.com"}
        assert guarded.request("POST", "/v1/score", body(segment()), allowed)[0] == 200
        assert guarded.request("POST", "/v1/score", body(segment()), allowed | {"Origin": "null"})[0] == 403


@pytest.fixture
def settings(tiny_model):
    return load_settings(None, {"model": str(tiny_model)})


@pytest.mark.parametrize(("host", "token"), [("0.0.0.0", None), ("", None), ("::", None), ("0.0.0.0", "")])
def test_any_other_address_needs_a_token(settings, monkeypatch, host, token):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("it began to listen"))
    with pytest.raises(UsageError, match="token"):
        server_package.serve(settings, host, 0, token)


def test_a_port_in_use_is_named(settings, server):
    with pytest.raises(UsageError, match=f"port {server.port}.*--port"):
        server_package.serve(settings, "127.0.0.1", server.port, None)
