import pytest

from tests.tiny_model import write_tiny_model


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """Tests neither read nor fill the developer's own cache, state and configuration."""
    home = tmp_path_factory.mktemp("home")
    (home / "qetriage.toml").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("QETRIAGE_CACHE", str(home / "cache"))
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
