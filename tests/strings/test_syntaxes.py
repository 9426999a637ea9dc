"""Each syntax, as the source alone shows it."""

from random import Random

import pytest

from qetriage.checks import CheckOptions, run_checks
from qetriage.engines.marks import mark
from qetriage.segment import TAG_MARK, PluralForm, Segment, Tag
from qetriage.text import keys, languages, prose, syntaxes

FILES = "{n, plural, one {# file} other {# files}}"
TABS = "{ $n ->\n    [one] Close { $n } tab\n   *[other] Close { $n } tabs\n}"
APPLES = "{0} No apples|{1} One apple|]1,Inf[ %count% apples"
GENDER = "{g, select, female {She paid {sum}} male {He paid {sum}} other {They paid {sum}}}"
CHOICE = "Found {0,choice,0#no files|1#one file|1<{0} files}."

# The pair, the source, a right target, and wrong ones.
CASES = [
    ("en-de", "Due {0:MM/dd/yyyy}", "Fällig {0:dd.MM.yyyy}", "Fällig {0:TT.MM.JJJJ}"),
    ("en-ja", "On {day:%m/%d/%Y}", "{day:%Y年%m月%d日}に", "{date:%Y年%m月%d日}に"),
    ("en-de", "Open $t(app.name)", "$t(app.name) öffnen", "$t(App.Name) öffnen"),
    ("en-de", "Hello $USER$", "Hallo $USER$", "Hallo $BENUTZER$"),
    ("en-ru", "In %1", "В %1|/|В $[case %1]", "В месяце|/|В $[case %1]"),
    ("en-de", "Use @mentions here", "Hier @Erwähnungen nutzen"),
    (
        "en-de",
        '<a href="%s">Terms</a>',
        '<a href="%s" lang="de">AGB</a>',
        "<a href=„%s“>AGB</a>",
        '<a Ziel="%s">AGB</a>',
    ),
    (
        "en-ru",
        "no cars | one car | {n} cars",
        "нет машин | {n} машина | {n} машины | {n} машин",
        "нет машин | {n} машина | машины | {n} машин",
    ),
    ("en-de", "no cars | one car | {n} cars", "keine Autos | ein Auto | {n} Autos"),
    ("en-ja", "no cars | one car | {n} cars", "車なし | 車1台 | 車{n}台"),
    ("en-ru", "{n} car | {n} cars", "{n} машин | {n} машина | {n} машины | {n} машин"),
    ("en-de", "%s has %d", "%2$d hat %1$s", "%d hat %s", "%s hat % d", "%s hat %D"),
    ("en-de", "Used %.1f%% of %s", "%.2f %% von %s belegt", "%.1f% von %s belegt", "%,1f%% von %s belegt"),
    ("en-tr", "%d%% done", "%%%d bitti", "%%d bitti", "%d% bitti"),
    ("en-de", "%dpx by %dmin", "%d px mal %d Min.", "px mal %d Min."),
    ("en-de", "Save 50% of %s", "Spare 50 % von %s", "Spare 50 % von"),
    ("en-fr", "%(user)s left %(team)s", "%(team)s : %(user)s parti", "%(user) s a quitté %(team)s"),
    ("en-de", "%1$@ sent %2$lld", "%2$lld von %1$@", "%1$ @ sandte %2$lld", "%1$@ sandte %2$@"),
    ("en-de", "Copy %1 to %2", "Nach %2 kommt %1", "% 1 nach %2 kopieren", "%1 nach %1 kopieren"),
    ("en-de", "%Ln item(s) in %L1", "%n Element(e) in %1", "%N Element(e) in %L1"),
    ("tr-en", "%1 arttı", "Up by 1%", "Up by 2%"),
    ("en-ja", "%B %d, %Y", "%Y年%m月%d日", "%m月%d日", "%Y年% m月%d日"),
    ("en-de", "Today at %I:%M %p", "Heute um %H:%M Uhr", "Heute um %H:%m Uhr", "Heute um %H:%J"),
    ("en-de", "%m/%d/%y", "%d.%m.%Y", "%t.%m.%J"),
    (
        "en-fr",
        "The :attribute must be :size.",
        ":Attribute doit faire :size.",
        ":attribute doit faire :taille.",
    ),
    ("en-ja", ":attribute is over :max_size", ":attributeは:max_sizeを超過", "：attributeは:max_sizeを超過"),
    ("en-de", "Hello :Name", "Hallo :NAME", "Hallo: Name"),
    ("en-de", "Note: see 10:30 or :)", "Hinweis: siehe 10:30 oder :)"),
    ("en-de", "Added on %date by @user_name.", "Am %date von @user_name.", "Am %datum von @user_name."),
    ("en-fr", "Delete %file?", "Supprimer %file ?", "Supprimer %fichier ?", "Supprimer % file ?"),
    ("en-fi", "@count comments", "@count kommenttia", "@ count kommenttia"),
    ("en-de", "Hi %name%", "Hallo %name%", "Hallo %Name%", "Hallo % name %"),
    ("en-tr", "Up {n}%", "%{n} arttı", "%{sayı} arttı"),
    ("en-fr", "Can''t open {0}", "Impossible d''ouvrir {0}", "Impossible d'ouvrir {0}"),
    ("en-fr", "Open {name}", "Ouvrir l'{name}", "Ouvrir {nom}"),
    (
        "en-de",
        CHOICE,
        "{0,choice,0#Keine Datei|1#Eine Datei|1<{0} Dateien} gefunden.",
        "{0,Auswahl,0#Keine Datei|1#Eine Datei|1<{0} Dateien} gefunden.",
        "{0,choice,0#Keine Datei|1#Eine Datei|1<Dateien} gefunden.",
        "{0,choice,0#Keine Datei|Eine Datei|1<{0} Dateien} gefunden.",
    ),
    ("en-de", "Due {day, date, short}", "Fällig {day, date, long}", "Fällig {day, Datum, kurz}"),
    (
        "en-ru",
        "{n, plural, one {One file} other {# files}}",
        "{n, plural, =1 {Один файл} one {# файл} few {# файла} many {# файлов} other {# файла}}",
        "{n, plural, one {Один файл} few {# файла} many {# файлов} other {# файла}}",
        "{n, plural, one {# файл} few {файла} many {# файлов} other {# файла}}",
        "{n, plural, one {# файл} few {# файла} other {# файлов}}",
        "{n} файлов",
    ),
    (
        "en-ar",
        FILES,
        "{n, plural, zero {لا ملفات} one {ملف واحد} two {ملفان} few {# ملفات} many {# ملفًا} other {# ملف}}",
        "{n, plural, one {ملف واحد} other {# ملف}}",
    ),
    ("en-ja", FILES, "{n, plural, other {#個のファイル}}", "{n, plural, other {ファイル}}"),
    ("en-ja", FILES, "{n}個のファイル", "{数, plural, other {#個のファイル}}"),
    ("en-tr", FILES, "{n, plural, other {# dosya}}", "{n, çoğul, other {# dosya}}"),
    ("en-de", FILES, "{n, plural, one {1 Datei} other {{n} Dateien}}", "{n, plural, other {# Dateien}}"),
    ("en-fr", FILES, "{n, plural, one {Un fichier} other {# fichiers}}", "{n, plural, one {# fichier}}"),
    ("en-pl", "{n} files", "{n, plural, one {# plik} few {# pliki} many {# plików} other {# pliku}}"),
    (
        "en-de",
        "{n, plural, =0 {Nothing in {dir}} one {# <b>day</b> of 30} other {# <b>days</b> of 30}}",
        "{n, plural, =0 {Nichts in {dir}} one {Ein <b>Tag</b> von 30} other {# <b>Tage</b> von 30}}",
        "{n, plural, =0 {Nichts} one {# <b>Tag</b> von 30} other {# <b>Tage</b> von 30}}",
        "{n, plural, =0 {Nichts in {dir}} one {# Tag von 30} other {# <b>Tage</b> von 30}}",
        "{n, plural, =0 {Nichts in {dir}} one {# <b>Tag</b> von 80} other {# <b>Tage</b> von 30}}",
    ),
    (
        "en-de",
        "{n, selectordinal, one {#st} two {#nd} few {#rd} other {#th}} floor",
        "{n, selectordinal, other {#.}} Stock",
    ),
    (
        "en-de",
        GENDER,
        "{g, select, female {Sie zahlte {sum}} other {Er zahlte {sum}}}",
        "{g, select, weiblich {Sie zahlte {sum}} male {Er zahlte {sum}} other {Man zahlte {sum}}}",
        "{g, select, female {Sie zahlte} male {Er zahlte {sum}} other {Man zahlte {sum}}}",
    ),
    (
        "en-de",
        "{g, select, male {{n, plural, one {His # car} other {His # cars}}} other {{n} cars}}",
        "{g, select, male {{n, plural, one {Sein Auto} other {Seine # Autos}}} other {{n} Autos}}",
        "{g, select, male {{n, plural, one {Sein Auto} other {Seine Autos}}} other {{n} Autos}}",
    ),
    (
        "en-pl",
        TABS,
        "{ $n ->\n [one] Zamknij kartę\n [few] Zamknij { $n } karty\n *[many] Zamknij { $n } kart\n}",
        "{ $n ->\n [one] Zamknij kartę\n *[other] Zamknij { $n } kart\n}",
        "{ $n ->\n [one] Zamknij kartę\n [few] Zamknij { $n } karty\n [many] Zamknij { $n } kart\n}",
        "{ $n -> [one] Zamknij kartę [few] Zamknij { $n } karty *[many] Zamknij { $n } kart }",
    ),
    (
        "en-de",
        " ".join(TABS.split()),
        "{ $n -> [one] Tab schließen *[other] { $n } Tabs schließen }",
        "{ $n -> [eins] Tab schließen *[andere] { $n } Tabs schließen }",
        "{ $n -> [one] Tab schließen *[other] Tabs schließen }",
    ),
    (
        "en-de",
        "{ -brand } has { $n }",
        "{-brand} hat { NUMBER($n) }",
        "{ -Marke } hat { $n }",
        "{ -brand } hat { $ n }",
    ),
    (
        "en-de",
        'On { DATETIME($d, month: "long") }',
        'Am { DATETIME($d, month: "short", day: "numeric") }',
        'Am { DATETIME($d, month: "lang") }',
        "Am { DATETIME($d, month: „long“) }",
    ),
    (
        "en-de",
        APPLES,
        "{0} Keine Äpfel|{1} Ein Apfel|]1,Inf[ %count% Äpfel",
        "{0} Keine Äpfel|{1} Ein Apfel|]1,Unendlich[ %count% Äpfel",
        "{0} Keine Äpfel|{1} Ein Apfel|]1,Inf[ Äpfel",
        "{0} Keine Äpfel|]1,Inf[ %count% Äpfel",
        "{1} Ein Apfel|]1,Inf[ %count% Äpfel",
        "{0} Keine Äpfel {1} Ein Apfel ]1,Inf[ %count% Äpfel",
    ),
    (
        "en-ru",
        "{1} One day|[2,*] :count days",
        "{1} Один день|[2,4] :count дня|[5,*] :count дней",
        "{1} Один день|[2,*] :количество дней",
    ),
    (
        "en-pl",
        "One apple|:count apples",
        "Jedno jabłko|:count jabłka|:count jabłek",
        "Jedno jabłko|:count jabłek",
        "Jedno jabłko|jabłka|:count jabłek",
    ),
    ("en-de", "apple|apples", "Apfel|Äpfel", "Apfel Äpfel"),
    ("en-pl", "Text files|*.txt", "Pliki tekstowe|*.txt"),
    ("en-pl", "{0} | Shop of {1}", "{0} | Sklep {1}", "{0} | Sklep"),
    (
        "en-de",
        'See [the guide](a/b.md#c "Guide") and ![logo](l.png)',
        'Siehe ![Zeichen](l.png) und [die Anleitung](a/b.md#c "Anleitung")',
        'Siehe [die Anleitung](a/b.md#d "Guide") und ![Zeichen](l.png)',
        'Siehe [die Anleitung](a/b.md#c "Guide") und ! [Zeichen](l.png)',
    ),
    ("en-ja", "Press **Save** now", "今すぐ**保存**を押す", "今すぐ**「保存」**を押す", "今すぐ**保存を押す"),
    (
        "en-de",
        "This is *really* __not__ safe.",
        "Das ist *wirklich* __nicht__ sicher.",
        "Das ist * wirklich * __nicht__ sicher.",
    ),
    ("en-de", "Set `max_size` to %d", "`max_size` auf %d setzen", "`max_Größe` auf %d setzen"),
    ("en-de", "See [the docs][ref].", "Siehe [die Doku][ref].", "Siehe [die Doku] [ref].", "[Doku][Verweis]"),
    ("en-de", "## First steps", "## Erste Schritte", "##Erste Schritte"),
    ("en-ja", ":count file | :count files", ":count個のファイル", "ファイル"),
    ("en-de", "Open { menu-save }", "{menu-save} öffnen", "{ Menü-Sichern } öffnen"),
    ("en-de", "Set `size` first", "Zuerst „size“ setzen", "Zuerst `size setzen"),
    ("en-fr", "Use `-a' or `-b'", "Utilisez « -a » ou « -b »"),
    (
        "en-de",
        "See :doc:`the guide <intro>` and ``pip``.",
        "Siehe :doc:`die Anleitung <intro>` und ``pip``.",
        "Siehe :doc:`die Anleitung <Einführung>` und ``pip``.",
        "Siehe :dok:`die Anleitung <intro>` und ``pip``.",
        "Siehe :doc:`die Anleitung <intro>` und `` pip ``.",
    ),
    ("en-ja", "Call :py:func:`open` now", "今 :py:func:`open` を呼ぶ", "今:py:func:`open`を呼ぶ"),
    (
        "en-de",
        "Click :guilabel:`Save`",
        "Auf :guilabel:`Sichern` klicken",
        "Auf :guilabel: `Sichern` klicken",
    ),
    ("en-de", "Read `this <https://a.org>`_", "Lies `das <https://a.org>`_", "Lies `das <https://a.org>` _"),
    ("en-de", "Use {Broken Image}", "Nimm {Bildfehler}"),
    ("en-fr", "Write {a},{...}", "Écrire {a},{…}"),
    ("en-fr", "append <mark>", "ajouter <marque>"),
    ("en-de", "git remote prune [-n | --dry-run] <name>", "git remote prune [-n | --dry-run] <Name>"),
]


def read(source, target, pair="en-de", configured=(), **fields):
    segment = Segment("1", languages.parse_pair(pair), prose.extract(source), prose.extract(target), **fields)
    return prose.in_syntax(segment, configured)


def sure_faults(*arguments, **fields):
    findings = run_checks(read(*arguments, **fields), CheckOptions())
    return [finding.message for finding in findings if finding.weight != "doubtful"]


@pytest.mark.parametrize(("pair", "source", "target"), [case[:3] for case in CASES])
def test_a_right_target_passes(pair, source, target):
    assert sure_faults(source, target, pair) == []


@pytest.mark.parametrize(
    ("pair", "source", "target"), [(*case[:2], bad) for case in CASES for bad in case[3:]]
)
def test_a_wrong_target_has_a_sure_fault(pair, source, target):
    assert sure_faults(source, target, pair)


@pytest.mark.parametrize("source", [case[1] for case in CASES])
def test_an_engines_echo_gives_the_source_back(source):
    text = prose.extract(source)
    if marked := mark(text):
        assert "".join(marked.restore(marked.line)) == source
    else:
        assert any(code.kind == "branch" for code in text.codes)


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("C_ut", "_Ausschneiden", ("Cut", "Ausschneiden")),
        ("Save &As...", "名前を付けて保存(&A)...", ("Save As...", "名前を付けて保存...")),
        ("Find && R&eplace", "Suchen && &Ersetzen", ("Find & Replace", "Suchen & Ersetzen")),
        ("~Edit", "Bearbei~ten", ("Edit", "Bearbeiten")),
        ("Open", "打开 (_O)", ("Open", "打开")),
        ("Case sensiti_ve", "Groß/klein", ("Case sensitive", "Groß/klein")),
        ("Set max_size", "max_size setzen", ("Set max_size", "max_size setzen")),
        ("R&D at AT&T", "F&E bei AT&T", ("R&D at AT&T", "F&E bei AT&T")),
        ("Q&A", "Fragen & Antworten", ("Q&A", "Fragen & Antworten")),
        ("About ~5 km", "Etwa ~5 km", ("About ~5 km", "Etwa ~5 km")),
        ("It''s {0}%", "C''est {0} %", ("It's %", "C'est %")),
        ("%d %B %Y", "%d de %B de %Y", ("", "")),
        ("A **big** [`x`](y.md) \\* sale", "Ein **großer** Kauf", ("A big * sale", "Ein großer Kauf")),
        (TABS, "{ $n ->\n *[other] { $n } Tabs zu\n}", ("Close tabs", "Tabs zu")),
    ],
)
def test_only_words_are_prose(source, target, expected):
    segment = read(source, target)
    assert (segment.source.prose, segment.target.prose) == expected


@pytest.mark.parametrize(
    ("source", "target", "is_key"),
    [
        ("saveButtonLabel", "Speichern", True),
        ("showURLBar2", "Adressleiste", True),
        ("save_button", "Speichern", True),
        ("NO_NETWORK", "Kein Netz", True),
        ("JavaScript", "Javaskript", False),
        ("iPhone", "アイフォーン", False),
        ("LC_ALL", "LC_ALL", False),
        ("CANCEL", "Weiter", False),
    ],
)
def test_keys_are_told_from_words_and_names(source, target, is_key):
    assert keys.has_key(read(source, target)) is is_key


def test_the_file_wins_over_the_settings_and_these_over_the_source():
    source, target = "Open {0}", "Ouvrir l'objet {0}"
    assert not sure_faults(source, target)
    assert sure_faults(source, target, configured=["java"])
    assert not sure_faults(source, target, configured=["java"], syntaxes=("dotnet",))
    assert not sure_faults("Open {it}", "Öffne {es}", configured=["plain"])


def test_a_source_that_its_syntax_refuses_is_read_by_its_looks():
    assert not sure_faults("Can't open {0}", "{0} klemmt", syntaxes=("java",))
    assert sure_faults("Can't open {0}", "Es klemmt", syntaxes=("java",))


PIECES = [
    *"{}[]()<>|%$@:#'\"`*_&~\\-=,!\n\r\t 01٣²é語", "%s", "%1", "%Y", "%(a)d", "%%", "{0}", "{ $n }", "word",
    "{ $n ->\n", "*[other]", "[one]", "{n, plural, ", "{g, select, ", "{0,choice,", "1#", "one {", "other {",
    "=1 {", "}}", "]1,Inf[", ":count", ":ref:`", "**", "](a)", "![", "<b>", "</b>", "(&A)", TAG_MARK,
    Tag("1", "<x/>"),
]  # fmt: skip


def test_random_strings_are_read_and_checked_in_every_syntax():
    random = Random(0)

    def garbled(text):
        parts = list(text)
        for _ in range(random.randrange(4)):
            at = random.randrange(len(parts) + 1)
            parts[at : at + random.randrange(4)] = random.choices(PIECES, k=random.randrange(4))
        return parts

    for _ in range(1500):
        pair, source, *targets = random.choice(CASES)
        sides = garbled(source), garbled(random.choice(targets))
        names = random.sample(list(syntaxes.SYNTAXES), random.randrange(3))
        segment = read(*sides, pair, syntaxes=tuple(names), form=random.choice([None, PluralForm((1,))]))
        for text, parts in zip((segment.source, segment.target), sides, strict=True):
            assert [code.tag for code in text.codes if code.tag] == [p for p in parts if isinstance(p, Tag)]
            assert len(text.raw_offsets) == len(text.prose)
        for finding in run_checks(segment, CheckOptions()):
            assert all(span.end <= len(segment.target.prose) for span in finding.spans)
