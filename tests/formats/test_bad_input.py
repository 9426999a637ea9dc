import pytest

from qetriage.errors import InputError
from qetriage.formats import Limits, open_document
from tests.formats.jobs import ROWS, SCRATCH, encode_xml, flag, plain_v1, po, strip, texts, trados

TEXT = plain_v1(ROWS)
DATA = TEXT.encode()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf\r\n", "empty"),
        (b"source,target\n", "not XLIFF, gettext PO or a package"),
        (b"<html><body/></html>", "root element is <html>"),
        (b'<tmx version="1.4"/>', "qetriage score"),
        (DATA.replace(b'"1.2"', b'"3.0"'), "known version"),
        (DATA[:300], "cut off at line"),
        (DATA + bytes(50), "malformed XML"),
        (DATA.replace(b"&amp;", b"&"), "malformed XML at line 9"),
        (DATA.replace(b"&amp;", b"&#x1F;"), "malformed XML at line 9"),
        (b'<!DOCTYPE xliff [<!ENTITY a "b">]>' + DATA, "entity 'a'"),
        (b'<!DOCTYPE xliff SYSTEM "xliff.dtd">' + DATA.replace(b"&amp;", b"&nbsp;"), "entity 'nbsp'"),
        (TEXT.encode("cp1252"), "line 5 is not valid UTF-8"),
        (po(ROWS).encode("cp1252"), "line 10 is not valid UTF-8"),
        (encode_xml(TEXT, declared="klingon"), "klingon, is unknown"),
        (encode_xml(TEXT, declared="zlib"), "zlib, is unknown"),
        (encode_xml(TEXT, "UTF-16LE", bom=True)[:-1], "not valid UTF-16"),
        (DATA.replace(b"Klingeln", b"<g>" * 300 + b"</g>" * 300), "200 levels of nesting"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line_with_the_cause_and_what_to_do(data, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        open_document(data)
    assert "\n" not in str(refusal.value)
    assert "; " in str(refusal.value)


@pytest.mark.parametrize("template", [plain_v1, trados, po])
def test_limits_of_size(template):
    data = template(ROWS).encode()
    assert len(open_document(data, limits=Limits(segments=6, file_bytes=len(data))).segments) == 6
    with pytest.raises(InputError, match="limit of 5 segments"):
        open_document(data, limits=Limits(segments=5))
    with pytest.raises(InputError, match="over the limit"):
        open_document(data, limits=Limits(file_bytes=len(data) - 1))


def test_limit_of_one_unit():
    with pytest.raises(InputError, match="50 elements in one unit"):
        open_document(DATA.replace(b"Klingeln", b"<x/>" * 50), limits=Limits(unit_elements=50))


@pytest.mark.parametrize(
    "data",
    [
        encode_xml(TEXT, "UTF-16LE", bom=True, declared="UTF-8"),
        encode_xml(TEXT, declared="utf-16"),
        encode_xml(TEXT, bom=True, declared="ISO-8859-1"),
        b"\r\n" + encode_xml(TEXT),
        b'<!DOCTYPE xliff PUBLIC "-//XLIFF//DTD XLIFF//EN" "xliff.dtd">' + DATA,
        DATA.replace(b' xmlns="urn:oasis:names:tc:xliff:document:1.2"', b""),
        DATA.replace(b"<body>", b"<body><!--" + b"long " * 50_000 + b"-->"),
    ],
    ids=["utf-16-as-8", "utf-8-as-16", "bom-wins", "blank-line", "doctype", "no-namespace", "long-token"],
)
def test_files_as_tools_really_save_them(data):
    assert texts(data) == texts(DATA)
    flagged = flag(data, {1: SCRATCH})
    assert flagged != data
    assert strip(flagged) == data
