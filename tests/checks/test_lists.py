import pytest

from qetriage.checks import CheckOptions, load_accept_list, load_glossary, load_terms, run_checks
from qetriage.errors import InputError
from qetriage.segment import Pair, Segment
from qetriage.text import prose

TBX_2 = """<martif><text><body><termEntry><langSet xml:lang="en"><tig><term>key</term></tig></langSet>
<langSet xml:lang="ru-RU"><ntig><termGrp><term>клавиша</term></termGrp></ntig></langSet>
</termEntry></body></text></martif>"""
TBX_3 = """<tbx xmlns="urn:iso:std:iso:30042:ed-2"><text><body><conceptEntry>
<langSec xml:lang="en"><termSec><term>key</term></termSec></langSec>
<langSec xml:lang="ru"><termSec><term>клавиша</term></termSec><termSec><term>ключ</term>
<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></termSec></langSec>
</conceptEntry></body></text></tbx>"""


def written(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path / name


def segment(source, target):
    return Segment("1", Pair("en-US", "ru"), prose.extract(source), prose.extract(target))


@pytest.mark.parametrize(
    ("name", "text", "check"),
    [
        ("g.tbx", TBX_2, "glossary"),
        ("g.tbx", TBX_3, "forbidden-term"),
        ("g.csv", "Source,Target\nkey,клавиша|кнопка\n", "glossary"),
        ("g.csv", "key,клавиша\n", "glossary"),
        ("g.csv", "Our terms\n\nID;English;German;Russian\n1;key;Taste;клавиша\n", "glossary"),
        ("g.tsv", "pair\tsource\ttarget\nen-ru\tkey\tклавиша\nen-uk\tkey\tключ\n", "glossary"),
        ("g.csv", "en,ru,status\nkey,клавиша,\nkey,ключ,forbidden\n", "forbidden-term"),
    ],
    ids=["tbx-2", "tbx-3", "sides", "no-header", "language-names", "pairs", "status"],
)
def test_glossaries_allow_for_inflection(tmp_path, name, text, check):
    options = CheckOptions(glossary=load_glossary(written(tmp_path, name, text)))
    assert run_checks(segment("Press the keys.", "Нажмите эти клавиши."), options) == []
    assert run_checks(segment("Press the keyboard.", "Нажмите клавиатуру."), options) == []
    assert [found.id for found in run_checks(segment("Press the keys.", "Нажмите ключи."), options)] == [
        check
    ]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("g.csv", "a,b,c,d\ne,f,g,h\n", "no header"),
        ("g.csv", "", "no term"),
        ("g.csv", "Term,Definition\nkey,what you press\n", "no term"),
        ("g.tbx", "<html/>", "no term"),
        ("g.tbx", "<a", "well-formed"),
    ],
)
def test_a_useless_glossary_is_refused(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=cause):
        load_glossary(written(tmp_path, name, text))


def test_terms_come_one_a_line_or_in_a_column(tmp_path):
    assert load_terms(written(tmp_path, "t.txt", "# Products\n Acme, Inc. \r\n\nC#\n")).terms == (
        "Acme, Inc.",
        "C#",
    )
    assert load_terms(written(tmp_path, "t.csv", "Term;Note\nAcme;ours\n")).terms == ("Acme",)


def test_an_accepted_pair_stays_accepted_until_its_text_changes(tmp_path):
    accepted = load_accept_list(written(tmp_path, "a.csv", "source,target\nHi %s!,Привет  %s!\nBye,Пока\n"))
    assert accepted.accepts(segment("Hi %s!", "Привет %s!"))
    assert accepted.accepts(segment("<b>Bye</b>", "<b>Пока</b>"))
    assert not accepted.accepts(segment("Hi %s!", "Привет!"))
