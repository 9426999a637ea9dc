import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import huggingface_hub
import pytest

from qetriage.errors import ModelError
from qetriage.estimator import load_estimator
from qetriage.segment import Translation
from qetriage.system.paths import cache_folder

PAIR = [Translation("Good morning.", "Guten Morgen.")]


@pytest.fixture
def model(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setenv("QETRIAGE_CACHE", str(tmp_path / "cache"))
    return shutil.copytree(tiny_model, tmp_path / "model")


@pytest.fixture
def hub_model(model):
    manifest = json.loads((model / "model.json").read_text())
    manifest["encoder"] |= {"source": "example/encoder", "revision": "0" * 40}
    (model / "model.json").write_text(json.dumps(manifest))
    return model


def score(folder, **options):
    return load_estimator(str(folder), cache=False, **options).estimate(PAIR)[0].score


def no_network(*arguments, **options):
    raise ConnectionError("Name or service not known\nand a long story")


def test_the_encoder_is_fetched_once_at_its_revision_into_our_own_cache(hub_model, monkeypatch):
    asked = []

    def download(source, name, revision, cache_dir):
        asked.append((source, revision, cache_dir))
        return str(hub_model / "encoder" / name)

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    monkeypatch.setattr(
        os, "environ", {name: value for name, value in os.environ.items() if name[:3] != "HF_"}
    )
    first = score(hub_model)
    assert set(asked) == {("example/encoder", "0" * 40, cache_folder() / "downloads")}
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", no_network)
    assert score(hub_model) == first


def test_a_failed_download_says_why_and_a_local_folder_works(hub_model, monkeypatch):
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", no_network)
    advice = r"\*\.hf\.co.*HTTPS_PROXY.*HF_HUB_DISABLE_XET=1.*--encoder"
    with pytest.raises(ModelError, match=rf"^.*Name or service not known.*{advice}$"):
        score(hub_model)
    assert 0 <= score(hub_model, encoder=hub_model / "encoder") <= 100


def test_other_weights_than_the_models_own_are_refused(model):
    with (model / "encoder" / "model.safetensors").open("ab") as weights:
        weights.write(b" ")
    with pytest.raises(ModelError, match="lacks the weights of encoder that this model was trained on"):
        score(model)


def test_an_interrupted_build_is_done_again(model):
    expected = score(model)
    (built,) = (path for path in (cache_folder() / "encoders").iterdir() if path.is_dir())
    (built / "graph.onnx").write_bytes(b"half")
    built.rename(f"{built}.partial")
    assert score(model) == expected


@pytest.mark.slow
def test_two_first_runs_at_once_agree(model, tmp_path):
    (tmp_path / "rows.tsv").write_text("pair\tsource\ttarget\nen-de\tGood morning.\tGuten Morgen.\n")
    command = [sys.executable, "-m", "qetriage", "score", "rows.tsv", "--model", str(model)]
    runs = [subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) for _ in range(2)]
    assert [json.loads(run.communicate()[0])["score"] for run in runs] == [
        pytest.approx(score(model), abs=0.1)
    ] * 2


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.json", b'{"format": 3}', "newer qetriage"),
        ("model.json", b"{", "not a model's description"),
        ("network.safetensors", b"cut off", "is damaged"),
        ("encoder/tokenizer.json", b"<html>", "is damaged"),
    ],
)
def test_a_broken_folder_is_named(model, name, content, message):
    (model / name).write_bytes(content)
    with pytest.raises(ModelError, match=message):
        score(model)


def test_a_copy_gives_the_same_scores(model, tmp_path):
    load_estimator(str(model)).copy_to(tmp_path / "copy")
    assert score(tmp_path / "copy") == score(model)


def test_coverage_goes_by_language_not_spelling():
    assert all(map(load_estimator("labse").covers, ["de-CH", "zh-Hant-TW", "nb", "si"]))
    assert not load_estimator("labse").covers("kl")
    assert not load_estimator("minilm").covers("si")


def test_a_version_1_folder_gives_the_scores_and_features_that_it_always_gave():
    estimator = load_estimator(str(Path(__file__).with_name("version1")), cache=False)
    pairs = [*PAIR, Translation("Add 5 mg of salt, then stir.", "5 mg Salz Salz zugeben")]
    assert [each.score for each in estimator.estimate(pairs)] == pytest.approx([72.45, 66.62], abs=0.3)
    assert estimator.features(pairs).sum(axis=1) == pytest.approx([93.33, 78.35], abs=0.6)


def test_a_version_2_folder_gives_the_scores_and_features_that_it_always_gave():
    estimator = load_estimator(str(Path(__file__).with_name("version2")), cache=False)
    pairs = [*PAIR, Translation("Add 5 mg of salt, then stir.", "5 mg Salz Salz zugeben")]
    estimates = estimator.estimate(pairs)
    assert [each.score for each in estimates] == pytest.approx([65.24, 58.75], abs=0.5)
    assert [each.change_risk for each in estimates] == pytest.approx([0.299, 0.327], abs=0.01)
    assert estimator.features(pairs).sum(axis=1) == pytest.approx([163.19, 141.82], abs=1.2)
