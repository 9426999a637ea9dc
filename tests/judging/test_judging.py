import pytest

from qetriage.segment import Estimate, Span
from tests.helpers.jobs import ALSO_FINE, COPIED, FINE, WRONG_NUMBER, segment, triage_with, write, xliff

HOPELESS = Estimate(5, 0.97, 0.93)
SPLENDID = Estimate(95, 0.01)
MEMORY = 'state="translated" state-qualifier="exact-match"'


def judged(texts, estimate, pair=("en", "de"), **flags):
    judge = triage_with(estimate, **flags).judge
    return judge.decide(judge.assess([segment(*texts, pair)]))[0]


def outcomes(result):
    return [j.reasons[0].id if j.verdict == "skipped" else j.verdict for j in result.judgements]


@pytest.mark.parametrize(
    ("estimate", "verdict", "note"),
    [
        (SPLENDID, "good", ""),
        (Estimate(70, 0.02), "post-edit", ""),
        (Estimate(60, 0.33), "post-edit", ""),
        (Estimate(55, 0.4), "retranslate", "Check or retranslate: may be wrong (4 in 10)"),
        (Estimate(50, 0.52), "retranslate", "Check or retranslate: may be wrong (5 in 10)"),
        (Estimate(35, 0.7), "retranslate", "Retranslate: probably wrong (7 in 10)"),
        (Estimate(20, 0.99, 0.6), "retranslate", "Retranslate: probably wrong (more than 9 in 10)"),
        (HOPELESS, "scratch", "Translate from scratch: very probably unusable (9 in 10)"),
    ],
)
def test_the_risk_decides_the_verdict_and_the_wording(estimate, verdict, note):
    judgement = judged(FINE, estimate)
    assert (judgement.verdict, judgement.note) == (verdict, note)
    assert bool(judgement.reasons) == bool(note)


def test_a_note_names_the_kind_of_error_and_the_words():
    estimate = Estimate(
        40, 0.7, spans=(Span(24, 28, "major"),), omitted=(Span(18, 24, "major"),), kind="omission"
    )
    assert judged(FINE, estimate).note == (
        "Retranslate: probably wrong (7 in 10); something seems to be left out, perhaps “almost”. "
        "Doubtful: “leer”"
    )


def test_a_note_does_not_quote_the_whole_target():
    assert "Doubtful" not in judged(FINE, Estimate(40, 0.7, spans=(Span(0, 28, "major"),))).note


def test_a_serious_fault_flags_whatever_the_score():
    judgement = judged(WRONG_NUMBER, SPLENDID)
    assert (judgement.verdict, judgement.reasons[0].id) == ("retranslate", "number-changed")
    assert judgement.note.startswith("Fix: 5 mg became 50 mg")
    assert judged(WRONG_NUMBER, SPLENDID, disabled_checks=["number-changed"]).verdict == "good"


def test_a_fault_in_a_bad_segment_is_not_called_a_small_fix():
    note = judged(WRONG_NUMBER, Estimate(30, 0.8)).note
    assert note.startswith("Retranslate: probably wrong (8 in 10); 5 mg became 50 mg")


def test_a_worthless_finding_overrules_a_high_score():
    judgement = judged(COPIED, SPLENDID)
    assert judgement.verdict == "scratch"
    assert judgement.note.startswith("Translate from scratch: ")
    assert judgement.estimate.score <= 25 and judgement.estimate.risk >= 0.9


def test_a_doubtful_finding_only_keeps_a_segment_from_good():
    assert judged(("printer driver", "printer driver"), SPLENDID).verdict == "post-edit"


def test_a_copy_is_right_between_variants_of_one_language():
    british = ("en-US", "en-GB")
    assert judged(COPIED, HOPELESS, british).verdict == "good"
    for target in ("Do not choose a colour for the centre.", "Do choose a color for the center."):
        assert (
            judged(("Do not choose a color for the center.", target), HOPELESS, british).verdict
            == "post-edit"
        )
    assert judged((FINE[0], ALSO_FINE[0]), HOPELESS, british).verdict == "scratch"
    assert judged(("Take 5 mg every day.", "Take 50 mg every day."), SPLENDID, british).verdict.flagged
    assert outcomes(triage_with().run(xliff(COPIED, source="en-US", target="en-GB"), "a")) == ["good"]


def test_a_copy_is_right_where_there_is_nothing_to_translate(here):
    terms = write(here / "terms.txt", "Steady Heat\n")
    assert judged(("https://example.com/parts",) * 2, HOPELESS).verdict == "post-edit"
    assert judged(("Steady Heat",) * 2, HOPELESS, do_not_translate=terms).verdict == "post-edit"
    assert judged(("Steady Heat",) * 2, HOPELESS).verdict == "scratch"


def test_a_copied_heading_is_never_called_good():
    assert judged(("Safety Instructions",) * 2, SPLENDID).verdict == "post-edit"


def test_each_skip_has_its_reason(here):
    accept = write(here / "accept.tsv", "source\ttarget\n" + "\t".join(WRONG_NUMBER))
    data = xliff(
        (*WRONG_NUMBER, 'state="final"', 'translate="no"'),
        (*WRONG_NUMBER, 'state="final"'),
        (*WRONG_NUMBER, MEMORY),
        (FINE[0], " "),
        ("— 12 —", "— 12 —"),
        WRONG_NUMBER,
        (*FINE, 'state="needs-translation"'),
        (*FINE, 'state="translated"'),
    )
    result = triage_with(accept=accept).run(data, "a")
    skips = ["locked", "human", "memory-match", "not-translated", "no-words", "accepted"]
    assert outcomes(result) == [*skips, "post-edit", "post-edit"]
    assert result.data == data


def test_a_language_that_is_not_covered_gets_no_score_but_its_faults_are_flagged():
    judgement = judged(("Take 5 mg.", "Tigu 50 mg."), SPLENDID, ("en", "kl"))
    assert (judgement.verdict, judgement.estimate) == ("retranslate", None)
    assert [reason.id for reason in judgement.reasons] == ["number-changed", "language-not-covered"]


def test_a_bare_number_is_judged_when_it_changed_or_an_engine_wrote_it():
    data = xliff(("2.5", "25"), ("2.5", "2,5"), ("324", "324", 'state-qualifier="mt-suggestion"'))
    assert outcomes(triage_with(Estimate(45, 0.5)).run(data, "a")) == ["retranslate", "no-words", "good"]


def test_copies_are_untranslated_only_in_a_file_that_is_mostly_copies():
    assert outcomes(triage_with().run(xliff(COPIED, COPIED, FINE), "a")) == [
        *["not-translated"] * 2,
        "post-edit",
    ]
    assert outcomes(triage_with().run(xliff(COPIED, FINE, ALSO_FINE), "a"))[0] == "scratch"
    judge = triage_with().judge
    assert [j.verdict for j in judge.decide(judge.assess([segment(*COPIED)] * 3))] == ["scratch"] * 3


def test_sources_that_are_keys_are_not_compared_with_their_targets():
    data = xliff(*((f"menu.item_{letter}", FINE[1]) for letter in "abcde"))
    assert outcomes(triage_with(HOPELESS).run(data, "a")) == ["no-words"] * 5


def test_keys_are_told_for_each_member_of_a_package():
    keys = [segment(f"menu.item_{letter}", FINE[1], member="app.xlf") for letter in "abcde"]
    judge = triage_with().judge
    judgements = judge.decide(judge.assess_job(keys + [segment(*FINE, member="manual.xlf")] * 6))
    assert [judgement.estimate is None for judgement in judgements] == [True] * 5 + [False] * 6


def test_included_segments_are_judged_in_the_report_only():
    data = xliff((*COPIED, 'state="final"'), (*WRONG_NUMBER, MEMORY), FINE)
    result = triage_with(include=["human,memory-match"], clear_scratch=True).run(data, "a")
    assert outcomes(result) == ["scratch", "retranslate", "post-edit"]
    assert result.data == data
    assert outcomes(triage_with(include=["human"]).run(data, "a"))[1] == "memory-match"


def test_a_missing_target_language_is_read_from_the_text_and_told():
    dutch = (FINE[0], "Het waterreservoir van het apparaat is bijna leeg en moet worden bijgevuld.")
    result = triage_with().run(xliff(*[FINE, ALSO_FINE] * 4, dutch, target=""), "a")
    assert outcomes(result) == ["post-edit"] * 8 + ["scratch"]
    assert "English into German" in result.report.sections[0].sentences[0]


def test_a_missing_language_is_not_guessed_from_a_word():
    data = xliff(("Save", "Sichern"), target="")
    result = triage_with().run(data, "a")
    assert outcomes(result) == ["language-not-covered"]
    assert "--pair" in result.report.sections[0].sentences[0]
    assert outcomes(triage_with(pair="en-de").run(data, "a")) == ["post-edit"]


def rising_risks(count, **flags):
    """Which of `count` segments of rising risk, and a last one with a sure fault, are flagged."""
    units = [(FINE[0], FINE[1] + " " * place) for place in range(count)]
    data = xliff(*((*unit, 'xml:space="preserve"') for unit in units), WRONG_NUMBER, (FINE[0], ""))

    def estimate(target):
        return Estimate(60, (len(target) - len(FINE[1]) + 1) / (count + 1) if FINE[1] in target else 0.001)

    result = triage_with(estimate, **flags).run(data, "a")
    return [place for place, judgement in enumerate(result.judgements) if judgement.verdict.flagged]


@pytest.mark.parametrize(("budget", "first"), [(0, 99), (0.1, 98), (7, 92), (7.5, 91), (100, 0)])
def test_a_budget_flags_its_share_rounded_up_and_sure_faults_always(budget, first):
    assert rising_risks(99, budget=budget) == list(range(first, 100))


def test_a_higher_recall_takes_more_flags():
    few, many, every = (rising_risks(20, recall=recall) for recall in (30, 90, 100))
    assert {20} < set(few) < set(many) < set(every)


def test_a_budget_does_not_call_a_safe_segment_wrong():
    (judgement,) = triage_with(SPLENDID, budget=100).run(xliff(FINE), "a").judgements
    assert judgement.note == "Check: chosen for review; unlikely to be wrong (less than 1 in 10)"


def test_scratch_targets_are_cleared_only_on_request_and_stay_in_the_report():
    data = xliff(FINE, ALSO_FINE, WRONG_NUMBER, COPIED)
    assert triage_with().run(data, "a").data.count(COPIED[1].encode()) == 2
    result = triage_with(clear_scratch=True).run(data, "a")
    assert [s.target.raw for s in triage_with().open(result.data).segments] == [
        FINE[1],
        ALSO_FINE[1],
        WRONG_NUMBER[1],
        "",
    ]
    assert result.report.segments[3].replacement.old_target == COPIED[1]


@pytest.mark.parametrize("flags", [{}, {"budget": 50}, {"budget": 100}, {"recall": 80}])
@pytest.mark.parametrize("clear", [False, True])
def test_triaging_our_own_output_gives_the_same_bytes(flags, clear):
    data = xliff(FINE, ALSO_FINE, WRONG_NUMBER, COPIED, ("Choose a language", "Sprache auswählen"), FINE)
    subject = triage_with(lambda target: Estimate(60, len(target) / 200), clear_scratch=clear, **flags)
    once = subject.run(data, "a").data
    assert once != data
    assert subject.run(once, "a").data == once


def test_a_flag_goes_when_the_text_is_fixed():
    flagged = triage_with().run(xliff(WRONG_NUMBER), "a").data
    fixed = flagged.replace(b"Tag 50 mg", b"Tag 5 mg")
    assert triage_with().run(fixed, "a").data == xliff(WRONG_NUMBER).replace(b"50", b"5")
