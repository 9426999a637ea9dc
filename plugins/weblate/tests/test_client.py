import json

import pytest
from qetriage_weblate.client import SECONDS_BEFORE_RETRY, SECONDS_TO_REMEMBER, Client, NotCheckedError

from tests.helpers.server import free_port

NOT_COVERED = {"verdict": "skipped", "reasons": [{"id": "language-not-covered", "message": "no Klingon"}]}


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def test_gives_the_note_of_a_flagged_string_only(server):
    client = Client(server.url)
    assert client.flags("en:de", ["dose 5"], ["Dosis 50"]) == ["Fix: Dosis 50"]
    assert client.flags("en:de", ["dose 5"], ["Dosis 5"]) == []


def test_sends_the_token_and_keeps_the_path_of_a_reverse_proxy(server):
    Client(f"{server.url}/qe/", token="secret").flags("en:de", ["a"], ["ä"])
    segment = {"pair": "en:de", "source": "a", "target": "ä"}
    assert server.requests == [("/qe/v1/score", "Bearer secret", [segment])]


def test_a_plural_form_passes_if_it_fits_any_form_of_the_source(server):
    flags = Client(server.url).flags("en:pl", ["just 1", "all N"], ["tylko 1", "oba N", "wszystkie", " "])
    assert flags == ["Form 3: Fix: wszystkie"]


def test_an_answer_is_reused_until_it_expires(server):
    clock = Clock()
    client = Client(server.url, clock=clock)
    for clock.now, requests in ((0, 1), (1, 1), (SECONDS_TO_REMEMBER, 2)):
        client.flags("en:de", ["dose 5"], ["Dosis 5"])
        assert len(server.requests) == requests


def test_a_server_that_is_down_is_not_a_pass():
    with pytest.raises(NotCheckedError, match="does not answer"):
        Client(f"http://127.0.0.1:{free_port()}").flags("en:de", ["dose 5"], ["Dosis 5"])


def test_a_hanging_server_costs_one_timeout_and_is_tried_again_later(server):
    clock = Clock()
    client = Client(server.url, timeout=0.5, clock=clock)
    server.awake.clear()
    for number in range(20):
        with pytest.raises(NotCheckedError):
            client.flags("en:de", [f"dose {number}"], ["Dosis 5"])
    assert len(server.requests) == 1

    server.awake.set()
    clock.now = SECONDS_BEFORE_RETRY
    assert client.flags("en:de", ["dose 0"], ["Dosis 5"]) == ["Fix: Dosis 5"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((401, '{"detail": "the token is missing"}'), "the token is missing"),
        ((200, "<html>"), "does not lead to"),
        ((200, "[]"), "does not lead to"),
        ((200, '{"segments": []}'), "does not lead to"),
        ((200, '{"segments": [{"verdict": "novel"}]}'), "does not lead to"),
        ((200, json.dumps({"segments": [NOT_COVERED]})), "Klingon"),
        ((302, ""), "does not lead to"),
    ],
)
def test_a_strange_reply_is_not_a_pass(server, reply, cause):
    server.fixed_reply = reply
    with pytest.raises(NotCheckedError, match=cause):
        Client(server.url).flags("en:de", ["dose 5"], ["Dosis 5"])


def test_a_url_without_a_scheme_is_not_a_pass(server):
    with pytest.raises(NotCheckedError, match="QETRIAGE_URL"):
        Client(server.url.removeprefix("http://")).flags("en:de", ["dose 5"], ["Dosis 5"])


def test_one_refused_string_does_not_stop_the_others(server):
    client = Client(server.url)
    server.fixed_reply = (413, '{"detail": "too long"}')
    with pytest.raises(NotCheckedError, match="too long"):
        client.flags("en:de", ["long"], ["lang"])
    server.fixed_reply = None
    assert client.flags("en:de", ["dose 5"], ["Dosis 5"]) == []
