"""Generated files in every format, encoding and spelling."""

import random
import re

import pytest
from lxml import etree
from translate.storage import pypo

from qetriage.errors import InputError
from qetriage.formats import Edit, open_document
from qetriage.segment import TAG_MARK, Verdict
from tests.formats.jobs import FORMATS, XML_FORMATS, Row, encode_xml, flag, po

pytestmark = pytest.mark.slow

ENCODINGS = [
    ("UTF-8", False),
    ("UTF-8", True),
    ("UTF-16LE", True),
    ("UTF-16BE", True),
    ("UTF-16LE", False),
    ("UTF-32BE", True),
    ("ISO-8859-1", False),
    ("windows-1251", False),
    ("Shift_JIS", False),
    ("GB18030", False),
]
WORDS = [
    "chain",
    "Größe",
    "цепь",
    "自転車",
    "表",
    "🚲",
    "a&b",
    "1 < 2",
    "]]>",
    '"so"',
    "it's",
    "¥",
    "*",
    "qetriage",
]
FILES = 6


def sentence(rng, words=WORDS):
    return " ".join(rng.choices(words, k=rng.randint(1, 6)))


def random_rows(rng, words=WORDS):
    return [
        Row(
            sentence(rng, words),
            sentence(rng, words) if rng.random() < 0.9 else "",
            rng.choice(["mt", "mt", "mt", "confirmed", "locked", "memory"]),
            rng.choice(["", sentence(rng, words)]),
        )
        for _ in range(rng.randint(1, 7))
    ]


def random_edits(rng, rows, targets=False):
    return {
        position: Edit(
            rng.choice([Verdict.SCRATCH, Verdict.RETRANSLATE, *[Verdict.POST_EDIT] * targets]),
            f"Fix: {sentence(rng)}",
            rng.choice([[], [sentence(rng) + "\r\n"]]) if targets else None,
        )
        for position, row in enumerate(rows)
        if row.target and rng.random() < 0.7
    }


def respell(rng, text):
    """The same XML as another tool might write it."""
    changes = [
        lambda tag: tag.replace('"', "'"),
        lambda tag: tag.replace("=", " = "),
        lambda tag: re.sub("(/?>)$", r"\n\1", tag),
        lambda tag: re.sub("^<(target|segment|trans-unit)", r'<\1 extradata="a>b"', tag),
    ]
    for change in changes:
        if rng.random() < 0.3:
            text = re.sub("<[^<>]+>", lambda tag, change=change: change(tag[0]), text, count=0)
    if rng.random() < 0.3:
        text = re.sub(r"<(/?)(?=[\w-]+[\s/>])", r"<\1x:", text).replace(" xmlns=", " xmlns:x=")
        text = text.replace(" xmlns = ", " xmlns:x = ")
    if rng.random() < 0.3:
        text = text.replace("chain", "<![CDATA[ch]]><!-- <target> -->&#97;in")
    return text.replace("\n", rng.choice(["\n", "\r\n", " "]))


def as_written(text):
    return re.sub(rf"{TAG_MARK}|\{{1\}}|%s", "*", text.raw)


def check_promises(rng, data, rows, protects):
    document = open_document(data)
    assert [(as_written(segment.source), as_written(segment.target)) for segment in document.segments] == [
        row[:2] for row in rows
    ]
    edits = random_edits(rng, rows)
    flagged = document.write(edits)
    returned = open_document(flagged)
    assert set(returned.old_flags) == {at for at in edits if rows[at].kind == "mt" or not protects}
    assert returned.write({}) == data
    assert returned.write(edits) == flagged
    others = random_edits(rng, rows)
    assert returned.write(others) == document.write(others)
    return flagged


@pytest.mark.parametrize("form", XML_FORMATS, ids=lambda form: form.name)
@pytest.mark.parametrize(("encoding", "bom"), ENCODINGS)
def test_xliff_keeps_its_promises(form, encoding, bom):
    rng = random.Random(f"{form.name} {encoding} {bom}")
    for _ in range(FILES):
        rows = random_rows(rng, [word for word in WORDS if word != "¥"])
        data = encode_xml(respell(rng, form.template(rows)), encoding, bom)
        flagged = check_promises(rng, data, rows, protects=True)
        assert flagged[:40] == data[:40]
        assert etree.fromstring(flagged.decode(encoding).partition("?>")[2]) is not None

        edits = random_edits(rng, rows, targets=True)
        replaced = flag(data, edits)
        returned = open_document(replaced)
        again = {
            at: Edit(edit.verdict, "") for at, edit in edits.items() if edit.target and edit.verdict.flagged
        }
        assert returned.write(again, keep_replacements=True) == replaced
        for position, (row, segment) in enumerate(zip(rows, returned.segments, strict=True)):
            is_new = position in edits and row.kind == "mt"
            assert as_written(segment.target) == ("".join(edits[position].target) if is_new else row.target)


@pytest.mark.parametrize("encoding", ["UTF-8", "ISO-8859-1", "KOI8-R", "Shift_JIS", "EUC-KR"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_po_keeps_its_promises(encoding, newline):
    rng = random.Random(encoding + newline)
    words = [word for word in WORDS if word.encode(encoding, "ignore").decode(encoding) == word]
    for _ in range(FILES):
        rows = random_rows(rng, words)
        data = po(rows).replace("UTF-8", encoding).replace("\n", newline).encode(encoding)
        flagged = check_promises(rng, data, rows, protects=False)
        assert flagged.count(b"\n") == flagged.count(newline.encode())
        units = pypo.pofile.parsestring(flagged.decode(encoding).replace(encoding, "UTF-8").encode()).units[
            1:
        ]
        assert {at for at, unit in enumerate(units) if unit.isfuzzy()} == set(
            open_document(flagged).old_flags
        )


@pytest.mark.parametrize("form", FORMATS, ids=lambda form: form.name)
def test_a_damaged_file_is_refused_or_keeps_the_promises(form):
    rng = random.Random(form.name)
    handled = 0
    for _ in range(120):
        rows = random_rows(rng)
        pieces = re.split(rb"(<[^<>]*>|\n| )", flag(form.build(rows), random_edits(rng, rows)))
        for _ in range(rng.randint(1, 2)):
            pieces[rng.randrange(len(pieces))] = rng.choice([b"", rng.choice(pieces)])
        try:
            document = open_document(b"".join(pieces))
        except InputError as error:
            assert "\n" not in str(error)
            continue
        edits = random_edits(rng, rows[: len(document.segments)])
        assert open_document(document.write(edits)).write({}) == document.write({})
        handled += 1
    assert handled > 20
