import io
import zipfile

import pytest

from qetriage.errors import InputError
from qetriage.formats import Edit, Limits, open_document
from qetriage.segment import Pair, Verdict
from tests.formats.jobs import ROWS, SCRATCH, flag, memoq, po, strip, trados

SDLXLIFF = trados(ROWS).encode()
PROJECT = {
    "Bike.sdlproj": b'<Project><LanguageDirection SourceLanguageCode="en-US"/></Project>',
    "en-US/bike.docx.sdlxliff": SDLXLIFF,
    "de-DE/": b"",
    "de-DE/bike.docx.sdlxliff": SDLXLIFF,
    "de-DE/bell.docx.sdlxliff": SDLXLIFF,
    "Reports/analysis.xml": b"<task/>",
}


def pack(members, compression=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name, (2024, 5, 6, 7, 8, 10)), content, compression)
    return packed.getvalue()


def unpack(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {info.filename: archive.read(info) for info in archive.infolist()}


def test_only_the_flagged_member_of_a_trados_package_changes():
    document = open_document(pack(PROJECT))
    assert document.dialect == "Trados package"
    assert [segment.member for segment in document.segments[::6]] == list(PROJECT)[3:5]
    flagged = document.write({7: SCRATCH})
    expected = PROJECT | {"de-DE/bell.docx.sdlxliff": flag(SDLXLIFF, {1: SCRATCH})}
    assert list(unpack(flagged).items()) == list(expected.items())
    assert open_document(flagged).old_flags == {7: True}
    assert flag(flagged, {7: SCRATCH}) == flagged
    assert strip(flagged) == pack(PROJECT)


def test_members_are_found_by_content_and_formats_can_mix():
    members = {"document.bin": memoq(ROWS).encode(), "skeleton.xml": b"<s/>", "de.po": po(ROWS).encode()}
    document = open_document(pack(members | {"__MACOSX/._de.po": b"\0\5"}))
    assert document.dialect == "memoQ, gettext PO package"
    assert [document.can_replace(at) for at in (2, 8)] == [False, True]
    cleared = document.write({7: Edit(Verdict.SCRATCH, SCRATCH.note, [])})
    assert open_document(cleared).write({}, keep_replacements=True) == cleared


def test_a_source_folder_is_known_without_a_project_file():
    source = trados([row._replace(target="") for row in ROWS]).replace(' target-language="de"', "")
    document = open_document(pack({"en/a.sdlxliff": source, "de/a.sdlxliff": SDLXLIFF}))
    assert {segment.member for segment in document.segments} == {"de/a.sdlxliff"}


def test_translations_in_a_folder_named_after_their_source_are_judged_and_stripped():
    data = pack({"en/a.sdlxliff": SDLXLIFF.replace(b' target-language="de"', b"")})
    assert len(open_document(data).segments) == len(ROWS)
    assert strip(open_document(data, Pair("en", "de")).write({0: SCRATCH})) == data


def test_a_member_without_a_name_is_copied():
    assert unpack(flag(pack({"": b"1", "a.xlf": SDLXLIFF}), {0: SCRATCH}))[""] == b"1"


def test_names_are_kept_and_decide_nothing(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    old_code_page = "手順".encode("shift_jis")
    data = pack({"../out.xlf": SDLXLIFF, "Größe.txt": b"1", "NAME.txt": b"2"}).replace(b"NAME", old_code_page)
    flagged = flag(data, {0: SCRATCH})
    assert list(unpack(flagged)) == list(unpack(data))
    assert old_code_page in flagged
    assert list(tmp_path.rglob("*")) == [tmp_path / "here"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pack({"a.xlf": SDLXLIFF, "zeros": bytes(200_000)}), "it unpacks to"),
        (pack({f"{number}.txt": b"" for number in range(11)}), "limit of 10 files"),
        (pack({"a.xlf": SDLXLIFF})[:-30], "damaged or cut off"),
        (pack({"a.xlf": SDLXLIFF}, zipfile.ZIP_STORED).replace(b"Kette", b"Katze"), "damaged or cut off"),
        (pack({"a.xlf": SDLXLIFF}, zipfile.ZIP_BZIP2), "unusual compression"),
        (pack({"de/a.xlf": SDLXLIFF[:400]}), "in 'de/a.xlf': the XML is cut off"),
        (pack({"word/document.xml": b"<w/>"}), "no XLIFF or PO"),
        (pack({}), "no XLIFF or PO"),
    ],
    ids=range(8),
)
def test_refusals(data, cause):
    with pytest.raises(InputError, match=cause):
        open_document(data, limits=Limits(unpacked_bytes=100_000, members=10))
