import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from qetriage.errors import ModelError
from qetriage.estimator import load_estimator
from qetriage.estimator.meaning.cutting import pieces
from qetriage.estimator.meaning.outputs import CHANGES
from qetriage.estimator.tokens import Tokens
from qetriage.reliability.counts import logit
from qetriage.segment import Translation
from tests.helpers.tiny_meaning import line, write_tiny_meaning_model

PAIRS = [
    Translation(f"Parcel {n} leaves {'very ' * (n % 7)}soon.", f"Paket {n} geht bald.") for n in range(30)
]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return write_tiny_meaning_model(tmp_path_factory.mktemp("two") / "model")


def estimates(folder, pairs=PAIRS, **options):
    return load_estimator(str(folder), **{"cache": False} | options).estimate(pairs)


def scored(qetriage, folder, *flags):
    Path("rows.tsv").write_text(
        "pair\tsource\ttarget\nen-de\tThe tank is almost empty.\tDer Tank ist fast leer.\n"
    )
    return qetriage("score", "rows.tsv", "--model", folder, *flags).json


def test_an_estimate_depends_on_neither_neighbours_nor_workers(model):
    alone = load_estimator(str(model), workers=1, cache=False)
    expected = [alone.estimate([pair])[0] for pair in PAIRS]
    assert len({estimate.change_risk for estimate in expected}) > 5
    assert estimates(model, PAIRS[::-1], workers=3) == expected[::-1]


def test_the_cache_keeps_the_whole_estimate(tmp_path):
    folder = write_tiny_meaning_model(
        tmp_path / "m", changed=line(intercept=2), sure_of_change=dict.fromkeys(CHANGES, 0)
    )
    fresh = estimates(folder, cache=True)
    assert all(each.change and each.spans for each in fresh)
    assert estimates(folder, cache=True) == fresh


@pytest.mark.parametrize(
    "pair",
    [("", ""), ("\u200b", "x"), ("😀" * 300, "[SEP] " + "a" * 500), ("word " * 2000, "."), ("x", "?!" * 900)],
)
def test_odd_text_gets_an_estimate_in_range(model, pair):
    (estimate,) = estimates(model, [Translation(*pair)])
    assert 0 <= estimate.score <= 100
    assert 0 <= estimate.worthless_risk <= estimate.risk <= 1


def test_a_long_segment_is_read_to_its_end(tmp_path):
    folder = write_tiny_meaning_model(tmp_path / "m")
    pair = Translation("This is one more sentence. " * 60, "Dies ist noch ein Satz. " * 60 + "Ende")
    (reading,) = load_estimator(str(folder)).load().reader.read([pair])
    for text, tokens, logits in zip(
        pair, (reading.source, reading.target), (reading.of_source, reading.of_target), strict=True
    ):
        assert len(logits) == len(tokens.ids)
        assert "".join(text[start:end] for start, end in tokens.offsets) == text.replace(" ", "")


def cut(source, target):
    """At a token for each character."""
    found = pieces(Translation(source, target), lambda text: Tokens(text, np.zeros(len(text)), None))
    return [(source.text, target.text) for source, target in found]


@pytest.mark.parametrize(
    "sentences",
    [
        [
            ("Stop the engine and open the lid of the tank. ", "关闭发动机并打开水箱盖。"),
            ("Then wait until the water has cooled.", "然后等待水冷却。"),
        ],
        [
            ('He said: "It is late now." ', "Er sagte: „Es ist nun spät“. "),
            ("Dr. Roe comes on May 3.", "Dr. Roe kommt am 3. Mai."),
        ],
    ],
)
def test_a_paragraph_is_cut_after_the_same_sentence(sentences):
    assert cut(*map("".join, zip(*sentences, strict=True))) == sentences


def test_a_paragraph_whose_sentences_do_not_match_is_read_whole():
    pair = (
        "Stop the engine first. Open the lid slowly. Wait an hour.",
        "Motor abstellen und Deckel langsam öffnen. Eine Stunde warten.",
    )
    assert cut(*pair) == [pair]


def test_a_doubt_in_each_sentence_adds_up(tmp_path):
    folder = write_tiny_meaning_model(tmp_path / "m", changed=line(changed=1, intercept=-3))
    sentence = (
        "Thus the " + "very " * 30 + "long day ends. ",
        "Also endet der " + "sehr " * 30 + "lange Abend. ",
    )
    once, twice = estimates(folder, [Translation(*(side * times for side in sentence)) for times in (1, 2)])
    assert logit(twice.change_risk) - logit(once.change_risk) == pytest.approx(np.log(2), abs=0.02)


def test_text_in_capitals_is_scored_as_ordinary_text(model):
    plain = Translation("Do not immerse it. Keep it dry.", "Μην το βυθίζετε. Κίνδυνος.")
    short = [Translation(f"Plug in the {name} cable.", "Kabel anschließen.") for name in ("USB", "Usb")]
    loud, quiet, *abbreviations = estimates(model, [Translation(*map(str.upper, plain)), plain, *short])
    assert loud == quiet
    assert abbreviations[0] != abbreviations[1]


def test_a_changed_amount_counts_as_bad_without_blaming_the_model(qetriage, tmp_path):
    folder = write_tiny_meaning_model(tmp_path / "m", bad=line(intercept=-6))
    Path("rows.tsv").write_text("pair\tsource\ttarget\nen-de\tTake 5 mg a day.\tNehmen Sie 50 mg am Tag.\n")
    result = qetriage("score", "rows.tsv", "--model", folder).json
    assert result["risk"] > 0.5
    assert [reason["id"] for reason in result["reasons"]] == ["number-changed"]


def test_a_changed_meaning_flags_what_the_first_witness_passes(qetriage, tmp_path):
    calm = scored(qetriage, write_tiny_meaning_model(tmp_path / "calm"))
    alarmed = scored(qetriage, write_tiny_meaning_model(tmp_path / "alarmed", changed=line(intercept=2)))
    assert (calm["note"], alarmed["verdict"], alarmed["risk"]) == (
        "",
        "retranslate",
        pytest.approx(0.88, abs=0.01),
    )
    assert [reason["id"] for reason in alarmed["reasons"]] == ["meaning-changed"]
    assert alarmed["note"].startswith("Check the meaning: it seems to say something else")
    assert alarmed["score"] < 0.6 * calm["score"]


@pytest.mark.parametrize(
    ("doubt", "verdict"),
    [
        ({}, "good"),
        ({"first_doubts_from": 0.001}, "post-edit"),
        ({"changed": line(intercept=-2)}, "post-edit"),
    ],
)
def test_good_needs_both_witnesses(qetriage, tmp_path, doubt, verdict):
    folder = write_tiny_meaning_model(
        tmp_path / "m", rating=line(intercept=99), bad=line(intercept=-6), **doubt
    )
    assert scored(qetriage, folder)["verdict"] == verdict


def test_new_adapters_are_not_served_by_the_graph_of_the_old(model, tmp_path):
    assert estimates(write_tiny_meaning_model(tmp_path / "other", seed=2)) != estimates(model)


def test_one_folder_holds_both_encoders_for_use_offline(model, tmp_path, monkeypatch):
    expected = estimates(model)
    monkeypatch.setenv("QETRIAGE_CACHE", str(tmp_path / "cache"))
    moved = shutil.copytree(model, tmp_path / "model")
    (tmp_path / "offline").mkdir()
    shutil.move(moved / "encoder", tmp_path / "offline" / "one")
    with pytest.raises(ModelError, match="from deberta in a folder there"):
        estimates(moved, encoder=tmp_path / "offline")
    shutil.move(moved / "deberta", tmp_path / "offline" / "other")
    assert estimates(moved, encoder=tmp_path / "offline") == expected


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"cut off")])
def test_a_folder_without_its_second_witness_is_refused(model, tmp_path, damage):
    broken = shutil.copytree(model, tmp_path / "model")
    damage(broken / "meaning.safetensors")
    with pytest.raises(ModelError, match=r"meaning\.safetensors"):
        estimates(broken)


def test_train_keeps_both_witnesses(qetriage, model):
    rows = "".join(f"en-de\t{source}\t{target}\t{len(source)}\n" for source, target in PAIRS)
    Path("rated.tsv").write_text("pair\tsource\ttarget\teffort\n" + rows)
    assert qetriage("train", "rated.tsv", "--label", "effort", "--model", model, "--out", "own").code == 0
    assert json.loads(Path("own/model.json").read_text())["format"] == 2
    trained = estimates("own")
    assert [each.change_risk for each in trained] == [each.change_risk for each in estimates(model)]
    assert all(each.predicted is not None for each in trained)


def test_a_right_conversion_is_no_evidence_against_a_segment(qetriage, tmp_path):
    folder = write_tiny_meaning_model(tmp_path / "m", changed=line(changed=1, intercept=2))
    sources = [
        "Walk 5 miles along the coast.",
        "Walk 8 km along the coast.",
        "Walk 50 miles along the coast.",
    ]
    Path("rows.tsv").write_text(
        "source\ttarget\n" + "".join(f"{each}\tGehen Sie 8 km die Küste entlang.\n" for each in sources)
    )
    lines = qetriage("score", "rows.tsv", "--pair", "en-de", "--model", folder).out.splitlines()
    converted, same, wrong = map(json.loads, lines)
    assert converted["score"] == same["score"] != wrong["score"]
    assert converted["omitted"][-1]["end"] == same["omitted"][-1]["end"] + len("5 miles") - len("8 km")


def test_evaluate_reads_conversions_as_triage_does(qetriage, model):
    def figures(miles):
        rows = (
            f"en-de\tWalk {miles(n)} more.\tGehen Sie {n * 8.05:.0f} km weiter.\t{n * 7 % 100}\n"
            for n in range(1, 31)
        )
        Path("rated.tsv").write_text("pair\tsource\ttarget\tda\n" + "".join(rows))
        result = qetriage("evaluate", "rated.tsv", "--label", "da", "--model", model)
        assert result.code == 0
        return re.search(r"MAE\s+(\S+)", result.out)[1]

    assert (
        figures(lambda n: f"{n * 5} miles")
        == figures(lambda n: f"{n * 8.05:.0f} km")
        != figures(lambda n: "far")
    )


def test_a_changed_amount_takes_no_place_in_a_budget(qetriage, tmp_path):
    folder = write_tiny_meaning_model(tmp_path / "m", bad=line(first_risk=-0.1, intercept=-3))
    rows = [("Take 5 mg a day.", "Nehmen Sie 50 mg am Tag."), *PAIRS[:9]]
    Path("rows.tsv").write_text(
        "source\ttarget\n" + "".join(f"{source}\t{target}\n" for source, target in rows)
    )

    result = qetriage("score", "rows.tsv", "--pair", "en-de", "--model", folder, "--budget", "10")
    assert [json.loads(each)["verdict"] for each in result.out.splitlines()].count("retranslate") == 2
