import asyncio
import json
import time

import pytest

from qetriage import score_pairs, triage_file
from tests.engines.jobs import unit, xliff
from tests.helpers.chat_server import KEY, error, mock
from tests.helpers.watched import Watched
from tests.opinion.mock_model import BANK, WRONG_BANK, error_at, finding, questions


@pytest.fixture
def server(here):
    (here / "job.xlf").write_bytes(xliff(unit(BANK, WRONG_BANK)))
    # The tiny model is to flag nothing.
    (here / "qetriage.toml").write_text("flag_risk = 1")
    with mock(finding(error_at("banco"))) as server:
        server.flags = "--judge-url", server.url, "--judge-model", "large", "--judge-all"
        yield server


def test_a_target_that_the_memory_approves_is_not_sent(qetriage, server, here):
    (here / "memory.tsv").write_text(f"source\ttarget\n{BANK}\t{WRONG_BANK}\n", encoding="utf-8")
    assert qetriage("triage", "job.xlf", "--check", "--memory", "memory.tsv", *server.flags).code == 0
    assert server.requests == []


def test_triage_check_and_pick(qetriage, server, here, tiny_model):
    (here / "other.xlf").write_bytes((here / "job.xlf").read_bytes())
    assert qetriage("triage", "job.xlf", "--check").code == 0
    checked = qetriage("triage", "job.xlf", "--check", *server.flags)
    triaged = qetriage("triage", "job.xlf", "--out", "flagged", *server.flags)
    qetriage("pick", "job.xlf", "other.xlf", "--out", "picked", "--model", tiny_model, *server.flags)

    assert (checked.code, "the judge sees" in checked.out, "110 tokens" in checked.err) == (3, True, True)
    assert "saw 1 of 1 segments and added 1" in triaged.out
    assert all(b"the judge sees" in (here / out / "job.xlf").read_bytes() for out in ("flagged", "picked"))
    assert len(server.requests) == 1


def test_score_and_evaluate_send_no_neighbours(qetriage, server, here, tiny_model):
    rows = [
        (BANK, WRONG_BANK, 20),
        ("Go to the bank.", "Ve al banco.", 90),
        ("Close the door.", "Abre la ventana.", 10),
        ("Good morning.", "Buenos días.", 95),
        ("The bank is steep.", "El banco es empinado.", 30),
    ]
    lines = ["pair\tsource\ttarget\tda", *("\t".join(["en-es", *map(str, row)]) for row in rows)]
    (here / "rated.tsv").write_text("\n".join(lines), encoding="utf-8")
    scored = qetriage("score", "rated.tsv", *server.flags)
    evaluate = (
        "evaluate",
        "rated.tsv",
        "--label",
        "da",
        "--resamples",
        0,
        "--model",
        tiny_model,
        *server.flags,
    )
    flags = qetriage(*evaluate, "--json").json["judge"]["flags"]

    flagged = [json.loads(line)["verdict"] == "retranslate" for line in scored.out.splitlines()]
    assert flagged == [True, True, False, False, True]
    assert "saw 5 of 5" in scored.err
    assert flags["judge_alone"] == {"rows": 5, "bad": 3, "flagged": 3, "precision": 2 / 3, "recall": 2 / 3}
    assert (flags["without_judge"]["flagged"], flags["with_judge"]["flagged"]) == (0, 3)
    assert "The judge alone" in qetriage(*evaluate).out
    assert [set(each) for each in questions(server)] == [{"source", "target"}] * 5


def test_the_python_api_also_inside_an_event_loop(server, tiny_model):
    settings = {"model": str(tiny_model), "judge": {"url": server.url, "model": "large", "all": True}}

    async def in_a_notebook():
        return score_pairs([(BANK, WRONG_BANK)], "en-es", **settings)

    for (segment,) in asyncio.run(in_a_notebook()), triage_file("job.xlf", "out", **settings).segments:
        assert [reason.id for reason in segment.reasons] == ["judge"]
    server.replies = [error(401)]
    with pytest.warns(RuntimeWarning, match="check the key"):
        score_pairs([("Go.", "Ve.")], "en-es", **settings)


def test_only_the_users_own_configuration_names_a_judge(qetriage, server, here):
    section = f'[judge]\nurl = "{server.url}"\nmodel = "large"\nall = true\n'
    (here / "own.toml").write_text(section + 'key-env = "PATH"')
    qetriage("triage", "job.xlf", "--check", "--config", "own.toml", *server.flags)
    assert [request["key"] for request in server.requests] == [None]

    (here / "qetriage.toml").write_text(section)
    refused = qetriage("triage", "job.xlf", "--check")
    assert (refused.code, "judge cannot be set" in refused.err) == (2, True)


@pytest.mark.parametrize(
    "command", [("triage", "--check"), ("triage", "--out", "out"), ("score",), ("evaluate", "--label", "da")]
)
def test_mistakes_and_unsafe_keys_stop_every_command(qetriage, server, monkeypatch, command):
    monkeypatch.setenv("QETRIAGE_JUDGE_KEY", KEY)
    # The mock's own address, in a spelling that is not taken for this machine.
    plain_http = server.url.replace("127.0.0.1", "127.1")
    for flags, message in [
        (["--judge-all"], "--judge-url"),
        (["--judge-url", server.url], "--judge-model"),
        (["--judge-url", plain_http, "--judge-model", "large"], "unencrypted"),
        ([*server.flags, "--judge-key-env", KEY], "not set"),
    ]:
        ran = qetriage(*command, "job.xlf", *flags)
        assert (ran.code, message in ran.err, KEY in ran.err) == (2, True, False)
    assert server.requests == []


@pytest.mark.slow
def test_watch_waits_for_a_judge_that_is_slower_than_its_own_time_limit(server, here, tiny_model):
    server.replies = [lambda _: time.sleep(4) or finding(error_at("banco"))]
    daemon = Watched(here, "--settle", 0.2, "--time-limit", 2, "--model", tiny_model, *server.flags)
    (here / "job.xlf").rename(daemon.inbox / "job.xlf")
    daemon.start(env={"QETRIAGE_CACHE": str(here / "cache")})
    try:
        daemon.until_done(1)
    finally:
        daemon.stop()
    assert b"the judge sees" in (daemon.out / "job.xlf").read_bytes()
    assert [each["source"] for each in questions(server)] == [BANK]
