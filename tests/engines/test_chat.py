import socket
import threading
import time
from email.utils import formatdate

import pytest

from qetriage.asking.answers import KeptAnswers
from qetriage.engines import EngineSettings
from qetriage.errors import UsageError
from qetriage.segment import Pair
from tests.engines.jobs import report_of, targets, triage_with, unit, xliff
from tests.helpers.chat_server import KEY, completion, error, mock

pytestmark = pytest.mark.slow

DOOR, BAD, GOOD = "Close the door.", "Abre la ventana.", "Cierra la puerta."
JOB = xliff(unit(DOOR, BAD))
LONG_JOB = xliff(*(unit(f"Close the door {letter}.", BAD) for letter in "abcdefghijkl"))


@pytest.fixture
def run(tiny_model, monkeypatch, tmp_path, capfd):
    monkeypatch.setenv("QETRIAGE_ENGINE_KEY", KEY)
    monkeypatch.setattr("qetriage.asking.connection.FIRST_PAUSE", 0.01)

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
    with mock(completion(GOOD)) as server:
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
    with mock(completion(GOOD)) as server:
        run(server.url, keep_answers=False)
        run(server.url, key_env="OPENAI_API_KEY")
    assert [request["key"] for request in server.requests] == [None, f"Bearer {KEY}"]


@pytest.mark.parametrize("wait", ["0.5", lambda: formatdate(time.time() + 1.6, usegmt=True)])
@pytest.mark.slow
def test_retry_after_is_obeyed(run, wait):
    with mock(error(429, "rate_limit_exceeded", Retry_After=wait), completion(GOOD)) as server:
        assert targets(run(server.url).data) == [GOOD]
    assert server.times[1] - server.times[0] >= 0.5


def test_passing_trouble_is_tried_again(run):
    broken_off = 200, {"Content-Length": 500}, '{"choices": ['
    with mock(error(503, Retry_After="soon"), broken_off, error(500), completion(GOOD)) as server:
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
        (error(400, "invalid_request_error"), "HTTP 400", 12),
        (error(400, "content_filter"), "content filter", 12),
        (error(403, message="Flagged by moderation"), "content filter", 12),
        (error(400, "context_length_exceeded"), "too long", 12),
        (completion(GOOD, choices=0), "wrong number", 3),
        ((200, {}, "<html>Sign in</html>"), "not a chat completion", 3),
        (completion(None), "empty", 12),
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
        server.replies = [completion(GOOD)]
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
        (f"A door.\nSo: puerta.\n</think>\n\n{GOOD}", GOOD),
        (f"[THINK]A door.[/THINK]{GOOD}", GOOD),
        ("<think>Cierra, o quizá no", BAD),
        ([{"type": "thinking", "thinking": []}, *({"type": "text", "text": t} for t in GOOD)], GOOD),
        (f"{GOOD}\n\nNota: es informal.", BAD),
        ("\ud800", BAD),
    ],
)
def test_only_a_translation_is_taken(run, content, target):
    with mock(completion(content)) as server:
        assert targets(run(server.url).data) == [target]


def test_filtered_segments_fail_alone(run):
    with mock(*[error(400, "content_filter")] * 5, completion(GOOD)) as server:
        assert targets(run(server.url, LONG_JOB, parallel=1).data) == [BAD] * 5 + [GOOD] * 7


@pytest.mark.slow
@pytest.mark.parametrize("habit", ["queues", "turns away", "crawls"])
def test_a_server_that_takes_one_request_at_a_time_answers_all(run, habit):
    busy = threading.Lock()

    def reply(_):
        if habit == "crawls":
            time.sleep(0.05)
            time.sleep(1.5 if len(server.requests) == 4 else 0)
        elif busy.acquire(blocking=habit == "queues"):
            time.sleep(0.4)
            busy.release()
        else:
            return error(503)
        return completion(GOOD)

    with mock(reply) as server:
        assert targets(run(server.url, LONG_JOB, timeout=1).data) == [GOOD] * 12
    assert habit != "queues" or len(server.requests) == 12


def test_the_temperature_is_0_unless_the_server_refuses_that_or_the_user_sets_it(run):
    def reply(body):
        refusal = error(400, message="Unsupported value: 'temperature'")
        return refusal if "temperature" in body else completion(GOOD)

    with mock(reply) as server:
        assert targets(run(server.url, LONG_JOB, parallel=1).data) == [GOOD] * 12
        assert targets(run(server.url, temperature=0.5).data) == [BAD]
    assert [each["body"].get("temperature") for each in server.requests] == [0, *[None] * 12, 0.5]


def test_an_answer_that_0_1_0_kept_is_found_and_loses_its_thoughts(run, tmp_path):
    with mock(error(500)) as server:
        identity = ["chat", f"{server.url}/chat/completions", "large", "", None]
        kept = KeptAnswers(tmp_path / "cache" / "answers" / "answers.sqlite", identity)
        kept.keep({DOOR: f"A door.</think>{GOOD}"}, Pair("en", "es"))
        assert targets(run(server.url).data) == [GOOD]
    assert server.requests == []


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
    with mock(completion(GOOD)) as elsewhere, mock(error(status, Location=elsewhere.url)) as server:
        monkeypatch.setenv("http_proxy", elsewhere.url)
        monkeypatch.setenv("no_proxy", "")
        (cause,) = failures(run(server.url))
    assert "redirected" in cause
    assert elsewhere.requests == []


def test_unsafe_ways_to_give_a_key_are_refused(monkeypatch):
    with mock(completion(GOOD)) as server:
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
