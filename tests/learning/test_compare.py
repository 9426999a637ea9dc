import json

import pytest

from qetriage.tables import read_table
from tests.helpers.jobs import write, xliff
from tests.learning.made_up import sentences

JOB = sentences(60)


@pytest.fixture
def flagged(qetriage, tiny_model, tmp_path):
    """Triages JOB, and says which of its segments were flagged."""
    job = write(tmp_path / "job.xlf", xliff(*JOB))
    assert qetriage("triage", job, "--out", "out", "--model", tiny_model, "--budget", 20).code == 0
    report = json.loads((tmp_path / "out" / "job.xlf.qe.json").read_bytes())
    return [entry["verdict"] in ("scratch", "retranslate") for entry in report["segments"]]


@pytest.fixture
def compare(qetriage, flagged, tmp_path):
    def run(rows):
        returned = write(tmp_path / "back.xlf", xliff(*rows))
        return qetriage("compare", "out/job.xlf.qe.json", returned, "--out", "seen")

    return run


def figures(folder):
    return json.loads((folder / "seen" / "comparison.json").read_bytes())


def test_rewriting_what_we_flagged_proves_nothing(compare, flagged, tmp_path):
    ran = compare(
        [
            (source, "völlig neu" if flag else target)
            for (source, target), flag in zip(JOB, flagged, strict=True)
        ]
    )
    assert "no proof" in ran.out
    result = figures(tmp_path)
    assert result["flagged"]["heavily_edited"] == sum(flagged) >= 12
    assert (result["not_flagged"]["tail_auroc"], result["not_flagged"]["tails"]) == (None, [])
    labels = read_table(tmp_path / "seen" / "labels.tsv")
    assert labels.numbers("sent_for_rewriting") == labels.numbers("hter") == flagged


def test_labels_follow_the_text_and_can_be_trained_on(compare, flagged, qetriage, tiny_model, tmp_path):
    edited = [(source, target + " doch" * (place % 4)) for place, (source, target) in enumerate(JOB)]
    merged = tuple(" ".join(texts) for texts in zip(*edited[:2], strict=True))
    assert compare([*edited[:3:-1], merged, (edited[2][0], "")]).code == 0
    result = figures(tmp_path)
    assert [result[name] for name in ("segments", "merged_or_split", "not_found", "not_comparable")] == [
        57,
        1,
        1,
        1,
    ]
    assert result["edits"]["missing"] == 85
    assert 50 < result["bleu"] < result["chrf"] < 100
    assert len(result["not_flagged"]["tails"]) == 6
    labels = read_table(tmp_path / "seen" / "labels.tsv")
    assert list(zip(labels.column("source"), labels.column("post_edit"), strict=True)) == [
        merged,
        *edited[4:],
    ]
    trained = qetriage(
        "train", labels.path, "--label", "hter", "--out", "own", "--model", tiny_model, "--json"
    )
    assert trained.json["rows"] == flagged[4:].count(False) + (not any(flagged[:2]))


def test_our_own_output_is_seen_to_be_untouched(flagged, qetriage, tmp_path):
    ran = qetriage("compare", "out/job.xlf.qe.json", "out/job.xlf", "--out", "seen")
    assert "Nothing was changed" in ran.out
    assert (figures(tmp_path)["hter"], figures(tmp_path)["flagged"]["unchanged"]) == (0, sum(flagged))


def test_another_job_is_refused(compare, tmp_path):
    ran = compare([("Something else", "Etwas anderes")])
    assert (ran.code, (tmp_path / "seen").exists()) == (1, False)
    assert "none of the sources" in ran.err


def test_labels_that_someone_edited_stay(compare, tmp_path):
    assert (compare(JOB).code, compare(JOB[:30]).code) == (0, 0)
    labels = tmp_path / "seen" / "labels.tsv"
    labels.write_bytes(mine := labels.read_bytes() + b"mine\n")
    assert (compare(JOB).code, labels.read_bytes()) == (2, mine)
