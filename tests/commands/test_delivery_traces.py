"""Nothing of ours reaches the client, wherever a tool or a person has put it."""

import io
import re
import textwrap

import pytest
from translate.convert import po2xliff

from qetriage import strip_file
from qetriage.errors import InputError
from tests.formats.jobs import (
    RETRANSLATE,
    SCRATCH,
    XML_FORMATS,
    Row,
    changed,
    flag,
    po_header,
    texts,
    without_our_notes,
    xliff1,
)
from tests.formats.test_packages import pack, unpack
from tests.helpers.jobs import FINE, WRONG_NUMBER, tree, write, xliff

JOB = xliff(FINE, WRONG_NUMBER)
FLAGGED = flag(JOB, {1: RETRANSLATE})
NOTE = re.search('"qetriage">(.*?)<', FLAGGED.decode())[1]
CATALOGUE = (
    f'{po_header()}\n# Ask Ana & Bo\nmsgid "Stop"\nmsgstr "Halt"\n\n'
    'msgid "%d wheel"\nmsgid_plural "%d wheels"\nmsgstr[0] "%d Rad"\nmsgstr[1] "%d Rat"\n'
).encode()


def converted(catalogue):
    output = io.BytesIO()
    po2xliff.convertpo(io.BytesIO(catalogue), output, None)
    return output.getvalue()


@pytest.fixture
def cleaned(qetriage, here):
    """What `strip` makes of a file that `strip --check` stops before and passes after."""

    def run(data):
        assert qetriage("strip", write(here / "job", data), "--check").code == 3
        ran = qetriage("strip", "job", "--out", "clean")
        assert ran.code == 0 and "removed a" in ran.out, ran.err
        assert qetriage("strip", "clean/job", "--check")[:2] == (0, "")
        return (here / "clean/job").read_bytes()

    return run


@pytest.fixture
def reports(qetriage, here):
    qetriage("triage", write(here / "job.xlf", JOB), "--out", "out", "--flag-risk", "1")
    return {name: data for name, data in tree(here / "out").items() if name != "job.xlf"}


def test_reports_leave_an_archive_under_any_name(cleaned, reports):
    renamed = {f"qa/{number}.txt": data for number, data in enumerate(reports.values())}
    saved = {"job.xlf.qe.xlsx": b"", "job.xlf.qe (1).csv": b"", "JOB.XLF.QE.HTML": b""}
    theirs = {"faq.qe.txt": b"Ask qetriage", "data.json": b'{"schema": 1}'}
    result = cleaned(pack({"job.xlf": FLAGGED, **reports, **renamed, **saved, **theirs}))
    assert unpack(result) == {"job.xlf": JOB, **theirs}


def test_archives_inside_an_archive_are_cleaned(cleaned, reports):
    inner = pack({"old.xlf": FLAGGED, **reports})
    result = unpack(cleaned(pack({"job.xlf": JOB, "inner.zip": inner, "broken.zip": b"PK\x03\x04"})))
    assert unpack(result["inner.zip"]) == {"old.xlf": JOB}


def test_check_searches_every_file_of_a_folder(qetriage, here, reports):
    for name, data in {**reports, "job.xlf": JOB, "memory.tmx": f"<tmx>\n{NOTE}".encode("utf-16")}.items():
        write(here / "delivery" / name, data)
    ran = qetriage("strip", "delivery", "--check")
    assert ran.code == 3 and len(ran.out.splitlines()) == len(reports) + 1 and "memory.tmx:2:" in ran.out
    assert qetriage("strip", "delivery/job.xlf.qe.html", "--check").code == 3


def test_notes_go_from_xliff_that_was_made_of_a_flagged_catalogue(cleaned):
    returned = converted(flag(CATALOGUE, {0: SCRATCH, 2: RETRANSLATE}))
    result = cleaned(returned)
    assert b"qetriage" not in result and texts(result) == texts(returned)
    assert result.count(b">Ask Ana &amp; Bo<") == 2 and result.count(b"<context-group") == 1


@pytest.mark.parametrize("marker", ["#", "#."])
def test_notes_go_from_a_catalogue_that_was_made_of_flagged_xliff(cleaned, marker):
    comment = "".join(f"{marker} {line}\n" for line in textwrap.wrap(NOTE, 30, break_on_hyphens=False))
    assert cleaned(changed(CATALOGUE, 'msgid "Stop"', f'{comment}msgid "Stop"')) == CATALOGUE


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_person_keeps_their_own_words_round_a_quoted_note(cleaned, encoding):
    def job(words):
        return JOB.decode().replace("</target>", f'</target><note from="ana">{words}</note>').encode(encoding)

    assert cleaned(job(f"Für Bo: {NOTE} No!")) == job("Für Bo: No!")


@pytest.mark.parametrize(
    "data",
    [
        changed(JOB, "</body>", f"<!-- {NOTE} --></body>"),
        changed(JOB, "50 mg.", f"50 mg. {NOTE}"),
        changed(JOB, "</target>", "</target><note>Retranslate: probably wrong (7 in 10)</note>"),
        pack({"job.xlf": JOB, "job.docx": pack({"word/comments.xml": b'<w:comment w:author="qetriage"/>'})}),
    ],
    ids=["comment", "target", "cut short", "word"],
)
def test_strip_says_what_it_cannot_remove_and_writes_nothing(qetriage, here, data):
    assert qetriage("strip", write(here / "job", data), "--check").code == 3
    ran = qetriage("strip", "job", "--out", "clean")
    assert ran.code == 1 and "could not remove a note of qetriage at line" in ran.err
    with pytest.raises(InputError, match="could not remove"):
        strip_file("job", "clean")
    assert not (here / "clean/job").exists()


@pytest.mark.parametrize("edit", [RETRANSLATE, SCRATCH])
@pytest.mark.parametrize("form", XML_FORMATS, ids=lambda form: form.name)
def test_a_flag_that_lost_its_note_is_listed(qetriage, here, form, edit):
    write(here / "job", without_our_notes(flag(form.build([Row(*WRONG_NUMBER)]), {0: edit})))
    looked, ran = qetriage("strip", "job", "--check"), qetriage("strip", "job", "--out", "clean")
    assert looked.code == 3 and "no note to undo it from" in looked.out and ran.out == looked.out
    assert b"from-scratch" not in (here / "clean/job").read_bytes()


def test_a_reviewers_other_rejection_is_no_trace(qetriage, here):
    write(here / "job", xliff((*FINE, 'state-qualifier="rejected-grammar"')))
    assert qetriage("strip", "job", "--check").code == 0


@pytest.mark.parametrize(
    ("old", "new"), [("%d Rat", "%d Räd"), ('"%d Rad"', '"%d Ra"'), ("%d Rat", "%d  Rat")]
)
def test_an_entry_that_was_edited_and_left_fuzzy_stays_so_and_is_listed(qetriage, here, old, new):
    write(here / "de.po", changed(flag(CATALOGUE, {0: SCRATCH, 2: RETRANSLATE}), old, new))
    ran = qetriage("strip", "de.po", "--out", "clean")
    expected = changed(changed(CATALOGUE, old, new), 'msgid "%d', '#, fuzzy\nmsgid "%d')
    assert (here / "clean/de.po").read_bytes() == expected
    assert ran.out.count("stays a draft") == 1 and strip_file("de.po", "api").drafts == ("2[0]",)


@pytest.mark.parametrize(("version", "draft"), [(1, "needs-review-translation"), (2, "initial")])
def test_an_edit_that_was_not_confirmed_is_not_called_translated(qetriage, here, version, draft):
    job = {
        1: xliff1(
            '<trans-unit id="1"><source>Stop</source><target state="translated">Halt</target></trans-unit>'
        ).encode(),
        2: b'<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" trgLang="de">'
        b'<file id="f"><unit id="1"><segment state="translated"><source>Stop</source><target>Halt</target>'
        b"</segment></unit></file></xliff>",
    }[version]
    write(here / "job.xlf", changed(flag(job, {0: RETRANSLATE}), ">Halt<", ">Sto<"))
    ran = qetriage("strip", "job.xlf", "--out", "clean")
    assert ran.code == 0 and "segment 1 was changed and not confirmed" in ran.out
    expected = changed(changed(job, ">Halt<", ">Sto<"), '"translated"', f'"{draft}"')
    assert (here / "clean/job.xlf").read_bytes() == expected
    assert qetriage("strip", "clean", "--check").code == 0


@pytest.mark.parametrize("name", ["pictures.zip", "manual.docx"])
def test_an_archive_of_other_things_passes_unless_it_holds_a_trace(qetriage, here, name):
    write(here / "delivery" / name, pack({"a.xml": b"<a/>"}))
    assert qetriage("strip", "delivery", f"delivery/{name}", "--check").code == 0
    write(here / "delivery" / name, pack({"a.xml": f"<a>{NOTE}</a>".encode()}))
    assert qetriage("strip", "delivery", "--check").code == 3


@pytest.mark.parametrize("packed", [False, True])
def test_too_many_segments_are_refused_before_any_is_parsed(qetriage, here, packed):
    marks = '<mrk mtype="seg"/>' * 100_001
    member = xliff1(
        f'<trans-unit id="1"><seg-source>{marks}</seg-source><broken></trans-unit>\n' * (1 if packed else 5)
    )
    write(here / "job", pack({f"{number}.xlf": member for number in range(5)}) if packed else member)
    assert "limit of 500,000 segments" in qetriage("triage", "job", "--check").err
