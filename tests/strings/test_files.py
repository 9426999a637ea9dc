"""What a file or the settings say of a string's syntax and plural, through the command."""

import json
import shutil

import pytest

from benchmarks import msgfmt
from qetriage.formats import open_document
from qetriage.segment import Pair
from tests.formats.jobs import po_header
from tests.helpers.jobs import FINE, triage_with, write, xliff

FRENCH = "nplurals=2; plural=n > 1;"
DUAL = "nplurals=3; plural=n==1 ? 0 : n==2 ? 1 : 2;"
RUSSIAN = (
    "nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2;"
)
ENGLISH = "nplurals=2; plural=n != 1;"


@pytest.fixture
def faults(qetriage, here):
    """The ids of the segments that a rule flags."""

    def run(name, content, *flags):
        write(here / name, content)
        qetriage("triage", name, "--out", "out", "--budget", "0", *flags)
        segments = json.loads((here / "out" / f"{name}.qe.json").read_bytes())["segments"]
        return [each["id"] for each in segments if each["verdict"] in ("retranslate", "scratch")]

    return run


def catalogue(flag, sources, targets, language="fr", rule=FRENCH):
    lines = [f"#, {flag}", f'msgid "{sources[0]}"']
    if len(sources) > 1:
        lines += [
            f'msgid_plural "{sources[1]}"',
            *(f'msgstr[{at}] "{text}"' for at, text in enumerate(targets)),
        ]
    else:
        lines.append(f'msgstr "{targets[0]}"')
    return "\n".join([po_header(language=language, plurals=rule), *lines, ""])


@pytest.mark.parametrize(
    ("flag", "source", "right", "wrong"),
    [
        ("java-format", "Start of {0}", "L''essor de {0}", "L'essor de {0}"),
        ("java-format", "{0} is done", "{0} : c’est l’heure", "{0} : c'est l'heure"),
        ("c-format", "%s has %s", "%2$s à %1$s", "%2$s à %s"),
        ("c-format", "%ld left", "Reste %li", "Reste %d"),
        ("python-format", "%s has %s", "%s a %r", "%1$s a %2$s"),
        ("python-brace-format", "{{Hi}} {name}", "{{Salut}} {name}", "{{Salut} {name}"),
        ("csharp-format", "Hi {0}", "Salut {0}", "Salut {}"),
        ("kde-format", "In %2", "Dans %2", "Dans 2%"),
        ("no-c-format", "100%s sure", "Sûr à 100 %", "Sûr à 100 %\\n"),
        ("md-text", "Be *calm*", "Restez *calme*", "Restez calme"),
    ],
)
def test_a_flag_names_the_syntax(faults, flag, source, right, wrong):
    assert faults("right.po", catalogue(flag, [source], [right])) == []
    assert faults("wrong.po", catalogue(flag, [source], [wrong])) == ["1"]


@pytest.mark.parametrize(
    ("flag", "sources", "targets", "language", "rule", "flagged"),
    [
        ("c", ("%d wheel", "%d wheels"), ("Une roue", "%d roues"), "fr", FRENCH, []),
        ("c", ("%d wheel", "%d wheels"), ("1 roue", "Des roues"), "fr", FRENCH, [1]),
        ("c", ("%d wheel", "%d wheels"), ("%d roue", "%d roues", "%d de roues"), "fr", FRENCH, []),
        ("c", ("%d wheel", "%d wheels"), ("%d roue", ""), "fr", FRENCH, [0]),
        ("c", ("%s: %d wheel", "%s: %d wheels"), ("%s : une roue", "%s : %d roues"), "fr", FRENCH, []),
        ("c", ("%d on %s", "%d on %s"), ("Une sur %s", "%d sur %s"), "fr", FRENCH, [0]),
        ("c", ("Wheel of %s", "Wheels of %s"), ("Roue", "Roues de %s"), "fr", FRENCH, [0]),
        ("c", ("%d day", "%d days"), ("יום", "יומיים", "%d ימים"), "he", DUAL, []),
        ("python", ("%d day", "%d days"), ("יום", "יומיים", "%d ימים"), "he", DUAL, [0, 1]),
        ("python", ("%(n)d day", "%(n)d days"), ("יום", "יומיים", "%(n)d ימים"), "he", DUAL, []),
        ("c", ("One day", "%d days"), ("%d день", "%d дня", "%d дней"), "ru", RUSSIAN, []),
        ("c", ("One day", "%d days"), ("Один день", "%d дня", "%d дней"), "ru", RUSSIAN, [0]),
        ("c", ("%d day", "%d days"), ("%d день", "%d дня"), "ru", RUSSIAN, [0]),
        ("c", ("%d day", "%d days"), ("%d день", "%d дней"), "ru", ENGLISH, [0]),
        ("kde", ("1 wheel on %2", "%1 wheels on %2"), ("Roue sur %2", "%1 roues sur %2"), "fr", FRENCH, []),
    ],
)
def test_a_form_may_lack_the_count_where_it_runs_and_reads(
    faults, flag, sources, targets, language, rule, flagged
):
    content = catalogue(f"{flag}-format", sources, targets, language, rule)
    assert faults("app.po", content) == [f"1[{form}]" for form in flagged]


def test_a_form_that_we_cleared_is_no_fault_of_the_others(qetriage, here):
    sources = ("%d wheel is missing from the order.", "%d wheels are missing from the order.")
    write(here / "fr.po", catalogue("c-format", sources, ("Il manque %d roue à la commande.", sources[1])))
    qetriage("triage", "fr.po", "--out", "one", "--clear-scratch", "--budget", "0")
    qetriage("triage", "one/fr.po", "--out", "two", "--clear-scratch", "--budget", "0")
    assert 'msgstr[1] ""' in (here / "one/fr.po").read_text(encoding="utf-8")
    assert (here / "two/fr.po").read_bytes() == (here / "one/fr.po").read_bytes()


def units(language, ids, sources, targets, group=""):
    body = "".join(
        f'<trans-unit id="{name}"><source>{source}</source><target>{target}</target></trans-unit>'
        for name, source, target in zip(ids, sources, targets, strict=True)
    )
    original = "app.po" if group else "Localizable.xcstrings"
    body = f'<group restype="{group}">{body}</group>' if group else body
    return xliff(target=language).decode().replace("a.txt", original).replace("<body>", f"<body>{body}")


@pytest.mark.parametrize("name", ["k|==|plural.{}", "/k:dict/n:dict/{}:dict/:string", "gettext"])
@pytest.mark.parametrize(
    ("language", "forms", "flagged"),
    [
        ("de", {"one": "Ein Foto", "other": "%lld Fotos"}, []),
        ("de", {"one": "%lld Foto", "other": "Fotos"}, [1]),
        ("he", {"one": "יום", "two": "יומיים", "other": "%lld ימים"}, []),
        ("cs", {"one": "Jedna fotka", "other": "%lld fotek"}, [0]),
        ("hr", {"one": "%lld slika", "few": "%lld slike", "other": "%lld slika"}, []),
        ("hr", {"one": "Jedna slika", "few": "%lld slike", "other": "%lld slika"}, [0]),
    ],
)
def test_xliff_units_are_forms_of_one_plural(faults, name, language, forms, flagged):
    ids = [f"1[{at}]" if name == "gettext" else name.format(form) for at, form in enumerate(forms)]
    sources = ["One photo" if form == "one" else "%lld photos" for form in forms]
    content = units(language, ids, sources, forms.values(), "x-gettext-plurals" * (name == "gettext"))
    assert faults("app.xlf", content) == [ids[at] for at in flagged]


def test_the_settings_name_a_syntax_that_the_file_does_not(faults, qetriage, here):
    job = xliff(("Open {name}", "Ouvrir l'{name}"), ("It's open", "C'est ouvert"), target="fr")
    assert faults("a.xlf", job) == []
    assert faults("b.xlf", job, "--syntax", "icu") == ["1"]
    assert faults("c.xlf", job.replace(b"plaintext", b"x-icu")) == ["1"]
    write(here / "qetriage.toml", 'syntax = "icu"')
    assert faults("d.xlf", job) == ["1"]
    refused = qetriage("triage", "a.xlf", "--out", "out", "--syntax", "cobol")
    assert refused.code == 2
    assert "no syntax is called cobol" in refused.err


def test_a_java_bundle_needs_double_apostrophes_only_beside_arguments(faults):
    job = xliff(("Open {0}", "Ouvrir l'image {0}"), ("Open the image", "Ouvrir l'image"), target="fr")
    assert faults("a.xlf", job.replace(b"plaintext", b"javapropertyresourcebundle")) == ["1"]


def test_keys_and_credits_are_not_compared(qetriage, here):
    rows = [("saveButtonLabel", "Sichern"), ("translator-credits", "Team <de@example.org>, 2020"), FINE]
    write(here / "t.tsv", "source\ttarget\n" + "".join(f"{source}\t{target}\n" for source, target in rows))
    lines = qetriage("score", "t.tsv", "--pair", "en-de").out.splitlines()
    assert [json.loads(line)["verdict"] == "skipped" for line in lines] == [True, True, False]


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
@pytest.mark.parametrize(
    ("flag", "source", "target"),
    [
        ("c-format", "%s has %.1f%% of %lu", "%s a %.1f%% de %lu"),
        ("python-format", "%(a)s has %(b)d", "%(a)s a %(b)d"),
        ("python-brace-format", "{a} has {b}", "{a} a {b}"),
        ("java-format", "{0} has {1,number}", "{0} a {1,number}"),
        ("qt-format", "%1 has %2", "%1 a %2"),
    ],
)
def test_what_msgfmt_refuses_is_flagged(flag, source, target):
    data, judge = catalogue(flag, [source], [target]).encode(), triage_with().judge
    assert not judge.decide(judge.assess(open_document(data).segments))[0].verdict.flagged
    refused = dict(msgfmt.refused_entries(data, Pair("en", "fr"), 0))
    assert len(refused) >= 3
    assert [
        fault for fault, found in refused.items() if not judge.decide(judge.assess(found))[0].verdict.flagged
    ] == []
