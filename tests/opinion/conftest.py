import pytest


@pytest.fixture(autouse=True)
def no_kept_answers_or_key(tmp_path, monkeypatch):
    monkeypatch.setattr("qetriage.asking.rounds.cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr("qetriage.asking.connection.FIRST_PAUSE", 0.01)
    monkeypatch.delenv("QETRIAGE_JUDGE_KEY", raising=False)
