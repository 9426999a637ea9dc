"""What every format promises."""

import re
from pathlib import Path

import pytest
from lxml import etree

from qetriage.errors import InputError
from qetriage.formats import Edit, open_document
from qetriage.segment import Pair, Verdict
from tests.formats.jobs import (
    FORMATS,
    RETRANSLATE,
    ROWS,
    SCRATCH,
    XML_FORMATS,
    changed,
    encode_xml,
    flag,
    strip,
    texts,
)

every_format = pytest.mark.parametrize("form", FORMATS, ids=lambda form: form.name)
every_xliff = pytest.mark.parametrize("form", XML_FORMATS, ids=lambda form: form.name)
BOTH = {0: RETRANSLATE, 1: SCRATCH}


def canonical(data):
    root = etree.fromstring(data, etree.XMLParser(remove_blank_text=True))
    return [(element.tag, dict(element.attrib), element.text, element.tail) for element in root.iter()]


@every_format
def test_reads_every_segment_in_order(form):
    data = form.build()
    document = open_document(data)
    assert document.dialect == form.dialect
    assert [segment.target.prose for segment in document.segments[1:]] == [row.target for row in ROWS[1:]]
    assert document.segments[0].source.prose.split() == ["Oil", "the", "chain", "every", "week."]
    assert len(document.segments[0].target.codes) == 1
    assert {segment.pair for segment in document.segments} == {Pair("en", "de")}
    assert b"Scheck" in data.splitlines()[document.segments[1].line - 1]
    assert not document.has_flags


@every_format
def test_a_given_pair_overrides_the_file(form):
    assert open_document(form.build(), Pair("en", "lb")).segments[0].pair == Pair("en", "lb")


@every_xliff
def test_reads_where_each_target_came_from(form):
    segments = open_document(form.build()).segments
    assert [segments[at].origin for at in (0, 2, 4)] == ["mt", "human", "memory-match"]
    assert [segment.locked for segment in segments] == [row.kind == "locked" for row in ROWS]


@every_format
@pytest.mark.parametrize("edit", [RETRANSLATE, SCRATCH], ids=lambda edit: edit.verdict)
def test_a_flag_is_a_state_and_a_note_that_opens_with_what_to_do(form, edit):
    flagged = flag(form.build(), {1: edit}).decode()
    assert flagged.count(getattr(form, edit.verdict)) == 1
    assert len(re.findall(r"(>|# qetriage: )" + re.escape(edit.note), flagged)) == 1
    assert texts(flagged.encode()) == texts(form.build())


@every_format
def test_strip_gives_the_input_back(form):
    flagged = open_document(flag(form.build(), BOTH))
    assert flagged.has_flags
    assert flagged.old_flags == {0: True, 1: True}
    assert flagged.write({}) == form.build()


@every_format
def test_flags_are_replaced_and_never_stacked(form):
    flagged = flag(form.build(), BOTH)
    assert flag(flagged, BOTH) == flagged
    assert flag(flagged, {0: SCRATCH}) == flag(form.build(), {0: SCRATCH})


@every_format
def test_lines_are_those_of_the_flagged_file(form):
    flagged = flag(form.build(), BOTH)
    assert b"Klingeln" in flagged.splitlines()[open_document(flagged).segments[2].line - 1]


@every_xliff
def test_what_is_confirmed_locked_or_from_memory_is_never_touched(form):
    edits = dict.fromkeys((2, 3, 4), Edit(Verdict.SCRATCH, "Translate from scratch", []))
    assert flag(form.build(), edits) == form.build()
    assert [open_document(form.build()).can_replace(at) for at in range(5)] == [
        True,
        True,
        False,
        False,
        False,
    ]


@every_format
def test_a_note_stays_text(form):
    note = 'Fix: "]]> & <b>\x00\n# [qetriage v1 text=0 was=final set=0] | more'
    flagged = flag(form.build(), {1: Edit(Verdict.RETRANSLATE, note)})
    assert texts(flagged) == texts(form.build())
    assert strip(flagged) == form.build()


@every_format
def test_strip_keeps_edited_text_and_tells_which_came_back_unchanged(form):
    def edit(data):
        return data.replace(b"Scheck die Pausen", b"Bremsen testen", 1)

    returned = open_document(edit(flag(form.build(), BOTH)))
    assert returned.old_flags == {0: True, 1: False}
    assert texts(returned.write({})) == texts(edit(form.build()))
    # Where the old state called the text finished, an edit that nobody confirmed does not get it back.
    was_finished = form.name in ("po", "1.2", "1.2-mrk", "2.0", "2.2")
    assert list(returned.drafts) == [1] * was_finished
    assert (returned.write({}) == edit(form.build())) != was_finished


@every_format
def test_a_confirmation_stands(form):
    stripped = strip(changed(flag(form.build(), {1: SCRATCH}), *form.confirming))
    assert b"qetriage" not in stripped
    assert b"scratch" not in stripped
    assert b"fuzzy\n" not in stripped
    assert open_document(stripped).segments[1].origin == ("human" if form.has_states else "unknown")


@every_xliff
def test_strip_after_another_tool_saved_the_file(form):
    root = etree.fromstring(flag(form.build(), BOTH), etree.XMLParser(remove_blank_text=True))
    for element in root.iter():
        attributes = sorted(element.items(), reverse=True)
        element.attrib.clear()
        element.attrib.update(attributes)
        if etree.QName(element).localname in ("notes", "comments", "doc-info", "cmt-defs", "Comments"):
            etree.indent(element)
    returned = open_document(etree.tostring(root, encoding="UTF-16"))
    assert returned.old_flags == {0: True, 1: True}
    assert canonical(returned.write({})) == canonical(form.build())


@every_xliff
def test_strip_after_another_tool_renamed_the_prefixes(form):
    def rename(data):
        return re.sub(rb"(?<=[ </:])(sdl|mq|m)(?=[:=])", rb"ns\1", data)

    assert strip(rename(flag(form.build(), BOTH))) == rename(form.build())
    assert flag(rename(form.build()), BOTH) == rename(flag(form.build(), BOTH))


@every_format
@pytest.mark.parametrize(
    ("place", "typed"),
    [
        (rb"\[qetriage [^\]]*\]", rb"\g<0> No, the client wants this."),
        (rb"(qetriage: )?Retr", rb"No, the client wants this. \g<0>"),
    ],
    ids=["after", "before"],
)
def test_an_answer_typed_into_our_note_stays(form, place, typed):
    flagged = flag(form.build(), {1: RETRANSLATE})
    answered = re.sub(place, typed, flagged)
    stripped = strip(answered)
    assert b"No, the client wants this." in stripped
    assert b"probably wrong" not in stripped
    assert b"qetriage" not in stripped
    assert form.retranslate.encode() not in stripped
    assert strip(flag(stripped, {1: SCRATCH})) == stripped


@every_xliff
def test_an_answer_with_a_character_that_the_encoding_lacks_stays(form):
    flagged = flag(encode_xml(form.template(ROWS), "ISO-8859-1"), {1: RETRANSLATE})
    assert b">It costs 5 &#8364;<" in strip(changed(flagged, "]</", "] It costs 5 &#8364;</"))


@every_format
def test_notes_of_ours_that_a_tool_joined_all_go(form):
    flagged = flag(form.build(), {1: RETRANSLATE})
    joined = re.sub(rb"Retranslate: [^\]]*\]", rb"\g<0> \g<0>", flagged)
    assert joined.count(b"[qetriage") == 2
    assert strip(joined) == form.build()


@every_format
@pytest.mark.parametrize("damage", ["was=final", "was=%22%3E%3Cx", "was=%00,,", "text"])
def test_a_damaged_record_restores_nothing_and_the_note_still_goes(form, damage):
    flagged = flag(form.build(), {1: RETRANSLATE})
    stripped = strip(re.sub(rb"was=[^ ,]*", damage.encode(), flagged))
    assert b"probably wrong" not in stripped
    assert form.retranslate.split()[0].encode() in stripped
    assert texts(stripped) == texts(form.build())


@every_format
def test_a_record_from_a_later_release_is_refused(form):
    with pytest.raises(InputError, match="newer release"):
        open_document(changed(flag(form.build(), BOTH), "[qetriage v1", "[qetriage v2"))


@every_format
def test_files_flagged_by_the_first_release_still_strip(form):
    flagged = open_document((Path(__file__).parent / "version1" / f"{form.name}.flagged").read_bytes())
    assert flagged.old_flags == {0: True, 1: True}
    assert flagged.write({}).replace(b"\r\n", b"\n") == form.build(ROWS[:2])


@every_format
def test_a_new_target_keeps_its_codes_and_survives_strip(form):
    document = open_document(form.build())
    (code,) = document.segments[0].source.codes
    parts = [
        "Kette <1> ",
        code.tag or document.segments[0].source.raw[code.start : code.end],
        ' "ölen" & gut',
    ]
    replaced = document.write({0: Edit(Verdict.POST_EDIT, "Check: replaced by another engine", parts)})
    assert b"Check: replaced by another engine" in replaced
    assert form.unread.encode() in replaced
    returned = open_document(replaced)
    assert not returned.old_flags
    assert returned.segments[0].origin == document.segments[0].origin
    assert returned.write({}, keep_replacements=True) == replaced
    assert b"qetriage" not in returned.write({})
    target = open_document(returned.write({})).segments[0].target
    assert target.raw.endswith(' "ölen" & gut')
    assert code.key in [kept.key for kept in target.codes]


@every_format
def test_a_cleared_target_keeps_its_flag_until_someone_fills_it(form):
    cleared = flag(form.build(), {1: Edit(Verdict.SCRATCH, SCRATCH.note, [])})
    returned = open_document(cleared)
    assert returned.segments[1].target.raw == ""
    assert returned.write({}, keep_replacements=True) == cleared
    filled = re.sub(
        rb'(from-scratch">|cid="[^"]*">|mid="0">|<target>|msgstr ")(?=</|"\n\n)', rb"\1Neu", cleared
    )
    assert b"qetriage" not in open_document(filled).write({}, keep_replacements=True)


@every_format
def test_a_replaced_target_is_judged_like_any_other_later_on(form):
    replaced = flag(form.build(), {1: Edit(Verdict.POST_EDIT, "Check: replaced", ["Bremsen testen."])})
    flagged = open_document(replaced).write({1: SCRATCH}, keep_replacements=True)
    assert open_document(flagged).old_flags == {1: True}
    assert open_document(flagged).write({1: SCRATCH}, keep_replacements=True) == flagged
    assert open_document(flagged).write({}, keep_replacements=True) == strip(replaced)


@every_format
def test_an_empty_target_can_be_filled(form):
    filled = flag(form.build(), {5: Edit(Verdict.GOOD, "Check: from another engine", ["Aufpumpen."])})
    assert strip(filled).count(form.unread.encode())
    assert texts(strip(filled))[5] == ("Pump up the tyres.", "Aufpumpen.")
