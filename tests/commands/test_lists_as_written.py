import json

import pytest

from tests.helpers.jobs import xliff
from tests.helpers.workbooks import workbook

SOURCE = "We will send the contract tomorrow."
RIGHT, WRONG = "Wir senden den Vertrag morgen.", "Wir senden den Kontrakt morgen."
TERM_CHECKS = {"glossary", "forbidden-term", "do-not-translate", "accepted"}


def save(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.fixture
def found(qetriage, here):
    """The reasons that a list gives each translation, under `score`."""

    def run(content, *rows, name="list.csv", option="--glossary", pair="en-de"):
        rows = rows or ((SOURCE, RIGHT), (SOURCE, WRONG))
        table = save(here / "rows.tsv", "source\ttarget\n" + "".join(f"{a}\t{b}\n" for a, b in rows))
        ran = qetriage("score", table, "--pair", pair, option, save(here / name, content))
        assert ran.code == 0, ran.err
        lines = map(json.loads, ran.out.splitlines())
        return [
            " ".join(each["id"] for each in line["reasons"] if each["id"] in TERM_CHECKS) for line in lines
        ]

    return run


@pytest.fixture
def summary(qetriage, here):
    def run(option, content, units=((SOURCE, WRONG),), target="de", name="list.csv"):
        job = save(here / "job.xlf", xliff(*units, target=target))
        ran = qetriage("triage", job, "--out", "out", option, save(here / name, content))
        assert ran.code == 0, ran.err
        return " ".join(ran.out.split())

    return run


PRESCRIBING = {
    "capitals": "EN,DE\nCONTRACT,VERTRAG\n",
    "identifiers": "ID,English,Deutsch,Remark\nT-1,contract,Vertrag,legal\n",
    "numbered": "No;Source (en-US);Target (de-DE)\n1;contract;Vertrag\n",
    "in-german": "Nr.;Deutsch;Englisch;Anmerkung\n1;Vertrag;contract;\n",
    "in-french": "Allemand;Anglais (États-Unis)\nVertrag;contract\n",
    "in-japanese": "英語,ドイツ語\ncontract,Vertrag\n",
    "role-and-language": "German term,English term,Definition (EN)\nVertrag,contract,a deal\n",
    "one-language-named": "English,Translation\ncontract,Vertrag\n",
    "titles": "Client,Acme\nVersion,3\n\nEnglish,German\ncontract,Vertrag\n",
    "language-columns": "Source language,Target language,Source,Target\n"
    "en,de,contract,Vertrag\nen,nl,contract,Kontrakt\n",
    "no-header": "contract,Vertrag\nit,es\nNo,Nein\nsource,Quelle\n",
    "no-header-numbered": "My terms\n1;contract;Vertrag\n2;fee;Gebühr\n",
    "typed": "My terms\ncontract = Vertrag\nfee -> Gebühr\n",
    "typed-commas": "contract, Vertrag\nfee, Gebühr\n",
    "omegat": "# Glossary in tab-separated format\nfee\tGebühr\ncontract\tVertrag\tlegal, formal\n",
    "deepl": "contract,Vertrag,en,de\ncontract,Kontrakt,en,nl\n",
    "lokalise": "term;description;casesensitive;translatable;forbidden;tags;de;de_description\n"
    "contract;;no;yes;no;;Vertrag;Kontrakt is dated\n",
    "weblate": '"location","source","target","id","fuzzy","context"\n"","contract","Vertrag","","False",""\n',
    "synonyms": 'en,de\ncontract (noun),"Abkommen; Vertrag (m.)"\n',
    "slashes": "en,de\nagreement/contract,Abkommen/Vertrag\n",
    "synonym-column": "English,German,Synonyms\ncontract,Abkommen,Vertrag\n",
    "merged-cell": "en,de\ncontract,Abkommen\n,Vertrag\n",
    "unknown-status": "en,de,status\ncontract,Vertrag,\ncontract,Kontrakt,ask Legal\n",
    "negated-status": "en,de,status\ncontract,Vertrag,Approved\ncontract,Kontrakt,not approved\n",
    "not-ticked": "en,de,Approved\ncontract,Vertrag,x\ncontract,Kontrakt,\n",
    "unnamed-status": "en,de,Validity\ncontract,Vertrag,approved\ncontract,Kontrakt,draft\n",
    "all-new": "en,de,status\ncontract,Vertrag,New\n",
    "new-beside-approved": "en,de,status\ncontract,Vertrag,Approved\ncontract,Kontrakt,New\n",
    "advice": "en,de,note\ncontract,Vertrag,do not use Kontrakt\n",
    "sheet-a-language": workbook(
        Help=[["Fill in", "both columns"]],
        nl=[["Source", "Target"], ["contract", "Kontrakt"]],
        German=[["Terms"], [], [None, "Source", "Target"], [None, "contract", "Vertrag"]],
        Old=[["en", "de"], ["contract", "Kontrakt"]],
        hidden=["Old"],
    ),
    "usage-as-domain": "en,de,Usage\ncontract,Vertrag,legal\nfee,Gebühr,UI\n",
    "who-and-when": "en,de,Approval date,Status changed by\ncontract,Vertrag,3 March,Ana\n",
    "dated-status": "en,de,status\ncontract,Vertrag,Client approved 2024-03-01\n",
    "title-beside-no-header": workbook(
        Sheet1=[["Acme terms"], [], [None, "contract", "Vertrag"], [None, "fee", "Gebühr"]]
    ),
    "sheet-without-header": workbook(Sheet1=[[None, "contract", "Vertrag"]]),
}
FORBIDDING = {
    **{
        status: f"en,de,Status\ncontract,Vertrag,preferred\ncontract,Kontrakt,{status}\n"
        for status in (
            "rejected",
            "Do not use",
            "NOT_RECOMMENDED",
            "verboten",
            "déconseillé",
            "Obsolete since 2020",
        )
    },
    "flag": "de;en;Verboten\nVertrag;contract;FALSCH\nKontrakt;contract;WAHR\n",
    "flag-in-words": "en,de,Is forbidden (yes/no)\ncontract,Vertrag,no\ncontract,Kontrakt,yes (legal)\n",
    "aside": "en,de\ncontract,Vertrag\ncontract,Kontrakt - do not use\n",
    "tick": "en,de,Do not use\ncontract,Vertrag,\ncontract,Kontrakt,x\n",
    "not-allowed": "en,de,Allowed\ncontract,Vertrag,yes\ncontract,Kontrakt,no\n",
    "column-of-terms": 'English,Approved translation,Forbidden terms\ncontract,Vertrag,"Deal, Kontrakt"\n',
    "column-a-language": "en,de,nl,Avoid (DE),Avoid (NL)\ncontract,Vertrag,contract,Kontrakt,Vertrag\n",
    "remark": "en,de,Comment\ncontract,Vertrag,\ncontract,Kontrakt,deprecated; use Vertrag\n",
    "second-sentence": "en,de,Comment\ncontract,Vertrag,\ncontract,Kontrakt,Old word. Do not use.\n",
    "usage": "en,de,Usage\ncontract,Vertrag,\ncontract,Kontrakt,forbidden\n",
    "in-brackets": "en,de\ncontract,Vertrag|Kontrakt (forbidden)\n",
    "no-header": "contract\tVertrag\ncontract\tKontrakt\tforbidden\n",
    "no-source": "en,de,status\nfee,Gebühr,\n,Kontrakt,forbidden\n",
    "one-language": "Use,Do not use\nVertrag,Kontrakt\n",
    "a-term-a-row": "Concept ID,Language,Term,Status\n"
    "1,en,contract,\n1,de,Vertrag,\n1,de,Kontrakt,deprecated\n",
    "crowdin": "Term [en],Status [en],Term [de],Note [de],Status [de]\n"
    "contract,OBSOLETE,Vertrag,,PREFERRED\ncontract,PREFERRED,Kontrakt,,NOT_RECOMMENDED\n",
    "memoq": "Entry_ID,English_Def,English,Term_Info,German_Germany_Def,"
    "German_Germany,Term_Info,German_Germany,Term_Info\n"
    "0,,contract,HalfPrefix,,Vertr|ag,CasePermissive;HalfPrefix,Kontrakt,CasePermissive;NonTerm\n",
    "phrase": workbook(
        Sheet=[
            ["CID", "TID", "en", "status", "forbidden", "TID", "de_de", "status", "forbidden", "preferred"],
            ["c1", "a", "contract", "Approved", False, "b", "Kontrakt", "Approved", True, False],
            ["c1", None, None, None, None, "c", "Vertrag", "Approved", False, False],
        ]
    ),
    "sheet": workbook(
        Terms=[["en", "de"], ["contract", "Vertrag"]], Forbidden=[["en", "de"], ["contract", "Kontrakt"]]
    ),
}


@pytest.mark.parametrize("name", PRESCRIBING)
def test_a_glossary_prescribes_its_term(found, name):
    assert found(PRESCRIBING[name]) == ["", "glossary"]


@pytest.mark.parametrize("name", FORBIDDING)
def test_a_glossary_forbids_its_term(found, name):
    assert found(FORBIDDING[name]) == ["", "forbidden-term"]


@pytest.mark.parametrize("remark", ["Do not use (Kontrakt)", "Kontrakt - avoid", "not Kontrakt (deprecated)"])
def test_a_remark_that_may_speak_of_another_word_forbids_nothing_and_is_named(found, summary, remark):
    glossary = f"en,de,Comment\ncontract,Vertrag,{remark}\n"
    assert found(glossary) == ["", ""]
    assert remark in summary("--glossary", glossary)


def test_a_header_that_is_not_understood_is_not_read_as_terms(qetriage, here):
    glossary = save(here / "list.csv", "English,German (old),German (new)\ncontract,Kontrakt,Vertrag\n")
    ran = qetriage(
        "triage", save(here / "job.xlf", xliff((SOURCE, RIGHT))), "--check", "--glossary", glossary
    )
    assert ran.code and "no header names the columns" in ran.err


def test_check_warns_of_a_glossary_for_another_pair(qetriage, here):
    glossary = save(here / "list.csv", "en,fr\ncontract,contrat\n")
    ran = qetriage(
        "triage", save(here / "job.xlf", xliff((SOURCE, RIGHT))), "--check", "--glossary", glossary
    )
    assert ran.code == 0 and "list.csv has no terms for en-de" in ran.err


def test_a_list_may_open_with_word(found):
    row = ("Open Word now.", "Öffne jetzt Wort.")
    assert found("Word\nExcel\n", row, option="--do-not-translate") == ["do-not-translate"]


def tbx(kontrakt):
    return f"""<martif><text><body><termEntry>
    <langSet xml:lang="en"><tig><term>contract</term></tig></langSet>
    <langSet xml:lang="de"><tig><term>Vertrag</term><termNote type="forbidden">false</termNote>
    <termNote type="processStatus">unprocessed</termNote></tig>{kontrakt}</langSet>
    </termEntry></body></text></martif>"""


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (tbx('<tig><term>Kontrakt</term><termNote type="forbidden">true</termNote></tig>'), "forbidden-term"),
        (tbx('<tig><term>Kontrakt</term><termStatus>notRecommended</termStatus></tig>'), "forbidden-term"),
        (tbx('<tig><term>Kontrakt</term><termNote type="status">proposed</termNote></tig>'), "glossary"),
        (
            tbx('<ntig><termGrp><term>Kontrakt</term></termGrp><descripGrp><descrip type="Usage status">'
                "Rejected</descrip></descripGrp></ntig>"),
            "forbidden-term",
        ),
        (
            """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:min="http://www.tbxinfo.net/ns/min"><conceptEntry>
            <langSec xml:lang="en"><termSec><term>contract</term></termSec></langSec><langSec xml:lang="de">
            <termSec><term>Vertrag</term><min:administrativeStatus>preferredTerm-admn-sts
            </min:administrativeStatus>
            </termSec><termSec><term>Kontrakt</term><min:administrativeStatus>supersededTerm-admn-sts
            </min:administrativeStatus></termSec></langSec></conceptEntry></tbx>""",
            "forbidden-term",
        ),
        (
            """<martif><termEntry weblate-flags="exact-match, forbidden, terminology">
            <langSet xml:lang="en"><tig><term>contract
            </term></tig></langSet><langSet xml:lang="de"><tig><term>Kontrakt</term></tig></langSet>
            </termEntry></martif>""",
            "forbidden-term",
        ),
        (
            """<mtf><conceptGrp><languageGrp><language type="English" lang="EN-GB"/>
            <termGrp><term>contract</term>
            </termGrp></languageGrp><languageGrp><language type="German" lang="DE"/>
            <termGrp><term>Vertrag</term>
            </termGrp><termGrp><term>Kontrakt</term><descripGrp><descrip type="Status">not allowed</descrip>
            </descripGrp></termGrp></languageGrp></conceptGrp></mtf>""".encode("utf-16"),
            "forbidden-term",
        ),
    ],
    ids=["phrase", "tbx-min", "unknown", "ntig", "tbx-3-tags", "weblate", "multiterm"],
)  # fmt: skip
def test_a_status_counts_wherever_xml_puts_it(found, text, reason):
    assert found(text, name="terms.xml") == ["", reason]


def test_a_forbidden_row_leaves_its_source_alone(found):
    rows = [(RIGHT, SOURCE), (WRONG, SOURCE)]
    assert found(FORBIDDING["rejected"], *rows, pair="de-en") == ["", ""]


def test_a_forbidden_term_is_not_excused_by_the_approved_one_inside_it(found):
    glossary = "en,de,avoid\ncontract,Vertrag,Vertragswerk\nbank account,Konto der Bank,Konto\n"
    rows = [(SOURCE, "Wir senden das Vertragswerk morgen."), ("The bank account.", "Das Konto der Bank.")]
    assert found(glossary, *rows) == ["forbidden-term", ""]


def test_capitals_make_an_abbreviation_only_of_a_short_term(found):
    rows = [("It works.", "Das geht."), ("Ask IT.", "Frag die Technik."), ("Pay the fee.", "Zahl den Preis.")]
    assert found("en,de\nIT,EDV\nFEE,GEBÜHR\n", *rows) == ["", "glossary", "glossary"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("l.csv", "Smart Hub\nAcme, Inc.\n"),
        ("l.csv", "Acme\nSmart Hub\nName\n"),
        ("l.csv", "1;Smart Hub;ours\n2;Acme;theirs\n"),
        ("l.csv", "Our brands\n\nNo.,Product name,Comment\n1,Smart Hub,ours\n"),
        ("l.txt", "Do not translate:\n- Smart Hub\n"),
        ("l.xlsx", workbook(Sheet=[["Smart Hub"], ["Acme"]])),
        ("l.csv", "Smart Hub,brand\nAcme,brand\n"),
        ("l.xlsx", workbook(Sheet=[["Our list"], [None, "Smart Hub"], [None, "Acme"]])),
    ],
    ids=["commas", "one-column", "numbered", "header", "bullets", "workbook", "kinds", "title"],
)
def test_terms_to_keep(found, name, content):
    rows = [("Open Smart Hub.", "Öffne Smart Hub."), ("Open Smart Hub.", "Öffne die Zentrale.")]
    rows.append(("Product name", "Produktbezeichnung"))
    assert found(content, *rows, name=name, option="--do-not-translate") == ["", "do-not-translate", ""]


@pytest.mark.parametrize(
    "content",
    [
        f"{SOURCE};{WRONG}\n",
        f"Deutsch,English\n{WRONG},{SOURCE}\n",
        workbook(Sheet=[["Source (EN)", "Target (DE)"], [SOURCE, WRONG]]),
    ],
    ids=["no-header", "languages", "workbook"],
)
def test_accept_lists(found, content):
    assert found(content, option="--accept") == ["", "accepted"]


def test_the_summary_says_what_was_read(summary, here):
    said = summary("--glossary", FORBIDDING["rejected"] + "fee,Gebühr,\nfee,Entgelt,ask Legal\n")
    assert "list.csv: 3 terms for en-de, 1 forbidden." in said
    assert "left out 1 term for en-de whose status neither approves nor forbids (“ask Legal”)" in said
    [read] = json.loads((here / "out" / "job.xlf.qe.json").read_bytes())["summary"]["lists"]["read"]
    assert (read["terms"], read["forbidden"], read["unapproved"]) == (3, 1, 1)


def test_a_glossary_with_nothing_for_the_pair_is_named(summary, qetriage, here):
    notice = "list.csv has no terms for en-de, so none was checked. Its languages are en, fr."
    assert notice in summary("--glossary", "en,fr\ncontract,contrat\n")
    table = save(here / "t.csv", f"pair,source,target\nen-de,{SOURCE},{WRONG}\n")
    assert notice in qetriage("score", table, "--glossary", "list.csv").err


@pytest.mark.parametrize(
    ("term", "encoding", "target"),
    [
        ("Café Crème", "cp1252", "de"),
        ("Café Crème", "mac-roman", "fr"),
        ("Müller Größe", "mac-roman", "de"),
        ("Łódź Świętą", "cp1250", "pl"),
        ("Яндекс", "cp1251", "ru"),
    ],
)
def test_a_short_list_is_read_in_a_code_page_of_the_job(summary, here, term, encoding, target):
    units = [(f"We like {term} a lot.", "Xyz abc def.")]
    said = summary("--do-not-translate", f"{term}\r\n".encode(encoding), units, target)
    assert "list.csv is not Unicode, and was read as" in said
    assert f"“{term}” must stay" in (here / "out" / "job.xlf").read_text("utf-8")
