import re
import textwrap

import pytest

from qetriage.errors import InputError
from qetriage.formats import Edit, States, open_document
from qetriage.segment import Pair, Verdict
from tests.formats.jobs import RETRANSLATE, SCRATCH, changed, flag, po_header, strip, texts

ENTRY = 'msgid "Stop"\nmsgstr "Halt"\n'
RUSSIAN = (
    "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);"
)


def catalogue(entries, **header):
    return f"{po_header(**header)}\n{entries}".encode()


def plural(*forms):
    targets = "".join(f'msgstr[{form}] "{text}"\n' for form, text in enumerate(forms))
    return f'msgid "One wheel"\nmsgid_plural "%d wheels"\n{targets}'


def test_reads_contexts_wrapped_strings_and_escapes_and_passes_over_obsolete_entries():
    entries = (
        '#~ msgid "Old"\n#~ msgstr "Alt"\n\n'
        'msgctxt "menu"\nmsgid ""\n"Say \\"stop\\"\\n"\n"now"\nmsgstr "Halt"\n' + ENTRY.rstrip()
    )
    assert texts(catalogue(entries)) == [('Say "stop"\nnow', "Halt"), ("Stop", "Halt")]
    assert strip(flag(catalogue(entries), {0: SCRATCH, 1: SCRATCH})) == catalogue(entries)


def test_languages_come_from_the_header():
    data = changed(
        catalogue(ENTRY, language="sr@latin"), '"Language', '"X-Source-Language: fr_CA\\n"\n"Language'
    )
    assert open_document(data).segments[0].pair == Pair("fr-CA", "sr-Latn")
    assert open_document(ENTRY.encode()).segments[0].pair == Pair("en", "")


@pytest.mark.parametrize(
    ("comments", "expected"),
    [
        ("", "# OURS\n#, fuzzy\n"),
        ("# mine\n#: a.c:1\n#, c-format\n", "# mine\n# OURS\n#: a.c:1\n#, fuzzy, c-format\n"),
        ('#. hint\n#| msgid "Stay"\n', '# OURS\n#. hint\n#, fuzzy\n#| msgid "Stay"\n'),
        ("#, c-format, fuzzy\n", "# OURS\n#, c-format, fuzzy\n"),
    ],
)
def test_comments_keep_gettexts_order_and_an_earlier_fuzzy_stays(comments, expected):
    flagged = flag(catalogue(comments + ENTRY), {0: SCRATCH})
    assert re.sub(b"qetriage: .*", b"OURS", flagged) == catalogue(expected + ENTRY)
    assert strip(flagged) == catalogue(comments + ENTRY)


def test_strip_after_a_tool_wrapped_our_comment_and_reordered_the_flags():
    data = catalogue("#, c-format\n" + ENTRY)
    flagged = changed(flag(data, {0: SCRATCH}), "fuzzy, c-format", "c-format, fuzzy").decode()
    comment = re.search("# (qetriage: .*)", flagged)[1]
    wrapped = flagged.replace(comment, "\n# ".join([*textwrap.wrap(comment, 30), "My answer"]))
    assert strip(wrapped.encode()) == catalogue("# My answer\n#, c-format\n" + ENTRY)


def test_fuzzy_stays_when_the_source_changed_under_our_flag():
    merged = changed(flag(catalogue(ENTRY), {0: SCRATCH}), '"Stop"', '"Do not stop"')
    assert strip(merged) == catalogue("#, fuzzy\n" + ENTRY.replace("Stop", "Do not stop"))


def test_fuzzy_can_be_left_out():
    states = States.model_validate({"retranslate": {"po_fuzzy": False}})
    assert b"#, fuzzy" not in open_document(catalogue(ENTRY)).write({0: RETRANSLATE}, states)


@pytest.mark.parametrize(
    ("rule", "forms", "sources"),
    [
        ("nplurals=2; plural=n != 1;", ["Ein Rad", "%d Räder"], ["One wheel", "%d wheels"]),
        ("nplurals=1; plural=0;", ["%d 輪"], ["%d wheels"]),
        (RUSSIAN, ["%d колесо", "%d колеса", "%d колёс"], ["%d wheels"] * 3),
        ("nplurals=INTEGER; plural=EXPRESSION;", ["", ""], ["One wheel", "%d wheels"]),
    ],
)
def test_each_plural_form_is_judged_against_its_own_source(rule, forms, sources):
    assert texts(catalogue(plural(*forms), plurals=rule)) == list(zip(sources, forms, strict=True))


def test_plural_forms_share_one_flag_and_one_comment():
    data = catalogue(plural("Ein Rad", "%d Rat"))
    flagged = flag(data, {0: RETRANSLATE, 1: SCRATCH})
    assert (flagged.count(b"#, fuzzy"), flagged.count(b"# qetriage")) == (1, 1)
    assert b"not German (plural form 1) | Retranslate" in flagged
    assert open_document(changed(flagged, "Rat", "Räder")).old_flags == {0: True, 1: False}


def test_a_target_that_the_charset_cannot_hold_is_not_written():
    document = open_document(catalogue(ENTRY, charset="ISO-8859-1"))
    assert document.adopt(0, ["Stopp ✋"]) is None
    assert "Stöpp".encode("latin-1") in document.write({0: Edit(Verdict.GOOD, "Check ✋", ["Stöpp"])})


@pytest.mark.parametrize(
    ("entries", "cause"),
    [('msgid "Stop"\n', "cut off"), ('msgid "Stop\nmsgstr "Halt"\n', "line 7 is not valid PO")],
)
def test_a_broken_catalogue_is_refused(entries, cause):
    with pytest.raises(InputError, match=cause):
        open_document(catalogue(entries))


def test_our_comment_goes_from_an_entry_that_became_obsolete():
    flagged = flag(f"{po_header()}\n# Ask Ana\n{ENTRY}".encode(), {0: SCRATCH})
    obsolete = '#~ msgid "Stop"\n#~ msgstr "Halt"\n'
    returned = changed(flagged, ENTRY, obsolete)
    assert open_document(returned).has_flags
    assert strip(returned).decode() == f"{po_header()}\n# Ask Ana\n#, fuzzy\n{obsolete}"
