import numpy as np
import pytest

from tests.learning.made_up import damaged, tail, write_columns, write_table


@pytest.fixture
def evaluate(qetriage, tmp_path):
    def run(label, *options, **columns):
        table = write_columns(tmp_path / "table.tsv", **columns)
        return qetriage(
            "evaluate", table, "--label", label, "--predictions", "guess", "--resamples", 30, *options
        )

    return run


def test_a_timid_predictor_has_a_fair_mae_and_finds_no_tail(evaluate):
    gold = np.linspace(1, 5, 101)
    figures = evaluate("effort", "--json", effort=gold, guess=3 + (gold - 3) / 4).json
    assert figures["mae"] == pytest.approx(np.abs(gold - 3).mean() * 0.75)
    assert figures["spearman"] == pytest.approx(1)
    assert len(figures["tails"]) == 6
    assert {(each["precision"], each["recall"], each["f1"]) for each in figures["tails"]} == {(None, 0, None)}
    assert not figures["rescaled"]


def test_limits_come_from_another_table_or_split(evaluate, tmp_path):
    columns = {"da": [10, 20, 30, 40, 60, 60, 80, 90], "split": ["test"] * 4 + ["train"] * 4}
    columns["guess"] = columns["da"]
    other = write_columns(tmp_path / "train.tsv", da=[25] * 5 + [90] * 5)
    from_table = evaluate("da", "--json", "--limits-from", other, **columns).json
    from_split = evaluate("da", "--json", "--split", "test", "--limits-split", "train", **columns).json
    assert (tail(from_table, "bottom", 0.2)["limit"], from_table["rows"]) == (25, 8)
    assert "Used every split" in from_table["notes"][0]
    assert (tail(from_split, "bottom", 0.2)["limit"], from_split["rows"]) == (60, 4)


@pytest.mark.parametrize(
    ("label", "options", "bottom", "doubted"),
    [
        ("hter", [], 8, False),
        ("PE time", [], 8, False),
        ("da_z", [], 2, False),
        ("mqm", [], 2, True),
        ("mine", [], 2, True),
        ("mine", ["--lower-is-better"], 8, False),
        ("seconds", ["--higher-is-better"], 2, False),
    ],
)
def test_the_direction_is_known_given_or_announced(evaluate, label, options, bottom, doubted):
    ran = evaluate(label, "--json", *options, **{label: range(11), "guess": range(11)})
    assert tail(ran.json, "bottom", 0.2)["limit"] == pytest.approx(bottom)
    assert ran.json["tail_auroc"] == 1
    assert ("--lower-is-better" in ran.err) == doubted


def test_scores_on_another_scale_are_put_on_the_label_by_rank(qetriage, tmp_path):
    table = write_columns(tmp_path / "table.tsv", hter=np.linspace(0, 1, 200), score=np.linspace(95, 20, 200))
    command = ("evaluate", table, "--label", "hter", "--predictions", "score", "--resamples", 0, "--json")
    figures = qetriage(*command).json
    assert figures["rescaled"]
    assert figures["mae"] < 0.01
    assert (figures["pearson"], tail(figures, "bottom", 0.2)["f1"]) == pytest.approx((1, 1))
    assert qetriage(*command, "--no-rescale").json["mae"] > 50


def test_pairs_are_measured_apart_so_that_knowing_the_language_earns_nothing(evaluate):
    noise = np.random.default_rng(0).normal(0, 3, (2, 400))
    level = np.repeat([80, 30], 200)
    columns = {"pair": ["en-de"] * 200 + ["ne-en"] * 200, "da": level + noise[0], "guess": level + noise[1]}
    figures = evaluate("da", "--json", **columns).json
    assert figures["pearson"] > 0.95
    mean = figures["mean_of_pairs"]
    assert mean["pearson"] == pytest.approx(np.mean([own["pearson"] for own in figures["pairs"].values()]))
    assert mean["intervals"]["pearson"]["low"] < mean["pearson"] < mean["intervals"]["pearson"]["high"] < 0.2
    assert tail(figures["pairs"]["en-de"], "bottom", 0.2)["limit"] > 70
    assert "ne-en" in evaluate("da", **columns).out


def test_copies_of_a_source_do_not_narrow_the_intervals(evaluate):
    gold, guess = np.random.default_rng(0).uniform(0, 100, (2, 30))

    def width(copies):
        columns = {
            "source": list(range(30)) * copies,
            "da": np.tile(gold, copies),
            "guess": np.tile(guess, copies),
        }
        interval = evaluate("da", "--json", **columns).json["intervals"]["mae"]
        return interval["high"] - interval["low"]

    assert width(10) == pytest.approx(width(1))


def test_length_alone_is_shown_beside_the_result(evaluate):
    sizes = range(1, 30)
    figures = evaluate(
        "seconds", "--json", source=["x" * n for n in sizes], seconds=sizes, guess=[15] * 29
    ).json
    assert figures["pearson"] is None
    assert (figures["length_baseline"]["pearson"], figures["length_baseline"]["mae"]) == pytest.approx((1, 0))


def test_columns_give_calibration_and_a_post_edit_test_in_the_right_direction(evaluate):
    columns = {"hter": [0.2, 0.4, 0.6, 0.8], "guess": [0.3, 0.4, 0.5, 0.6], "fixed": [0.1, 0.5, 0.1, 0.2]}
    options = ("--json", "--post-edit-predictions", "fixed", "--risk", "chance")
    figures = evaluate("hter", *options, chance=[0, 0, 1, 1], **columns).json
    assert figures["post_edit"]["win"] == 0.75
    assert (figures["calibration"]["bad_share"], figures["calibration"]["brier"]) == (0.5, 0)


def test_a_model_is_measured_on_what_it_can_judge_and_plotted(qetriage, tiny_model, tmp_path):
    rows = damaged(40)
    rows[0]["pair"], rows[1]["target"], rows[2]["effort"] = "en-tlh", "", ""
    table = write_table(tmp_path / "table.tsv", rows)
    options = ("--model", tiny_model, "--plots", "plots", "--resamples", 5, "--json")
    figures = qetriage("evaluate", table, "--label", "effort", *options).json
    assert (figures["rows"], figures["rescaled"]) == (37, True)
    assert figures["mae"] < 4
    assert figures["post_edit"]["rows"] == sum(row["hter"] > 0.1 for row in rows[3:])
    assert sum(note.startswith("Left out 1 ") for note in figures["notes"]) == 3
    drawn = {path.stem for path in (tmp_path / "plots").iterdir() if path.read_bytes().startswith(b"\x89PNG")}
    assert drawn == {"scatter", "distributions", "sorted", "post-edit", "calibration"}


def test_one_row_gives_nulls(evaluate):
    figures = evaluate("da", "--json", da=[70], guess=[60]).json
    assert (figures["mae"], figures["spearman"], figures["delta_avg"]) == (10, None, None)


@pytest.mark.parametrize(
    ("options", "columns", "code", "cause"),
    [
        ([], {"rating": [1], "guess": [1]}, 1, "no column 'da'"),
        ([], {"da": ["good"], "guess": [1]}, 1, "line 2"),
        ([], {"da": [""], "guess": [1]}, 1, "with no da"),
        ([], {"da": [1e300], "guess": [1]}, 1, "too large"),
        (["--split", "dev"], {"da": [1], "guess": [1], "split": ["test"]}, 1, "splits are test"),
        (["--risk", "guess"], {"da": [1], "guess": [70]}, 1, "from 0 to 1"),
        (["--model", "minilm"], {"da": [1], "guess": [1]}, 2, "not both"),
    ],
)
def test_bad_input_gets_one_line(evaluate, options, columns, code, cause):
    ran = evaluate("da", *options, **columns)
    assert (ran.code, ran.out, ran.err.count("\n")) == (code, "", 1)
    assert cause in ran.err
