"""Trados, memoQ and Phrase, which ignore the standard states."""

import re

import pytest
from lxml import etree

from qetriage.formats import Edit, open_document
from qetriage.segment import LengthLimit, Verdict
from tests.formats.jobs import (
    RETRANSLATE,
    ROWS,
    SCRATCH,
    SDL,
    changed,
    flag,
    memoq,
    phrase,
    strip,
    texts,
    trados,
    trados_file,
    trados_unit,
)

TRADOS = trados_file(trados_unit("p", ROWS[:2])).encode()
MEMOQ = memoq(ROWS[:1]).encode()
PHRASE = phrase(ROWS[:1]).encode()
DRAFT = 'conf="Draft" origin="nmt"'
MACHINE = 'mq:status="MachineTranslated"'
REPLY = '<Comment severity="Low" user="translator" version="1.0">It is right.</Comment>'


def first(data):
    return open_document(data).segments[0]


@pytest.mark.parametrize(
    ("data", "old", "new", "origin"),
    [
        (TRADOS, DRAFT, 'conf="Draft" origin="mt" percent="100"', "mt"),
        (TRADOS, DRAFT, 'conf="Draft" origin="interactive"', "human"),
        (TRADOS, DRAFT, 'conf="RejectedTranslation" origin="mt"', "mt"),
        (TRADOS, DRAFT, 'origin="auto-propagated"', "memory-match"),
        (TRADOS, DRAFT, 'percent="100"', "unknown"),
        (MEMOQ, MACHINE, 'mq:status="Rejected"', "unknown"),
        (MEMOQ, MACHINE, 'mq:status="SomethingNew"', "human"),
        (MEMOQ, MACHINE, 'mq:status="PreTranslated"', "unknown"),
        (
            MEMOQ,
            f"{MACHINE}>",
            'mq:status="PreTranslated" mq:percent="99"><mq:insertedmatch source="MT / X"/>',
            "mt",
        ),
        (PHRASE, "Woche.</target></alt-trans>", "Nacht.</target></alt-trans>", "human"),
        (changed(PHRASE, 'm:level="1"', 'm:level="2"'), 'm:confirmed="0"', 'm:confirmed="1"', "mt"),
        (PHRASE, 'm:trans-origin="mt"', 'm:trans-origin="null" m:score="1.0"', "unknown"),
    ],
    ids=range(12),
)
def test_origins(data, old, new, origin):
    assert first(changed(data, old, new)).origin == origin


def test_the_engine_is_named():
    assert first(TRADOS).engine == "Babbler"


def test_length_limits():
    assert first(changed(MEMOQ, MACHINE, f'{MACHINE} mq:maxlengthchars="20"')).limit == LengthLimit(20)
    assert first(changed(MEMOQ, MACHINE, f'{MACHINE} mq:maxlengthchars="-1"')).limit is None
    context = '<context-group><context context-type="x-max-len">35</context></context-group>'
    assert first(changed(PHRASE, "<trans-unit", f"{context}<trans-unit")).limit == LengthLimit(35)


@pytest.mark.parametrize(
    ("data", "deleted", "added"),
    [
        (TRADOS, 'mtype="x-sdl-deleted"', 'mtype="x-sdl-added"'),
        (MEMOQ, 'mtype="x-mq-tc" mq:tctype="del"', 'mtype="x-mq-tc" mq:tctype="ins"'),
    ],
    ids=["trados", "memoq"],
)
def test_tracked_deletions_are_not_text_and_are_never_overwritten(data, deleted, added):
    tracked = open_document(changed(data, "Woche", f"<mrk {deleted}>Woche</mrk><mrk {added}>Nacht</mrk>"))
    assert tracked.segments[0].target.prose.endswith("jede Nacht.")
    assert not tracked.can_replace(0)


def test_trados_locked_content_is_one_code_on_both_sides():
    numbers = iter(range(9))
    data = re.sub(rb'<x id="1"/>', lambda _: b'<x id="locked%d" xid="lockTU_a"/>' % next(numbers), TRADOS)
    assert first(data).source.codes[0].key == first(data).target.codes[0].key
    assert not open_document(data).can_replace(0)


def test_a_gap_that_we_fill_becomes_machine_translation_to_review():
    filling = {0: Edit(Verdict.GOOD, "Check", ["Neu"])}
    assert b'origin="mt" origin-system="Babbler" conf="Draft"' in flag(
        changed(TRADOS, DRAFT, 'origin="source"'), filling
    )
    assert MACHINE.encode() in flag(changed(MEMOQ, "MachineTranslated", "NotStarted"), filling)


def test_trados_finds_the_status_of_a_split_segment():
    data = changed(changed(TRADOS, 'mid="1"', 'mid="1_x0020_a"'), 'seg id="1"', 'seg id="1 a" locked="true"')
    assert (first(data).number, first(data).locked) == ("1 a", True)


def test_trados_target_without_segments_is_judged_whole():
    data = re.sub(rb"<target>.*</target>", b"<target>Alles in einem.</target>", TRADOS)
    assert [target for _, target in texts(data)] == ["Alles in einem."]
    assert strip(flag(data, {0: SCRATCH})) == data


@pytest.mark.parametrize(
    ("content", "order"),
    [
        (None, ["cmt-defs"]),
        (" />", ["cmt-defs"]),
        (">\n</doc-info>", ["cmt-defs"]),
        ("><cmt-defs /></doc-info>", ["cmt-defs"]),
        ("><rep-defs/><rev-defs/></doc-info>", ["rep-defs", "cmt-defs", "rev-defs"]),
        (
            f'><cmt-defs><cmt-def id="a"><Comments>{REPLY}</Comments></cmt-def></cmt-defs></doc-info>',
            ["cmt-defs"],
        ),
    ],
)
def test_trados_comments_are_defined_where_studio_looks(content, order):
    data = trados_file(
        trados_unit("p", ROWS[:2]), f'<doc-info xmlns="{SDL}"{content}' if content else ""
    ).encode()
    flagged = flag(data, {0: SCRATCH, 1: RETRANSLATE})
    root = etree.fromstring(flagged)
    assert root[0].tag == f"{{{SDL}}}doc-info"
    assert [etree.QName(child).localname for child in root[0]] == order
    comments = {found.get("id"): "".join(found.itertext()) for found in root.iter(f"{{{SDL}}}cmt-def")}
    anchors = root.xpath('//*[@mtype="seg"]/*[@mtype="x-sdl-comment"]')
    assert [comments[anchor.get(f"{{{SDL}}}cid")].split()[0] for anchor in anchors] == [
        "Translate",
        "Retranslate:",
    ]
    assert strip(flagged) == data


def test_trados_reply_keeps_its_anchor():
    stripped = strip(changed(flag(TRADOS, {1: SCRATCH}), "</Comments>", f"{REPLY}</Comments>"))
    assert f"<Comments>{REPLY}</Comments>".encode() in stripped
    assert stripped.count(b"x-sdl-comment") == 1
    assert b"Rejected" not in stripped
    again = flag(stripped, {1: SCRATCH})
    assert len(set(re.findall(rb'cmt-def id="([^"]*)"', again))) == 2
    assert strip(again) == stripped


def test_trados_comment_whose_anchor_was_typed_over_still_strips():
    flagged = flag(TRADOS, {1: SCRATCH})
    assert strip(re.sub(rb'<mrk mtype="x-sdl-comment"[^>]*>(.*?)</mrk>', rb"\1", flagged)) == TRADOS


def test_trados_anchor_whose_comment_was_dropped_goes_and_the_rejection_stays():
    stripped = strip(re.sub(rb"<doc-info.*</doc-info>", b"", flag(TRADOS, {0: SCRATCH})))
    assert stripped == TRADOS.replace(b'"Draft"', b'"RejectedTranslation"', 1)


def test_trados_segments_merged_after_flagging():
    def merge(data):
        return re.sub(rb'<sdl:seg id="2"[^>]*>', b"", changed(data, '</mrk> <mrk mtype="seg" mid="2">', " "))

    assert strip(merge(flag(TRADOS, {0: SCRATCH, 1: RETRANSLATE}))) == merge(TRADOS)


def test_trados_rejection_of_retyped_text_is_a_reviewers():
    stripped = strip(changed(flag(TRADOS, {0: SCRATCH}), 'origin="nmt"', 'origin="interactive"'))
    assert b"RejectedTranslation" in stripped
    assert b"qetriage" not in stripped


@pytest.mark.parametrize("comments", ["", "<mq:comments />", "<mq:comments>\n</mq:comments>"])
def test_memoq_comments_come_last_and_an_empty_list_stays(comments):
    data = changed(MEMOQ, "</trans-unit>", f"{comments}</trans-unit>")
    flagged = flag(data, {0: SCRATCH})
    (unit,) = etree.fromstring(flagged).iter("{*}trans-unit")
    assert [child.tag for child in unit[-1]] == ["{MQXliff}comment"]
    assert strip(flagged) == data


def test_memoq_note_that_repeats_our_comment_goes_too():
    flagged = flag(MEMOQ, {0: SCRATCH})
    text = re.search('origin="User">([^<]*)', flagged.decode())[1]
    assert strip(changed(flagged, "Woche.</target>", f"Woche.</target><note>{text}</note>")) == MEMOQ


def test_phrase_comment_stands_before_the_metadata_and_is_ours_under_a_user_number():
    flagged = flag(PHRASE, {0: SCRATCH})
    assert b"</m:comment>\n<m:tunit-metadata/>" in flagged
    assert strip(changed(flagged, '-by="qetriage"', '-by="4711"')) == PHRASE


@pytest.mark.parametrize("template", [trados, memoq])
def test_our_comment_is_known_by_its_id_under_another_author(template):
    data = template(ROWS).encode()
    renamed = changed(flag(data, {0: SCRATCH}), 'user="qetriage"', 'user="User 1"')
    assert strip(renamed) == data
    answered = strip(changed(renamed, "]</", "] It is a name.</"))
    assert b">It is a name.<" in answered
    assert b"qetriage" not in answered
