"""Small jobs in every format, made from templates that share nothing with the readers."""

import codecs
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple
from xml.sax.saxutils import escape

from qetriage.formats import Edit, open_document
from qetriage.segment import Verdict

V1 = "urn:oasis:names:tc:xliff:document:1.2"
SDL = "http://sdl.com/FileTypes/SdlXliff/1.0"
RETRANSLATE = Edit(Verdict.RETRANSLATE, "Retranslate: probably wrong (7 in 10)")
SCRATCH = Edit(Verdict.SCRATCH, "Translate from scratch: this is not German")


class Row(NamedTuple):
    """A `*` in the text stands for an inline code, where the format has them."""

    source: str
    target: str
    kind: str = "mt"  # or confirmed, locked, memory
    note: str = ""


ROWS = [
    Row("Oil the chain * every week.", "Öl die Kette * jede Woche."),
    Row("Check the brakes.", "Scheck die Pausen & mehr.", note="Shown above the checklist"),
    Row("Ring the bell.", "Klingeln Sie.", "confirmed"),
    Row("Wear a helmet.", "Tragen Sie einen Helm.", "locked"),
    Row("Lock the bicycle.", "Schließen Sie das Rad ab.", "memory"),
    Row("Pump up the tyres.", ""),
]


def xliff1(body, namespaces="", head="", languages='source-language="en" target-language="de"'):
    return (
        f'<xliff version="1.2" xmlns="{V1}"{namespaces}>{head}\n'
        f'<file original="bike.txt" {languages} datatype="plaintext"><body>\n{body}</body></file></xliff>\n'
    )


def xliff2(body, version="2.0", namespaces=""):
    namespace = f"urn:oasis:names:tc:xliff:document:{'2.2' if version == '2.2' else '2.0'}"
    return (
        f'<xliff version="{version}" xmlns="{namespace}"{namespaces} srcLang="en" trgLang="de">\n'
        f'<file id="f">\n{body}</file></xliff>\n'
    )


def inline(text, code='<x id="1"/>'):
    return escape(text).replace("*", code)


def tagged(name, content, attributes=""):
    return f"<{name}{attributes}>{content}</{name}>" if content else f"<{name}{attributes} />"


def note_of(row, template="<note>{}</note>"):
    return template.format(escape(row.note)) if row.note else ""


def marked(text, mid):
    return tagged("mrk", inline(text), f' mtype="seg" mid="{mid}"')


def plain_v1(rows, segmented=False):
    states = {"confirmed": ' state="final"', "memory": ' state-qualifier="fuzzy-match"', "locked": ""}
    units = []
    for number, row in enumerate(rows, 1):
        lock = ' translate="no"' if row.kind == "locked" else ""
        state = states.get(row.kind, ' state="translated" state-qualifier="mt-suggestion"')
        source = tagged("source", inline(row.source))
        source += tagged("seg-source", marked(row.source, 0)) if segmented else ""
        target = tagged("target", marked(row.target, 0) if segmented else inline(row.target), state)
        units.append(
            f'<trans-unit id="u{number}"{lock}>\n  {source}\n  {target}{note_of(row)}\n</trans-unit>\n'
        )
    return xliff1("".join(units))


def plain_v2(rows, version="2.0"):
    states = {"confirmed": ' state="final"', "memory": ' state="translated" subState="shop:tm"'}
    units = []
    for number, row in enumerate(rows, 1):
        lock = ' translate="no"' if row.kind == "locked" else ""
        state = states.get(row.kind, ' state="translated" subState="shop:mt"')
        source, target = (inline(text, '<ph id="1"/>') for text in row[:2])
        units.append(
            f'<unit id="u{number}"{lock}>{note_of(row, "<notes><note>{}</note></notes>")}\n'
            f"  <segment{state}>{tagged('source', source)}{tagged('target', target)}</segment>\n</unit>\n"
        )
    return xliff2("".join(units), version)


def trados_unit(name, rows, first=1):
    statuses = {
        "mt": 'conf="Draft" origin="nmt" origin-system="Babbler"',
        "confirmed": 'conf="Translated" origin="mt"',
        "locked": 'locked="true" conf="Draft" origin="mt"',
        "memory": 'conf="Draft" origin="tm" percent="85"',
    }
    numbered = list(enumerate(rows, first))
    return (
        f'<trans-unit id="{name}"><source>{" ".join(inline(row.source) for row in rows)}</source>'
        f"<seg-source>{' '.join(marked(row.source, mid) for mid, row in numbered)}</seg-source>"
        f"<target>{' '.join(marked(row.target, mid) for mid, row in numbered)}</target><sdl:seg-defs>"
        + "".join(f'<sdl:seg id="{mid}" {statuses[row.kind]} />' for mid, row in numbered)
        + "</sdl:seg-defs></trans-unit>\n"
    )


def trados_file(body, head=""):
    return xliff1(body, f' xmlns:sdl="{SDL}" sdl:version="1.0"', head)


def trados(rows):
    units = (trados_unit(f"p{at}", rows[at : at + 3], at + 1) for at in range(0, len(rows), 3))
    return trados_file(
        '<trans-unit id="s" translate="no"><source><x id="9"/></source></trans-unit>' + "".join(units)
    )


def memoq(rows):
    statuses = {
        "mt": 'mq:status="MachineTranslated"',
        "confirmed": 'mq:status="ManuallyConfirmed"',
        "locked": 'mq:status="MachineTranslated" mq:locked="locked" translate="no"',
        "memory": 'mq:status="PreTranslated" mq:percent="101"',
    }
    comment = '<mq:comments><mq:comment id="c" creatoruser="pm">{}</mq:comment></mq:comments>'
    units = []
    for number, row in enumerate(rows, 1):
        source, target = (inline(text, '<ph id="1">&lt;br/&gt;</ph>') for text in row[:2])
        units.append(
            f'<trans-unit id="{number}" {statuses[row.kind]}>\n{tagged("source", source)}\n'
            f"{tagged('target', target)}\n<mq:minorversions><mq:historical-unit><source>Old</source>"
            f"<target>Alt</target></mq:historical-unit></mq:minorversions>"
            f"{note_of(row, comment)}\n</trans-unit>\n"
        )
    return xliff1("".join(units), ' xmlns:mq="MQXliff"')


def phrase(rows):
    units = []
    for number, row in enumerate(rows):
        target = tagged("target", escape(row.target).replace("*", "{1}"))
        units.append(
            f'<group id="{number}"><trans-unit id="job:{number}" '
            f'm:confirmed="{int(row.kind == "confirmed")}" '
            f'm:locked="{str(row.kind == "locked").lower()}" '
            f'm:trans-origin="{"tm" if row.kind == "memory" else "mt"}">\n'
            f"{tagged('source', escape(row.source).replace('*', '{1}'))}\n{target}\n"
            f'<alt-trans origin="machine-trans">{target}</alt-trans>'
            + note_of(row, '<m:comment created-by="17">{}</m:comment>')
            + "\n<m:tunit-metadata/></trans-unit></group>\n"
        )
    return xliff1("".join(units), ' xmlns:m="http://www.memsource.com/mxlf/2.0" m:version="2.9" m:level="1"')


def po_header(charset="UTF-8", language="de", plurals="nplurals=2; plural=(n != 1);"):
    return (
        f'msgid ""\nmsgstr ""\n"Language: {language}\\n"\n"Content-Type: text/plain; charset={charset}\\n"\n'
        f'"Plural-Forms: {plurals}\\n"\n'
    )


def po(rows, language="de"):
    entries = []
    for number, row in enumerate(rows, 1):
        source, target = (re.sub(r'(["\\])', r"\\\1", text).replace("*", "%s") for text in row[:2])
        flags = "#, c-format\n" if "*" in row.source else ""
        remark = f"#. {row.note}\n" if row.note else ""
        entries.append(f'\n{remark}#: bike.c:{number}\n{flags}msgid "{source}"\nmsgstr "{target}"\n')
    return po_header(language=language) + "".join(entries)


@dataclass(frozen=True)
class Format:
    name: str
    dialect: str
    template: Callable
    retranslate: str  # what each verdict writes
    scratch: str
    confirming: tuple[str, str]  # what an editor replaces when its user confirms a flagged segment
    unread: str  # the state of a target that we replaced
    has_states: bool = True

    def build(self, rows=ROWS):
        return self.template(rows).encode()


_V1_STATES = (
    'state="needs-translation" state-qualifier="rejected-inaccurate"',
    'state="needs-translation" state-qualifier="x-from-scratch"',
    ('state="needs-translation"', 'state="signed-off"'),
    'state="needs-review-translation"',
)
_V2_STATES = (
    'state="initial" subState="qetriage:retranslate"',
    'state="initial" subState="qetriage:from-scratch"',
    ('state="initial"', 'state="reviewed"'),
    '<segment state="initial">',
)
_REJECTED, _MQ_REJECTED = 'conf="RejectedTranslation"', 'mq:status="Rejected"'
XML_FORMATS = [
    Format("1.2", "XLIFF 1.2", plain_v1, *_V1_STATES),
    Format("1.2-mrk", "XLIFF 1.2", lambda rows: plain_v1(rows, segmented=True), *_V1_STATES),
    Format("2.0", "XLIFF 2.0", plain_v2, *_V2_STATES),
    Format("2.2", "XLIFF 2.2", lambda rows: plain_v2(rows, "2.2"), *_V2_STATES),
    Format(
        "trados", "Trados", trados, _REJECTED, _REJECTED, (_REJECTED, 'conf="Translated"'), 'conf="Draft"'
    ),
    Format(
        "memoq",
        "memoQ",
        memoq,
        _MQ_REJECTED,
        _MQ_REJECTED,
        (_MQ_REJECTED, 'mq:status="Proofread"'),
        "MachineTranslated",
    ),
    Format(
        "phrase", "Phrase", phrase, *_V1_STATES[:2], ('m:confirmed="0"', 'm:confirmed="1"'), _V1_STATES[3]
    ),
]
FORMATS = [
    *XML_FORMATS,
    Format("po", "gettext PO", po, "#, fuzzy", "#, fuzzy", ("#, fuzzy\n", ""), "#, fuzzy", False),
]


def encode_xml(text, encoding="UTF-8", bom=False, declared=None):
    text = f'<?xml version="1.0" encoding="{declared or re.sub("-?[LB]E$", "", encoding)}"?>\n{text}'
    return codecs.encode("\ufeff" * bom + text, encoding, "xmlcharrefreplace")


def flag(data, edits):
    return open_document(data).write(edits)


def strip(data):
    return open_document(data).write({})


def changed(data, old, new):
    assert old.encode() in data
    return data.replace(old.encode(), new.encode())


def texts(data):
    return [(segment.source.raw, segment.target.raw) for segment in open_document(data).segments]


def without_our_notes(data):
    """As a tool that drops notes and comments saves a flagged XLIFF file."""
    return re.sub(rb'<([\w:]+) [^<>]*="qetriage"[^<>]*>[^<]*</\1>', b"", data)
