import sys
from typing import NamedTuple

import pytest

from qetriage.cli import main


class Ran(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def qetriage(tiny_model, monkeypatch, capsys):
    """The command's entry point, in this process. Commands that score get the tiny model."""

    def run(*arguments, model=True):
        scores = model and arguments[0] in ("triage", "score")
        monkeypatch.setattr(
            sys, "argv", ["qetriage", *map(str, arguments), *["--model", str(tiny_model)] * scores]
        )
        with pytest.raises(SystemExit) as stop:
            main()
        return Ran(stop.value.code, *capsys.readouterr())

    return run
