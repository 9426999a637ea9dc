import pytest

from qetriage.errors import UsageError
from qetriage.segment import Pair
from qetriage.text import languages
from qetriage.text.identification import identify


@pytest.mark.parametrize(
    ("spelling", "tag"),
    [
        ("en_US", "en-US"),
        ("ZH-hant-tw", "zh-Hant-TW"),
        ("sr@latin", "sr-Latn"),
        ("iw", "he"),
        ("ger-DE", "de-DE"),
        ("fr-google", "fr"),
        ("de_DE.UTF-8", "de-DE"),
        ("Portuguese (Brazil)", "pt-BR"),
        ("und", ""),
    ],
)
def test_spellings(spelling, tag):
    assert languages.normalise(spelling) == tag


def test_norwegian_is_one_language():
    assert languages.primary("nb_NO") == languages.primary("no")
    assert languages.name("nb") == "Norwegian"


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        ("EN-DE", ("en", "de")),
        ("en_US-zh-Hant", ("en-US", "zh-Hant")),
        ("en-pt-br", ("en", "pt-BR")),
        ("fr-ca-en", ("fr-CA", "en")),
        ("en-CA-es", ("en-CA", "es")),
        ("en-US > en-GB", ("en-US", "en-GB")),
    ],
)
def test_pairs(text, pair):
    assert languages.parse_pair(text) == pair


@pytest.mark.parametrize("text", ["", "en", "pt-BR", "en-us", "en-ca-es"])
def test_what_is_not_one_pair_is_refused(text):
    with pytest.raises(UsageError, match="language pair"):
        languages.parse_pair(text)


def test_a_copy_is_right_only_within_one_language_and_script():
    assert languages.copy_is_right(Pair("en-US", "en-GB"))
    assert not any(map(languages.copy_is_right, [Pair("zh-CN", "zh-TW"), Pair("en", "de"), Pair("", "")]))


def test_identification_treats_the_closest_languages_as_one():
    guess = identify("Pemerintah akan menurunkan pajak untuk semua warga tahun depan.")
    assert guess.lead_over("id") == guess.lead_over("ms") == 0 < guess.lead_over("en")
