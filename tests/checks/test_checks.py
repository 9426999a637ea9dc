from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qetriage.checks import CHECK_IDS, CheckOptions, Glossary, proofreading, run_checks
from qetriage.checks.glossary import Term
from qetriage.segment import LengthLimit, Pair, Segment, Tag
from qetriage.text import languages, prose

OPEN, CLOSE = Tag("1", '<g id="1">', "open"), Tag("/1", "</g>", "close")
PLURAL = "{n, plural, one {# file} other {# files}}"
SENTENCE = "Click the button to continue with your order."
LISTS = {
    "glossary": Glossary(
        ((Term("en", "invoice"), Term("de", "Rechnung"), Term("de", "Faktura", forbidden=True)),)
    ),
    "do_not_translate": ("Smart Hub", "just do it"),
}


def findings(pair, source, target, limit=None, **options):
    segment = Segment(
        "1", languages.parse_pair(pair), prose.extract(source), prose.extract(target), limit=limit
    )
    return run_checks(prose.in_syntax(segment), CheckOptions(**LISTS, **options))


FAULTS = [
    ("number-changed", "serious", "en-de", "Take 5 mg.", "Nehmen Sie 50 mg.", "5 mg became 50 mg"),
    ("number-changed", "serious", "en-de", "Take 2.5 mg.", "Nehmen Sie 25 mg.", "2.5 mg became 25 mg"),
    ("number-changed", "serious", "en-de", "1,000 units", "1 Einheit", "1,000 became 1"),
    ("number-changed", "serious", "en-de", "5 billion", "5 Billionen", "5 billion became 5 Billionen"),
    ("number-changed", "serious", "en-zh", "4.5 billion", "4.5亿", "became 4.5亿"),
    ("number-changed", "serious", "en-de", "Opens at 5 pm.", "Öffnet um 18 Uhr.", "5 became 18"),
    ("number-changed", "serious", "en-de", "Version 1.2.3", "Fassung 1.3.2", "1.2.3 became 1.3.2"),
    ("number-changed", "serious", "en-de", "Store at -20 °C.", "Bei 20 °C lagern.", "minus sign"),
    (
        "number-changed",
        "serious",
        "en-de",
        "2 pills every 8 hours",
        "8 Pillen alle 2 Stunden",
        "became 2 Stunden",
    ),
    ("number-changed", "doubtful", "en-de", "1,000 units", "1,000 Einheiten", "separator"),
    ("number-lost", "serious", "en-fr", "Wait 45 days.", "Attendez des jours.", "45 days is missing"),
    ("number-added", "serious", "en-de", "Take the pills.", "Nehmen Sie 3 Pillen.", "3 is not in the source"),
    ("rate-changed", "serious", "en-de", "Take 5 mg/kg.", "Nehmen Sie 5 mg.", "5 mg/kg became 5 mg"),
    ("comparison-changed", "serious", "en-de", "Age > 18", "Alter < 18", "> 18 became < 18"),
    ("part-number-changed", "serious", "en-de", "Part AX-200B", "Teil AX-200C", "AX-200B became AX-200C"),
    ("debris", "serious", "en-de", "The café", "Das Caf<unk>", "<unk>"),
    ("unit-changed", "serious", "en-ru", "Take 5 mg.", "Примите 5 мл.", "5 mg became 5 мл"),
    ("unit-changed", "serious", "en-de", "Walk 5 miles.", "Gehen Sie 5 Kilometer.", "became 5 Kilometer"),
    ("unit-changed", "serious", "en-de", "Take 5 mg.", "Nehmen Sie 5.", "lost its unit"),
    ("placeholder-lost", "serious", "en-de", "%s of %s in %d", "%s im %d", "%s is missing"),
    ("placeholder-lost", "serious", "en-de", '<a href="%(url)s">Go</a>', '<a href="">Los</a>', "%(url)s"),
    ("placeholder-added", "serious", "en-de", "Hello", "Hallo {0}", "{0} is not in the source"),
    ("placeholder-broken", "serious", "en-de", "Hello {name}", "Hallo {Name}", "{name} became {Name}"),
    ("placeholder-broken", "serious", "en-de", "%s has %d", "%d hat %s", "%s became %d"),
    (
        "placeholder-broken",
        "serious",
        "en-de",
        PLURAL,
        "{n, plural, eins {# Datei} andere {# Dateien}}",
        "keywords",
    ),
    (
        "placeholder-broken",
        "serious",
        "en-de",
        PLURAL,
        "{n, plural, one {# Datei} other {# Dateien}",
        "braces",
    ),
    ("plural-forms", "serious", "en-pl", PLURAL, "{n, plural, one {# plik} other {# plików}}", "“few”"),
    ("tag-lost", "serious", "en-de", [OPEN, "Save", CLOSE], "Sichern", '<g id="1">'),
    ("tag-added", "serious", "en-de", "Save", "<b>Sichern</b>", "<b>"),
    ("tag-broken", "serious", "en-de", [OPEN, "Save", CLOSE], [CLOSE, "Sichern", OPEN], "out of order"),
    ("tag-broken", "serious", "en-de", "<b><i>Save</i></b>", "<b><i>Sichern</b></i>", "out of order"),
    (
        "url-changed",
        "serious",
        "en-de",
        "See https://a.org/help.",
        "Siehe https://a.org/hilfe.",
        "a.org/hilfe",
    ),
    ("url-changed", "doubtful", "en-de", "See https://a.org/en/x.", "Siehe https://a.org/de/x.", "/de/x"),
    ("email-changed", "serious", "en-de", "Mail help@a.org", "An hilfe@a.org", "became hilfe@a.org"),
    ("stray-entity", "serious", "en-fr", "The API", "L&#39;API", "&#39;"),
    ("untranslated", "worthless", "en-de", SENTENCE, SENTENCE, "copied"),
    (
        "untranslated",
        "worthless",
        "de-en",
        "Bitte schließen Sie die Tür.",
        "Bitte schließen Sie die Tür.",
        "copied",
    ),
    ("untranslated", "worthless", "zh-en", "点击按钮继续您的订单。", "点击按钮继续您的订单。", "copied"),
    ("untranslated", "doubtful", "en-de", "Save changes", "Save changes", "same as the source"),
    (
        "wrong-language",
        "worthless",
        "en-de",
        SENTENCE,
        "Cliquez sur le bouton pour continuer.",
        "this is not German",
    ),
    (
        "wrong-language",
        "worthless",
        "en-ko",
        SENTENCE,
        "Нажмите кнопку, чтобы продолжить заказ.",
        "not Korean",
    ),
    ("wrong-language", "serious", "en-zh-TW", SENTENCE, "点击按钮继续您的订单。", "Simplified"),
    ("loop", "worthless", "en-de", SENTENCE, "Klicken Sie" + " auf die Taste" * 5, "repeated 5 times"),
    ("cut-off", "worthless", "en-de", SENTENCE, "Klicken Sie auf", "breaks off"),
    (
        "refusal",
        "worthless",
        "en-de",
        SENTENCE,
        "I'm sorry, but I can't assist with that request.",
        "refusal",
    ),
    ("refusal", "worthless", "en-de", SENTENCE, "Leider kann ich diesen Text nicht übersetzen.", "refusal"),
    ("chatter", "serious", "de-en", "Tür zu.", "Sure! Here is the translation: Shut the door.", "Sure!"),
    ("glossary", "doubtful", "en-de", "Send invoices.", "Belege senden.", "“Rechnung” for “invoice”"),
    ("forbidden-term", "serious", "en-de-AT", "Send the invoice.", "Die Faktura senden.", "use “Rechnung”"),
    (
        "do-not-translate",
        "serious",
        "en-de",
        "Open Smart Hub.",
        "Kluge Nabe öffnen.",
        "“Smart Hub” must stay",
    ),
]

RIGHT = [
    ("en-de", "1,000.5 or 2.5", "1.000,5 oder 2,5"),
    ("en-de", "Due March 5, 2024 at 5:30 pm.", "Fällig am 05.03.2024 um 17.30 Uhr."),
    ("en-fr", "On 2024-03-05 at 5 pm, 1,200 items", "Le 5 mars 2024 à 17 h 00, 1 200 articles"),
    ("en-ar", "He is 25", "عمره ٢٥"),
    ("en-ja", "120 million in March", "３月に1億2000万"),
    ("en-zh", "5 to 10 million", "500万至1000万"),
    ("en-ru", "with 21 friends", "с двадцатью одним другом"),
    ("en-es", "the 21st century", "el siglo XXI"),
    ("en-de", "two million in the 1980s", "2 Millionen in den 80ern"),
    ("en-de", "1000 mg, 10 miles, 80 °F", "1 g, 16 km, 27 °C"),
    ("en-de", "Call +1 (555) 123-4567.", "Wählen Sie +1 555 1234567."),
    ("en-de", "2 to 4 inches, about a mile off", "5 bis 10 cm, etwa 1,6 km entfernt"),
    ("en-ko", "142 million", "1억 4천 2백만"),
    ("en-sv", "in the 19th century", "på 1800-talet"),
    ("en-tr", "Up 5%", "%5 arttı"),
    ("en-de", "%s has %d", "%2$d hat %1$s"),
    ("en-de", "Hi {{name}}", "Hallo {{ name }}"),
    ("en-ru", PLURAL, "{n, plural, one {# файл} few {# файла} many {# файлов} other {# файла}}"),
    ("en-zh", "See https://a.org/x.", "请参阅https://a.org/x。"),
    ("en-de", "<b>Fish</b> &amp; chips", "<b>Fisch</b> &amp; Pommes"),
    ("en-de", "Microsoft Azure", "Microsoft Azure"),
    ("en-de", "config/user_data.json", "config/user_data.json"),
    ("en-de", "Just do it.", "Just do it."),
    ("en-US:en-GB", SENTENCE, SENTENCE),
    ("en-de", "No, no, no, no, no!", "Nein, nein, nein, nein, nein!"),
    ("de-en", "Tut mir leid, dabei kann ich nicht helfen.", "I'm sorry, but I can't help with that."),
    ("en-de", "Translation: pending", "Übersetzung: ausstehend"),
    ("en-de", "Your invoices", "Ihre Monatsrechnungen"),
    ("en-de", "A smart hub", "Eine kluge Nabe"),
    ("en-de", "Take 5 mg.", ""),
]


@pytest.mark.parametrize(("check", "weight", "pair", "source", "target", "message"), FAULTS)
def test_a_fault_is_found_explained_and_can_be_switched_off(check, weight, pair, source, target, message):
    found = findings(pair, source, target)[0]
    assert (found.id, found.weight) == (check, weight)
    assert message in found.message
    assert found.spans
    assert check not in [other.id for other in findings(pair, source, target, disabled={check})]


@pytest.mark.parametrize(("pair", "source", "target"), RIGHT)
def test_a_right_translation_has_no_finding(pair, source, target):
    assert findings(pair, source, target) == []


def test_the_span_is_in_the_prose():
    (found,) = findings("en-de", "<b>Take</b> 5 mg.", "<b>Nehmen</b> Sie 50 mg.")
    assert "Nehmen Sie 50 mg."[found.spans[0].start : found.spans[0].end] == "50 mg"


def test_a_length_limit_counts_characters_or_bytes_but_not_tags():
    source, target = [OPEN, "Size", CLOSE], [OPEN, "Größe", CLOSE]
    assert findings("en-de", source, target, LengthLimit(5)) == []
    (found,) = findings("en-de", source, target, LengthLimit(5, "byte"))
    assert (found.id, found.message) == ("too-long", "7 bytes, and the limit is 5")


def test_every_check_is_tested_and_documented():
    assert {fault[0] for fault in FAULTS} | {"too-long", "line-break", *proofreading.IDS} == set(CHECK_IDS)
    manual = (Path(__file__).parents[2] / "docs" / "checks.md").read_text(encoding="utf-8")
    assert [check for check in CHECK_IDS if f"`{check}`" not in manual] == []


PIECES = [
    *"019.,:- %{}<$万٣İ\n",
    "9" * 35,
    " million",
    " mg",
    "%s",
    "<b>",
    "&#39;",
    "a@b.de",
    "the cat ",
    PLURAL,
    OPEN,
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map(prose.extract)
TAGS = st.sampled_from(["en", "de", "zh-Hant-TW", "ar", "ko", "xx", ""])


@settings(derandomize=True, deadline=None, max_examples=200)
@given(TEXTS, TEXTS, TAGS, TAGS)
def test_odd_text_gives_spans_inside_the_target(source, target, source_tag, target_tag):
    for found in run_checks(
        Segment("1", Pair(source_tag, target_tag), source, target), CheckOptions(**LISTS)
    ):
        assert all(0 <= span.start < span.end <= len(target.prose) for span in found.spans)
