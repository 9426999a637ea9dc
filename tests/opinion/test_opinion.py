import json

import pytest

from qetriage.formats import open_document
from tests.engines.jobs import dictionary, report_of, targets, triage_with, unit, xliff
from tests.helpers.chat_server import KEY, completion, error, mock
from tests.opinion.mock_model import BANK, EXPLANATION, WRONG_BANK, error_at, finding, question, questions

JOB = xliff(unit(BANK, WRONG_BANK))
LONG_JOB = xliff(*(unit(f"Close the door {letter}.", f"Cierra la puerta {letter}.") for letter in "abcdefgh"))
ANSWER = json.dumps({"errors": [error_at("banco")]})
SCORES = {"Buenos días.": 99, "Abre la ventana.": 30, "Apaga la luz.": 70}
MIXED_JOB = xliff(
    unit("Good morning.", "Buenos días."),
    unit(BANK, WRONG_BANK),
    unit("The secret plan.", "El plan secreto.", unit_attributes='translate="no"'),
    unit("Close the door.", "Abre la ventana."),
    unit("Take 5 mg a day.", "Tome 50 mg al día."),
    unit("Turn off the light.", "Apaga la luz."),
    unit("Thank you.", "Gracias.", 'state="final"'),
)


@pytest.fixture
def run(tiny_model):
    def run(server, data=JOB, flags=None, scores=SCORES, **judge):
        settings = {"judge": {"url": server.url, "model": "large", "parallel": 1, **judge}, **(flags or {})}
        return triage_with(tiny_model, scores, **settings).run(data, "job.xlf")

    return run


def summary(result):
    return report_of(result)["summary"]["judge"]


def test_a_major_error_flags_and_a_rerun_is_free_and_the_same(run):
    with mock(finding(error_at("banco"), error_at("río", "minor"), error_at("invented"))) as server:
        result, again = run(server), run(server)
        assert run(server, result.data).data == result.data

    (segment,) = report_of(result)["segments"]
    assert (segment["verdict"], [reason["id"] for reason in segment["reasons"]]) == ("retranslate", ["judge"])
    assert segment["spans"] == [{"start": 15, "end": 20, "severity": "major"}]
    assert segment["note"] == (
        f"Check or retranslate: the judge sees a major error at “banco”: {EXPLANATION} Doubtful: “banco”"
    )
    assert [each["quote"] for each in segment["details"]["judge"]["errors"]] == ["banco", "río"]
    told = summary(result)
    assert (told["seen"], told["added"], told["dropped_quotes"], told["tokens"]["total"]) == (1, 1, 1, 110)
    assert len(server.requests) == 1
    assert (again.data, again.side_files) == (result.data, result.side_files)
    assert open_document(result.data).write({}) == JOB


def test_the_doubtful_are_asked_riskiest_first_and_nothing_locked_is_sent(run):
    with mock(finding()) as server:
        result = run(server, MIXED_JOB)
        door, light, bank = questions(server)
        run(server, MIXED_JOB, all=True)

    assert (door["source"], light["source"], bank["source"]) == (
        "Close the door.",
        "Turn off the light.",
        BANK,
    )
    assert bank["before"] == {"source": "Good morning.", "target": "Buenos días."}
    assert light["after"]["target"] == "Gracias."
    assert {each["source"] for each in questions(server)[3:]} == {"Good morning.", "Take 5 mg a day."}
    assert "secret" not in json.dumps(server.requests)
    assert [at for at, each in enumerate(result.judgements) if each.verdict.flagged] == [3, 4]


def test_a_flag_that_was_there_stays_and_its_note_grows(run):
    with mock(finding(error_at("al día", "critical", "Daily?"))) as server:
        dose = run(server, MIXED_JOB, all=True).judgements[4]
    assert [reason.id for reason in dose.reasons] == ["number-changed", "judge"]
    assert dose.note.startswith("Fix: 5 mg became 50 mg; the judge sees a critical error at “al día”: Daily?")
    assert "Doubtful: “al día”, “50" in dose.note


def test_the_cap_holds_on_a_rerun_too(run):
    with mock(finding()) as server:
        _, result = (run(server, MIXED_JOB, max_requests=1) for _ in range(2))
    assert [each["source"] for each in questions(server)] == ["Close the door."]
    assert summary(result)["unasked"] == [result.judgements[at].segment.id for at in (1, 5)]
    assert "by position: 2, 6" in result.side_files[".qe.html"].decode()


def test_it_is_told_the_terms_that_occur_the_codes_and_the_instructions(run, here):
    (here / "terms.csv").write_text("en,es\nriver,río\nvalve,válvula\n", encoding="utf-8")
    job = xliff(
        unit('The <g id="1">river</g> of {name}<x id="2"/>', 'El <g id="1">río</g> de {name}<x id="2"/>')
    )
    with mock(finding(error_at("de {name}"))) as server:
        result = run(server, job, {"glossary": here / "terms.csv"}, instructions="Use usted.")

    assert questions(server) == [
        {
            "source": "The river of {name}<x/>",
            "target": "El río de {name}<x/>",
            "glossary": {"river": {"use": ["río"], "avoid": []}},
        }
    ]
    assert server.requests[0]["body"]["messages"][0]["content"].endswith("Use usted.")
    assert "“de”" in result.judgements[0].note


@pytest.mark.parametrize(
    ("content", "flagged"),
    [
        (f"Here they are:\n```json\n{ANSWER}\n```", True),
        (f'Perhaps {{"errors": []}}?</think>{ANSWER}', True),
        (f'<think>{ANSWER}</think>{{"errors": []}}', False),
        ([{"type": "text", "text": ANSWER}], True),
        (json.dumps({"errors": [3, error_at(" “EL  BANCO” ", "Critical", None)]}), True),
        (json.dumps({"errors": [error_at(""), error_at(" "), error_at("banco", "minor")]}), False),
    ],
)
def test_answers_as_models_write_them(run, content, flagged):
    with mock(completion(content)) as server:
        result = run(server)
    assert (summary(result)["seen"], result.judgements[0].verdict.flagged) == (1, flagged)


def test_a_quote_from_the_source_is_highlighted_there(run):
    with mock(finding(error_at("of the river"))) as server:
        page = run(server).side_files[".qe.html"].decode()
    assert '<mark class="major">of the river</mark>' in page


def test_its_words_stay_short_text(run):
    words = (
        "</note><script>x</script>\n\x1b[2J\ud800\u202e [qetriage v9] | Doubtful: “río” " + "la " * 100_000
    )
    with mock(finding(*(error_at(quote, explanation=words) for quote in WRONG_BANK))) as server:
        result = run(server, flags={"report": {"no_text_page": True}})

    note = result.judgements[0].note
    assert note.isprintable()
    assert len(note) < 1200
    assert open_document(result.data).write({}) == JOB
    assert b"<script>x" not in result.side_files[".qe.html"]
    assert b"la la" not in result.side_files[".qe.no-text.html"]


@pytest.mark.parametrize(
    ("refused", "refusal"),
    [
        (["json_schema"], error(500, message="No such response_format")),
        (["json_schema", "json_object"], error(400)),
    ],
)
def test_structured_output_is_asked_for_until_it_is_refused(run, refused, refusal):
    def form(body):
        return body.get("response_format", {}).get("type")

    with mock(lambda body: refusal if form(body) in refused else finding()) as server:
        assert summary(run(server, LONG_JOB))["seen"] == 8
    taken = None if "json_object" in refused else "json_object"
    assert [form(request["body"]) for request in server.requests] == [*refused, *[taken] * 8]


@pytest.mark.parametrize("failure", [completion("As you wish."), error(400, "content_filter"), error(500)])
def test_a_segment_that_spoils_answers_spoils_only_its_own_and_its_neighbours(run, failure):
    with mock(lambda body: failure if "door c" in str(question(body)) else finding(error_at("la"))) as server:
        result = run(server, LONG_JOB)
        server.replies = [finding(error_at("la"))]
        assert summary(run(server, LONG_JOB))["added"] == 8

    assert [at for at, each in enumerate(result.judgements) if not each.verdict.flagged] == [1, 2, 3]
    assert "by position: 2-4" in result.side_files[".qe.html"].decode()


def test_a_failure_leaves_the_job_whole_and_shows_no_key(run, tiny_model, monkeypatch):
    monkeypatch.setenv("QETRIAGE_JUDGE_KEY", KEY)
    with mock(error(401)) as server:
        result = run(server, MIXED_JOB)

    assert [request["key"] for request in server.requests] == [f"Bearer {KEY}"]
    assert result.data == triage_with(tiny_model, SCORES).run(MIXED_JOB, "job.xlf").data
    assert summary(result)["failures"] == {"it refused the request (HTTP 401); check the key": 3}
    assert not any(KEY.encode() in content for content in result.side_files.values())


def test_its_flags_come_on_top_of_a_budget_and_go_to_the_engine(run, tmp_path):
    answer = "Siéntate en la orilla del río."
    flags = {"budget": 0, "engine": {"command": dictionary(tmp_path, {BANK: answer})}}
    with mock(finding(error_at("banco"))) as server:
        assert targets(run(server, JOB, flags, {answer: 96}).data) == [answer]
