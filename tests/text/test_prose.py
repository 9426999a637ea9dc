import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qetriage.segment import TAG_MARK, Tag
from qetriage.text import prose

OPEN, CLOSE, BREAK = Tag("1", "<g>", "open"), Tag("/1", "</g>", "close"), Tag("2", "<x/>")


@pytest.mark.parametrize(
    "text",
    [
        "a < b and c > d",
        "50% of them, 100%ig, 100 %ig, 10 %-os, %50'si",
        "Press <Enter> or type <your name>",
        "https://example.org/a%20dog%d0",
        "The set {1, 2, 3}",
        "  Tom &amp; Jerry\n",
    ],
)
def test_plain_text_is_unchanged(text):
    extracted = prose.extract(text)
    assert (extracted.prose, extracted.codes) == (text, ())


@pytest.mark.parametrize(
    "code",
    [
        "%s",
        "%1$d",
        "%(name)s",
        "%@",
        "%lld",
        "%.2f",
        "%count%",
        "{0}",
        "{0:N2}",
        "{}",
        "{{ name }}",
        "${x}",
        "%{x}",
    ],
)
def test_placeholders_are_not_prose(code):
    extracted = prose.extract(f"Send {code} now")
    assert extracted.prose == "Send now"
    assert [extracted.raw[found.start : found.end] for found in extracted.codes] == [code]


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ([OPEN, "H", CLOSE, "ello ", OPEN, "you", CLOSE, "."], "Hello you."),
        (["one", BREAK, "two"], "one two"),
        ([OPEN, "Title", CLOSE, OPEN, "Body", CLOSE], "Title Body"),
        ("<p>Fish &amp; chips</p><p>to<br>go</p>", "Fish & chips to go"),
        ("{1>Bold<1} text{2}here", "Bold text here"),
        ("删除%d个文件", "删除个文件"),
        ("Hello %s, welcome", "Hello, welcome"),
        ("Got {n, plural, one {# file} few {# filez} other {# files}} today", "Got files today"),
        ("{n, plural, other {l&#39;an #}}", "l&#39;an"),
        ("{g, select, male {He left} other {They left}}", "He left They left"),
    ],
)
def test_words_beside_codes_are_neither_glued_nor_split(parts, expected):
    assert prose.extract(parts).prose == expected


PIECES = [
    "word",
    " ",
    "é.",
    "{",
    "}",
    "%",
    "%s",
    "<b>",
    "</b>",
    "{n, plural, ",
    "one {",
    "other {",
    "#",
    TAG_MARK,
]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, OPEN, CLOSE, BREAK])))
def test_offsets_lead_back_to_the_raw_text(parts):
    text = prose.extract(parts)
    assert list(text.raw_offsets) == sorted(set(text.raw_offsets))
    for character, offset in zip(text.prose, text.raw_offsets, strict=True):
        assert character in (" ", text.raw[offset])
    assert [code.tag for code in text.codes if code.tag] == [part for part in parts if isinstance(part, Tag)]


def test_decomposed_accents_are_composed():
    text = prose.extract("O\u0308l %s da")
    assert (text.prose, text.raw_offsets[1], text.raw[1]) == ("Öl da", 2, "\u0308")


def test_words_are_characters_in_unspaced_scripts():
    assert prose.count_words("Don't stop - 3 more") == 4
    assert prose.count_words("打开 Wi-Fi 设置。") == 5
