import json
from typing import NamedTuple

import pytest
from huggingface_hub.constants import HF_HUB_CACHE

from qetriage.cli import main
from tests.helpers.tiny_model import write_tiny_model


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """Tests neither read nor fill the developer's own cache, state and configuration.

    Only the downloads are shared, so that they are fetched once and not for every run.
    """
    home = tmp_path_factory.mktemp("home")
    (home / "qetriage.toml").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("QETRIAGE_CACHE", str(home / "cache"))
        patch.setenv("HF_HUB_CACHE", HF_HUB_CACHE)
        patch.setenv("QETRIAGE_CONFIG", str(home / "qetriage.toml"))
        patch.setenv("XDG_STATE_HOME", str(home / "state"))
        patch.setenv("XDG_DATA_HOME", str(home / "data"))
        patch.setenv("XDG_CONFIG_HOME", str(home / "config"))
        yield


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    return write_tiny_model(tmp_path_factory.mktemp("tiny") / "model")


@pytest.fixture(scope="session")
def light_model():
    return "minilm"


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    """The working folder, where a `qetriage.toml` would be found."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def qetriage(tiny_model, monkeypatch, capsys):
    """The command's entry point, in this process. `triage` and `score` get the tiny model by default."""

    def run(*arguments, model=True):
        scores = model and arguments[0] in ("triage", "score") and "--model" not in arguments
        options = ["--model", str(tiny_model)] * scores
        monkeypatch.setattr("sys.argv", ["qetriage", *map(str, arguments), *options])
        with pytest.raises(SystemExit) as stop:
            main()
        return Ran(stop.value.code or 0, *capsys.readouterr())

    return run
