"""Against a mock of the Chat Completions API on this machine, shaped after OpenAI's reference."""

import json
import socket
import threading
import time
from contextlib import contextmanager, suppress
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from qetriage.engines import EngineSettings
from qetriage.errors import UsageError
from tests.engines.jobs import report_of, targets, triage_with, unit, xliff

KEY = "sk-test-0123456789abcdef"
DOOR, BAD, GOOD = "Close the door.", "Abre la ventana.", "Cierra la puerta."
JOB = xliff(unit(DOOR, BAD))
LONG_JOB = xliff(*(unit(f"Close the door {letter}.", BAD) for letter in "abcdefghijkl"))


def completion(content=GOOD, finish_reason="stop", refusal=None, choices=1):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason, "logprobs": None}
    body = {"id": "1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice] * choices}
    return 200, {}, json.dumps(body)


def error(status, kind="server_error", **headers):
    body = {"error": {"message": f"Trouble with {KEY}", "type": kind, "param": None, "code": kind}}
    return status, {name.replace("_", "-"): value for name, value in headers.items()}, json.dumps(body)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        server.requests.append({"path": self.path, "key": self.headers["Authorization"], "body": body})
        server.times.append(time.monotonic())
        reply = server.replies[min(len(server.requests), len(server.replies)) - 1]
        if reply == "trickle":
            with suppress(OSError):
                self.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
                while not server.ending.wait(0.05):
                    self.wfile.write(b"x")
            return
        status, headers, text = reply
        self.send_response(status)
        for name, value in {"Content-Length": len(text.encode()), **headers}.items():
            self.send_header(name, value() if callable(value) else value)
        self.end_headers()
        self.wfile.write(text.encode())

    do_GET = do_POST

    def log_message(self, *arguments):
        pass


@contextmanager
def mock(*replies):
    """The last reply is repeated."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.replies, server.requests, server.times, server.ending = replies, [], [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.ending.set()
            server.shutdown()


@pytest.fixture
def run(tiny_model, monkeypatch, tmp_path, capfd):
    monkeypatch.setenv("QETRIAGE_ENGINE_KEY", KEY)
    monkeypatch.setattr("qetriage.engines.chat.FIRST_PAUSE", 0.01)

    def run(url, data=JOB, **engine):
        settings = {"url": url, "model": "large", **engine}
        result = triage_with(tiny_model, {BAD: 30}, engine=settings).run(data, "job.xlf")
        stored = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
        for content in (
            result.data,
            *result.side_files.values(),
            *stored,
            "".join(capfd.readouterr()).encode(),
        ):
            assert KEY.encode() not in content
        return result

    return run


def failures(result):
    return report_of(result)["summary"]["engine"]["failures"]


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_the_request_follows_the_api_and_is_made_once(run, ending):
    with mock(completion()) as server:
        outputs = [run(server.url + ending, instructions="Be informal.").data for _ in range(2)]

    (request,) = server.requests
    system, user = request["body"]["messages"]
    assert (request["path"], request["key"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert (request["body"]["model"], user) == ("large", {"role": "user", "content": DOOR})
    assert "Spanish" in system["content"]
    assert system["content"].endswith("Be informal.")
    assert outputs[0] == outputs[1]
    assert targets(outputs[0]) == [GOOD]


def test_no_other_key_is_sent_unless_it_is_named(run, monkeypatch):
    monkeypatch.delenv("QETRIAGE_ENGINE_KEY")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with mock(completion()) as server:
        run(server.url, keep_answers=False)
        run(server.url, key_env="OPENAI_API_KEY")
    assert [request["key"] for request in server.requests] == [None, f"Bearer {KEY}"]


@pytest.mark.parametrize("wait", ["0.5", lambda: formatdate(time.time() + 1.6, usegmt=True)])
@pytest.mark.slow
def test_retry_after_is_obeyed(run, wait):
    with mock(error(429, "rate_limit_exceeded", Retry_After=wait), completion()) as server:
        assert targets(run(server.url).data) == [GOOD]
    assert server.times[1] - server.times[0] >= 0.5


def test_passing_trouble_is_tried_again(run):
    broken_off = 200, {"Content-Length": 500}, '{"choices": ['
    with mock(error(503, Retry_After="soon"), broken_off, error(500), completion()) as server:
        assert targets(run(server.url).data) == [GOOD]


@pytest.mark.parametrize(
    ("reply", "cause", "requests"),
    [
        (error(401, "invalid_api_key"), "check the key", 1),
        (error(404, "model_not_found"), "check the URL", 1),
        (error(429, "insufficient_quota"), "no quota", 1),
        (error(429, "rate_limit_exceeded", Retry_After="3600"), "rate-limited", 1),
        (error(429, "rate_limit_exceeded"), "rate-limited", 12),
        (error(500), "unavailable", 12),
        (error(400, "invalid_request_error"), "HTTP 400", 3),
        (completion(choices=0), "wrong number", 3),
        ((200, {}, "<html>Sign in</html>"), "not a chat completion", 3),
        (completion(None), "not a chat completion", 3),
        (completion(f"Cierra {KEY}"), "held the key", 1),
        (completion("Cierra la", "length"), "cut off", 12),
        (completion(None, refusal="No."), "declined", 12),
        (completion("Cierra", "content_filter"), "declined", 12),
    ],
)
def test_a_failure_is_reported_and_not_kept(run, reply, cause, requests):
    with mock(reply) as server:
        result = run(server.url, LONG_JOB, parallel=1)
        assert len(server.requests) == requests
        server.replies = [completion()]
        assert targets(run(server.url, LONG_JOB).data) == [GOOD] * 12

    ((told, count),) = failures(result).items()
    assert cause in told
    assert count == 12
    assert all(judgement.verdict.flagged for judgement in result.judgements)
    assert targets(result.data) == [BAD] * 12


@pytest.mark.parametrize(
    ("content", "target"),
    [
        (f"<think>\nA door.\n</think>\n\n{GOOD}\n", GOOD),
        (f"{GOOD}\n\nNota: es informal.", BAD),
        ("\ud800", BAD),
    ],
)
def test_only_a_translation_is_taken(run, content, target):
    with mock(completion(content)) as server:
        assert targets(run(server.url).data) == [target]


def test_an_engine_that_is_down(run):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        result = run(f"http://127.0.0.1:{unanswered.getsockname()[1]}/v1")
    assert failures(result) == {"it could not be reached": 1}


@pytest.mark.slow
def test_a_reply_that_never_ends_is_given_up(run):
    with mock("trickle") as server:
        assert failures(run(server.url, LONG_JOB, timeout=0.3)) == {"it did not answer in time": 12}
        assert len(server.requests) < 12
        result = run(server.url, LONG_JOB, time_limit=0.5, parallel=1)
    assert failures(result)["the time limit ran out"] >= 11


@pytest.mark.parametrize("status", [302, 307])
def test_neither_a_redirect_nor_a_proxy_gets_what_is_meant_for_this_machine(run, monkeypatch, status):
    with mock(completion()) as elsewhere, mock(error(status, Location=elsewhere.url)) as server:
        monkeypatch.setenv("http_proxy", elsewhere.url)
        monkeypatch.setenv("no_proxy", "")
        (cause,) = failures(run(server.url))
    assert "redirected" in cause
    assert elsewhere.requests == []


def test_unsafe_ways_to_give_a_key_are_refused(monkeypatch):
    with mock(completion()) as server:
        with pytest.raises(ValueError, match="must not hold") as in_url:
            EngineSettings(url=server.url.replace("//", f"//me:{KEY}@"), model="large")
        with pytest.raises(UsageError, match="not set") as as_name:
            EngineSettings(url=server.url, model="large", key_env=KEY).check_ready()
        monkeypatch.setenv("QETRIAGE_ENGINE_KEY", KEY)
        EngineSettings(url=server.url, model="large").check_ready()
        # The mock's own address, in a spelling that is not taken for this machine.
        with pytest.raises(UsageError, match="unencrypted"):
            EngineSettings(url=server.url.replace("127.0.0.1", "127.1"), model="large").check_ready()
    assert KEY not in f"{in_url.value} {as_name.value}"
