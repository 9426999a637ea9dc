"""The standard dialects, and the vendors whose files take a standard flag."""

import re

import pytest
from lxml import etree
from pydantic import ValidationError

from qetriage.errors import InputError
from qetriage.formats import Edit, States, open_document
from qetriage.formats.flagging.note import RecordEntry, Remark, compose
from qetriage.segment import LengthLimit, Pair, Tag, Verdict
from tests.formats.jobs import RETRANSLATE, SCRATCH, changed, flag, marked, strip, texts, xliff1, xliff2

VENDORS = (
    ' xmlns:app="urn:example" xmlns:iws="http://www.idiominc.com/ws/asset" xmlns:ax="AcrossXliff"'
    ' xmlns:gs4tr="http://www.gs4tr.org/schema/xliff-ext" xmlns:xtm="urn:xliff-xtm-extensions"'
    ' xmlns:slr="urn:oasis:names:tc:xliff:sizerestriction:2.0" xmlns:m="http://www.memsource.com/mxlf/2.0"'
)
PAIR = "<source>Stop.</source><target>Halt.</target>"
BOTH = {0: SCRATCH, 1: SCRATCH}


def unit(on_unit="", on_target="", after="", source="Stop.", target="Halt."):
    body = f'<trans-unit id="1" {on_unit}><source>{source}</source><target {on_target}>{target}</target>'
    return xliff1(f"{body}{after}</trans-unit>", VENDORS).encode()


def only(data):
    (segment,) = open_document(data).segments
    return segment


def worldserver(status):
    return unit(
        after=f'<iws:segment-metadata tm_score="100.00"><iws:status {status}/></iws:segment-metadata>'
    )


def child_names(data, parent):
    return [etree.QName(child).localname for child in next(etree.fromstring(data).iter("{*}" + parent))]


def segmented(second=""):
    sources = marked("Stop here.", 1) + " " + marked("Go on.", 2)
    targets = marked("Halt hier.", 1) + " " + marked("Geh an.", 2).replace("<mrk", f"<mrk {second}")
    return xliff1(
        f'<trans-unit id="p"><source>Stop here. Go on.</source><seg-source>{sources}</seg-source>'
        f'<target state="translated">{targets}</target></trans-unit>',
        VENDORS,
    ).encode()


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (unit(on_target='state="translated"'), "unknown"),
        (unit(on_target='state="needs-translation"'), "unknown"),
        (unit('approved="yes"'), "human"),
        (unit(on_target='state="signed-off" state-qualifier="exact-match"'), "human"),
        (unit(on_target='state-qualifier="rejected-grammar"'), "unknown"),
        (unit(on_target='state-qualifier="leveraged-mt"'), "mt"),
        (unit(on_target='state-qualifier="x-fuzzy-forward"'), "memory-match"),
        (unit(on_target='state-qualifier="x-manual-notrans"'), "locked"),
        (unit(on_target='state-qualifier="fuzzy-match"', target=""), "unknown"),
        (unit('xtm:locked="yes"'), "locked"),
        (unit('xtm:locked="no"'), "unknown"),
        (unit('gs4tr:locked="true"'), "locked"),
        (unit(on_target='gs4tr:score="100"'), "unknown"),
        (unit('ax:state-name="Corrected"'), "human"),
        (unit('ax:state-name="Untouched"'), "unknown"),
        (worldserver('translation_type="machine_translation" translation_status="pending"'), "mt"),
        (worldserver('translation_type="machine_translation" translation_status="finished"'), "human"),
        (worldserver('translation_type="manual_translation"'), "human"),
        (worldserver('tm_origin="from_ws_tm"'), "memory-match"),
        (worldserver('lock_status="locked"'), "locked"),
        (unit(source='<mrk mtype="protected">Stop.</mrk>'), "locked"),
        (unit(source='<mrk mtype="protected">Acme</mrk> stops.'), "unknown"),
        (
            unit()
            .replace(b"<body>", b'<body><group translate="no">')
            .replace(b"</body>", b"</group></body>"),
            "locked",
        ),
        (
            xliff2(f'<group translate="no"><unit translate="yes"><segment>{PAIR}</segment></unit></group>'),
            "unknown",
        ),
        (xliff2(f'<group translate="no"><unit><segment>{PAIR}</segment></unit></group>'), "locked"),
        (xliff2(f'<unit m:locked="true"><segment>{PAIR}</segment></unit>', "2.2", VENDORS), "locked"),
        (
            xliff2('<unit><segment><source>a</source><target state="final">b</target></segment></unit>'),
            "human",
        ),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_origins_and_locks(data, expected):
    segment = only(data if isinstance(data, bytes) else data.encode())
    assert ("locked" if segment.locked else segment.origin) == expected


def test_a_span_that_is_not_to_be_translated_locks_the_segments_inside_it():
    data = changed(three_segments(), "One</source>", 'One<sm id="a" translate="no"/></source>')
    data = changed(data, "<source>Three", '<source><em startRef="a"/>Three')
    assert [segment.locked for segment in open_document(data).segments] == [False, True, False]


def test_only_a_copy_can_be_marked_as_one():
    mark = 'state="needs-translation" state-qualifier="x-no-match"'
    assert only(unit(on_target=mark, target="Stop.")).marked_as_copy
    assert not only(unit(on_target=mark)).marked_as_copy
    assert not only(unit(target="Stop.")).marked_as_copy


def restricted(
    restriction, profiles='<slr:profiles generalProfile="xliff:codepoints" storageProfile="xliff:utf8"/>'
):
    return xliff2(f"{profiles}<unit {restriction}><segment>{PAIR}</segment></unit>", "2.1", VENDORS).encode()


@pytest.mark.parametrize(
    ("data", "limit"),
    [
        (unit('maxwidth="12" size-unit="char"'), LengthLimit(12)),
        (unit('maxwidth="12"'), None),
        (unit('maxwidth="many" size-unit="char"'), None),
        (unit('maxbytes="30"'), LengthLimit(30, "byte")),
        (restricted('slr:sizeRestriction="5,20"'), LengthLimit(20)),
        (restricted('slr:sizeRestriction="5,*"'), None),
        (restricted('slr:storageRestriction="64"'), LengthLimit(64, "byte")),
        (restricted('slr:sizeRestriction="20"', ""), None),
    ],
    ids=range(8),
)
def test_length_limits(data, limit):
    assert only(data).limit == limit


@pytest.mark.parametrize(
    ("languages", "on_target", "pair"),
    [
        ('source-language="en_US" target-language="zh_hant_tw"', "", Pair("en-US", "zh-Hant-TW")),
        ('source-language="en"', "", Pair("en", "")),
        ('source-language="en"', 'xml:lang="sr-Latn"', Pair("en", "sr-Latn")),
        ('source-language="en-US"', 'xml:lang="en-GB"', Pair("en-US", "en-GB")),
        ('source-language="en" target-language="de"', 'xml:lang="fr"', Pair("en", "fr")),
        ('source-language="en" target-language="de"', 'xml:lang="en"', Pair("en", "de")),
    ],
)
def test_languages(languages, on_target, pair):
    data = changed(unit(on_target=on_target), 'source-language="en" target-language="de"', languages)
    assert only(data).pair == pair


def test_the_language_of_a_files_notes_is_not_that_of_its_targets():
    assert only(changed(unit(), "<xliff ", '<xliff xml:lang="fr" ')).pair == Pair("en", "de")


def test_files_that_repeat_an_id_are_flagged_apart():
    one = unit()
    file = re.search(rb"<file.*</file>", one, re.DOTALL)[0]
    flagged = flag(one.replace(file, file + file.replace(b'"de"', b'"nl"')), {1: SCRATCH})
    assert [segment.pair.target for segment in open_document(flagged).segments] == ["de", "nl"]
    assert file in flagged
    assert open_document(flagged).old_flags == {1: True}


def test_native_code_is_not_prose():
    segment = only(
        unit(target='<bpt id="1">&lt;b></bpt>Halt<ept id="1">&lt;/b></ept> <g id="2">hier</g><ph>X</ph>')
    )
    assert segment.target.prose == "Halt hier"
    assert [code.key for code in segment.target.codes] == ["<1>", "</1>", "<2>", "</2>", "<X/>"]


def test_both_spellings_of_a_paired_code_are_the_same_code():
    pair = (
        '<source><pc id="1">Stop</pc></source><target><sc id="1"/>'
        'Halt<cp hex="0041"/><ec startRef="1"/></target>'
    )
    segment = only(xliff2(f"<unit><segment>{pair}</segment></unit>").encode())
    assert [code.key for code in segment.source.codes] == [code.key for code in segment.target.codes]
    assert segment.target.prose == "HaltA"


def test_a_proposal_is_not_the_target():
    data = unit(after="<alt-trans><target>Stopp.</target></alt-trans>").replace(
        b"<target >Halt.</target>", b""
    )
    assert texts(data) == [("Stop.", "")]
    assert flag(data, {0: SCRATCH}) == data
    filled = flag(data, {0: Edit(Verdict.GOOD, "Check", ["Halt."])})
    assert child_names(filled, "trans-unit") == ["source", "target", "alt-trans", "note"]


def test_our_note_is_the_last_before_a_vendors_element_and_carries_the_developers():
    flagged = flag(
        unit(after="<note>On a button</note><alt-trans><target/></alt-trans><app:ref/>"), {0: SCRATCH}
    )
    assert child_names(flagged, "trans-unit") == ["source", "target", "note", "alt-trans", "note", "ref"]
    assert b"not German | Earlier note: On a button [" in flagged


def test_notes_stand_between_modules_and_original_data():
    body = f'<unit id="1"><app:data/><originalData/><segment>{PAIR}</segment></unit>'
    flagged = flag(xliff2(body, "2.0", VENDORS).encode(), {0: SCRATCH})
    assert child_names(flagged, "unit") == ["data", "notes", "originalData", "segment"]


def test_segments_that_share_a_state_give_it_their_worst_verdict_and_one_note():
    flagged = flag(segmented(), {0: RETRANSLATE, 1: SCRATCH})
    assert b'<target state="needs-translation" state-qualifier="x-from-scratch">' in flagged
    (note,) = etree.fromstring(flagged).iter("{*}note")
    assert note.text.startswith(
        f'{SCRATCH.note} (segment 2, "Go on.") | {RETRANSLATE.note} (segment 1, "Stop'
    )
    assert strip(flagged) == segmented()


def test_a_shared_state_stays_when_a_person_settled_one_of_its_segments():
    data = segmented('app:segmentStatus="Accepted"')
    flagged = flag(data, {0: SCRATCH, 1: SCRATCH})
    assert b'<target state="translated">' in flagged
    assert open_document(flagged).old_flags == {0: True}
    assert strip(flagged) == data


def test_a_flag_is_found_after_its_segments_were_merged():
    def merge(data):
        return re.sub(rb'</mrk> <mrk\s+mtype="seg" mid="2">', b" ", data)

    draft = segmented().replace(b'state="translated"', b'state="needs-review-translation"')
    assert strip(merge(flag(segmented(), {1: SCRATCH}))) == merge(draft)


def test_a_target_that_ignores_the_segments_is_judged_whole():
    data = re.sub(rb"<target.*</target>", b"<target>Halt hier. Geh an.</target>", segmented())
    assert texts(data) == [("Stop here. Go on.", "Halt hier. Geh an.")]


def test_renumbered_segments_are_paired_in_order():
    data = changed(segmented(), 'mid="1">Halt', 'mid="0">Halt')
    assert texts(data) == [("Stop here.", "Halt hier."), ("Go on.", "Geh an.")]


def three_segments():
    states = {"One": "translated", "Two": "translated", "Three": "initial"}
    segments = (
        f'<segment state="{s}"><source>{w}</source><target>{w}!</target></segment>' for w, s in states.items()
    )
    return xliff2(
        f'<unit id="u">{"<ignorable><source> </source></ignorable>".join(segments)}</unit>'
    ).encode()


def test_segments_that_repeat_an_id_each_get_their_own_state_back():
    data = changed(three_segments(), "<segment ", '<segment id="s" ')
    assert strip(flag(data, {0: SCRATCH, 2: RETRANSLATE})) == data


def test_a_neighbour_never_gets_the_state_of_a_segment_that_was_merged_away():
    flagged = flag(three_segments(), {1: SCRATCH})
    merged = re.sub(rb"<segment [^>]*from-scratch.*?</segment>", b"", flagged)
    assert b'<segment state="initial"><source>Three' in strip(merged)


def test_a_segment_is_found_again_after_those_before_it_were_merged():
    def drop_first(data):
        return re.sub(rb"<segment .*?</segment>", b"", data, count=1)

    assert strip(drop_first(flag(three_segments(), {1: SCRATCH}))) == drop_first(three_segments())


def test_without_our_note_the_state_stays_and_only_our_name_goes():
    stripped = strip(re.sub(rb"<notes>.*</notes>", b"", flag(three_segments(), {0: SCRATCH})))
    assert b'<segment state="initial"><source>One' in stripped
    dropped = re.sub(rb"<note .*</note>", b"", flag(unit(), {0: RETRANSLATE}))
    assert strip(dropped) == dropped


def test_a_note_that_lost_its_author_is_still_ours_and_a_quotation_is_not():
    flagged = flag(unit(), {0: RETRANSLATE})
    assert strip(changed(flagged, ' from="qetriage"', "")) == unit()
    quoted = changed(flagged, 'from="qetriage"', 'from="reviewer"')
    assert strip(quoted) == quoted


def test_a_reviewers_own_rejection_stands():
    flagged = flag(unit(on_target='state="translated"'), {0: RETRANSLATE})
    stripped = strip(changed(flagged, "rejected-inaccurate", "rejected-grammar"))
    assert stripped == unit(on_target='state="needs-translation" state-qualifier="rejected-grammar"')


def test_a_segment_that_took_a_flagged_neighbours_id_is_still_told_unchanged():
    def job(*segments):
        body = (f'<segment id="{at}"{segment}</segment>' for at, segment in enumerate(segments, 1))
        return xliff2(f'<unit id="u">{"".join(body)}</unit>').encode()

    last = f">{PAIR}"
    flagged = flag(job(' state="translated"><source>Go.</source><target>Geh.</target>', last), BOTH)
    returned = changed(re.sub(rb"<segment .*?</segment>", b"", flagged, count=1), 'id="2"', 'id="1"')
    assert open_document(returned).old_flags == {0: True}
    assert strip(returned) == job(last)


def test_an_edited_target_does_not_get_its_mt_qualifier_back():
    flagged = flag(unit(on_target='state-qualifier="mt-suggestion"'), {0: SCRATCH})
    done = changed(changed(flagged, "needs-translation", "translated"), "Halt.", "Stopp.")
    assert b'<target state="translated">Stopp.' in strip(done)


@pytest.mark.parametrize(
    ("current", "was"),
    [("new", "final"), ("new", "fin&#97;l"), ("new", "a<b"), ("new", "&x;"), ("final", "new")],
)
def test_a_forged_record_neither_confirms_nor_unconfirms_nor_breaks_the_file(current, was):
    record = compose([Remark(SCRATCH, RecordEntry("", "0").with_states([was], [current]))])
    data = unit(on_target=f'state="{current}"', after=f'<note from="qetriage">{record}</note>')
    assert strip(data) == unit(on_target=f'state="{current}"')


def test_states_can_be_configured_and_strip_needs_no_settings():
    states = States.model_validate({"scratch": {"state": "needs-review-translation", "qualifier": ""}})
    data = unit(on_target='state-qualifier="mt-suggestion"')
    flagged = open_document(data).write({0: SCRATCH}, states)
    assert b'state-qualifier="mt-suggestion" state="needs-review-translation"' in flagged
    assert strip(flagged) == data


@pytest.mark.parametrize(
    "setting",
    [
        {"state": "final"},
        {"state": 'x-"'},
        {"v2_state": "reviewed"},
        {"trados": "Translated"},
        {"qualifier": "x-manual-notrans"},
        {"v2_sub_state": "translate5:locked"},
        {"colour": "red"},
    ],
)
def test_states_that_confirm_or_break_the_schema_are_refused(setting):
    with pytest.raises(ValidationError):
        States.model_validate({"retranslate": setting})


def test_a_new_target_takes_only_the_segments_own_tags_well_nested():
    document = open_document(unit(source='<g id="1">Stop</g>.', target="Halt."))
    opening, closing = (code.tag for code in document.segments[0].source.codes)
    assert document.adopt(0, [Tag(opening.key, "<other>"), "Halt", closing]) == [opening, "Halt", closing]
    assert document.adopt(0, [closing, "Halt", opening]) is None
    assert document.adopt(0, [Tag("<9/>", '<x id="9"/>')]) is None
    with pytest.raises(InputError, match="does not fit"):
        document.write({0: Edit(Verdict.GOOD, "Check", [opening, "Halt"])})
