import json
import pickle
import shutil
from pathlib import Path

import pytest

from qetriage.errors import UsageError
from qetriage.segment import Pair
from qetriage.settings import Settings, load_settings, settings_folder
from tests.helpers.jobs import write
from tests.helpers.links import link


@pytest.fixture
def load(here):
    def load(shared="", own="", **flags):
        write(here / "job" / "qetriage.toml", shared)
        return load_settings(here / "job", {"config": write(here / "mine" / "config.toml", own), **flags})

    return load


def test_flags_beat_the_folder_which_beats_the_users_configuration(load):
    own = "flag_risk = 0.1\ngood_risk = 0.1\ngood_score = 10"
    settings = load("flag_risk = 0.2\ngood_risk = 0.2", own, flag_risk=0.3)
    assert (settings.flag_risk, settings.good_risk, settings.good_score) == (0.3, 0.2, 10)
    assert settings.scratch_risk == Settings().scratch_risk
    assert pickle.loads(pickle.dumps(settings)) == settings


def test_the_narrowest_section_for_a_pair_wins_but_not_over_a_flag(load):
    shared = (
        "flag_risk = 0.1\n[pairs.en-de-CH]\nflag_risk = 0.3\n[pairs.en-de]\nflag_risk = 0.2\ngood_score = 5"
    )
    settings = load(shared, "[pairs.en-fr]\nflag_risk = 0.9\ngood_score = 7")
    rules = [settings.rules_for(Pair("en-US", target)) for target in ("fr", "de-DE", "de-CH")]
    assert [(each.flag_risk, each.good_score) for each in rules] == [(0.1, 7), (0.2, 5), (0.3, 5)]
    assert load(shared, flag_risk=0.5).rules_for(Pair("en", "de-CH")).flag_risk == 0.5


def test_one_way_to_flag_replaces_another_from_below(load):
    assert load("budget = 10", flag_risk=0.5).budget is None
    assert load("budget = 10", "recall = 90").recall is None


def test_sections_are_merged_key_by_key(load):
    states = load("[states.scratch]\nstate = 'new'", "[states.scratch]\nqualifier = 'x-mine'").states
    assert (states.scratch.state, states.scratch.qualifier) == ("new", "x-mine")


def test_another_engine_does_not_inherit_the_first_ones_key(load):
    own = "[engine]\nurl = 'https://one.example/v1'\nmodel = 'm'\nkey_env = 'ONE_KEY'"
    assert load(own=own, engine={"timeout": 5}).engine.key_env == "ONE_KEY"
    assert load(own=own, engine={"url": "https://two.example/v1", "model": "m"}).engine.key_env is None


def test_a_file_as_notepad_saves_it(load, here):
    text = (
        "# für Kunden\r\nFlag-Risk = 0.2\r\nglossary = 'terms\\de.csv'\r\ninclude = 'Human, memory-match'\r\n"
    )
    for encoding in ("utf-8-sig", "utf-16"):
        settings = load(text.encode(encoding))
        assert (settings.flag_risk, settings.include) == (0.2, ("human", "memory-match"))
        assert settings.glossary == (here / "job" / "terms" / "de.csv").resolve()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("flag_rsk = 0.2", "unknown key flag_rsk; did you mean flag_risk"),
        ("[en-de]\nflag_risk = 0.2", r"\[pairs.en-de\]"),
        ("[pairs.en-de]\ncolour = 1", "unknown key pairs.en-de.colour"),
        ("[pairs.en-de]\nbudget = 1", "cannot differ by language pair"),
        ("[pairs.en-de]\nflag_risk = 30", "pairs.en-de.flag_risk: should be less than or equal to 1"),
        ("[pairs.german]\nflag_risk = 0.2", "not a language pair"),
        ("[states.scratch]\ncolour = 1", "unknown key states.scratch.colour"),
        ("[states.scratch]\nstate = 'final'", "states.scratch.state"),
        ("sources = []", "unknown key sources"),
        ("flag_risk = 0,2", "not valid TOML.*line 1"),
        ("# für Kunden".encode("cp1252"), "save it as UTF-8"),
        ("flag_risk = nan", "flag_risk"),
        ("budget = true", "budget: should be a number"),
        ("budget = 5\nrecall = 90", "budget and recall"),
        ("states = 1", "should be a section"),
        ("glossary = 1", "glossary should be a name"),
        ("include = ['locked']", "include"),
        ("disabled_checks = ['numbers']", "no check is called numbers"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("#" * 200_000, "at most"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_names_the_file_and_the_key(load, text, message):
    with pytest.raises(UsageError, match=rf"qetriage\.toml: .*{message}"):
        load(text)


def test_a_mistake_counts_even_when_a_flag_overrules_it(load):
    with pytest.raises(UsageError, match=r"qetriage\.toml"):
        load("flag_risk = 30", flag_risk=0.3)


PRIVATE = [
    "[engine]\ncommand = 'translate'",
    "cluster = 'tcp://scheduler.example:8786'",
    "clear_scratch = true",
    "reports = 'reports'",
    "glossary = '../terms.csv'",
    "accept = '/accepted.tsv'",
    "[pairs.en-de]\ndo_not_translate = '../terms.txt'",
    "model = 'someone/some-model'",
    "model = '../model'",
    "encoder = '..'",
]


@pytest.mark.parametrize("text", PRIVATE)
def test_only_the_user_names_engines_clusters_and_outside_paths(load, here, text):
    assert load(own=text).model_copy(update={"sources": ()}) != Settings()
    with pytest.raises(UsageError, match=r"qetriage\.toml"):
        load(text)
    write(here / "qetriage.toml", text)
    with pytest.raises(UsageError, match=r"qetriage\.toml"):
        load_settings(None, {})
    assert load_settings(None, {"config": Path("qetriage.toml")})


def test_a_link_cannot_lead_outside(load, here):
    write(here / "job" / "real.csv", "")
    link(here / "job" / "inside.csv", "real.csv")
    link(here / "job" / "away", here)
    assert load("glossary = 'inside.csv'").glossary.name == "real.csv"
    with pytest.raises(UsageError, match="outside"):
        load("glossary = 'away/terms.csv'")


@pytest.fixture
def client_model(tiny_model, here):
    """Sets the encoder that a model beside the job's settings names."""
    folder = shutil.copytree(tiny_model, here / "job" / "client")
    manifest = json.loads((folder / "model.json").read_bytes())

    def name_encoder(**fields):
        write(folder / "model.json", json.dumps(manifest | {"encoder": manifest["encoder"] | fields}))
        return folder

    return name_encoder


def test_a_folder_may_name_a_shipped_model_or_its_own(load, client_model):
    from qetriage.estimator import model_folder

    assert load("model = 'minilm'").model == "minilm"
    assert Path(load("model = 'client'").model) == client_model().resolve()
    client_model(**json.loads((model_folder("minilm") / "model.json").read_bytes())["encoder"])
    assert load("model = 'client'")


@pytest.mark.parametrize("encoder", [{"source": "someone/encoder", "revision": "main"}, {"source": "../.."}])
def test_a_folders_model_cannot_bring_in_another_encoder(load, client_model, encoder):
    client_model(**encoder)
    with pytest.raises(UsageError, match="encoder"):
        load("model = 'client'")


def test_a_folders_model_cannot_link_outside(load, client_model, tiny_model):
    network = client_model() / "network.safetensors"
    network.unlink()
    link(network, tiny_model / network.name)
    with pytest.raises(UsageError, match="outside"):
        load("model = 'client'")


def test_the_nearest_file_of_settings_governs(here, monkeypatch):
    for folder in (here, here / "jobs" / "acme"):
        write(folder / "qetriage.toml", "")
    assert settings_folder(Path("jobs/acme/de/a.xlf")) == here / "jobs" / "acme"
    assert settings_folder(Path("jobs/other/a.xlf"), Path("jobs")) == here
    monkeypatch.chdir(here / "jobs" / "acme")
    assert settings_folder(here / "jobs" / "other" / "a.xlf", here / "jobs") == here / "jobs"


def test_the_working_folder_is_known_under_another_name(here, tmp_path_factory):
    write(here / "acme" / "qetriage.toml", "")
    link(alias := tmp_path_factory.mktemp("elsewhere") / "alias", here)
    assert settings_folder(alias / "acme" / "de" / "a.xlf") == alias / "acme"
