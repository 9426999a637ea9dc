import pytest


@pytest.fixture(autouse=True)
def no_kept_answers_or_key(tmp_path, monkeypatch):
    monkeypatch.setattr("qetriage.asking.rounds.cache_folder", lambda: tmp_path / "cache")
    monkeypatch.delenv("QETRIAGE_ENGINE_KEY", raising=False)
