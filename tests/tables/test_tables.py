import csv
import gzip
import io
import math

import pytest

from qetriage import tables
from qetriage.errors import InputError

ROWS = [['He said "no", twice.', "Er sagte zweimal „nein“."], ["Size", "Größe für Türen"]]
TSV = "pair\tsource\ttarget\n" + "".join(f"en-de\t{source}\t{target}\n" for source, target in ROWS)
TMX = """<tmx version="1.4"><header srclang="en"/><body><tu tuid="a"><prop type="x-da">80</prop>
<tuv xml:lang="de"><seg>Die <bpt i="1">&lt;b&gt;</bpt>Tür<ept i="1">&lt;/b&gt;</ept></seg></tuv>
<tuv xml:lang="en-US"><seg>The door</seg></tuv><tuv xml:lang="fr"><seg>La porte</seg></tuv>
</tu></body></tmx>"""


def quoted(separator):
    buffer = io.StringIO()
    rows = [["Pair", " SOURCE", "Target"], *(["en-de", *row] for row in ROWS)]
    csv.writer(buffer, delimiter=separator).writerows(rows)
    return buffer.getvalue()


def read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return tables.read_table(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.tsv", TSV),
        ("t.TSV.gz", gzip.compress(TSV.encode(), mtime=0)),
        ("t.tsv", "Job 12, final\n\n" + TSV.replace("\n", "\t\r\n\t\t\r\n")),
        ("t.csv", quoted(",").encode("utf-8-sig")),
        ("t.csv", quoted(";").encode("cp1252")),
        ("t.txt", quoted("\t").encode("utf-16")),
    ],
    ids=["plain", "gzip", "title-and-empty-rows", "bom", "european-excel", "excel-unicode-text"],
)
def test_tables_as_people_save_them(tmp_path, name, content):
    segments = read(tmp_path, name, content).segments()
    assert [[segment.source.prose, segment.target.prose] for segment in segments] == ROWS


def test_short_utf8_is_never_taken_for_another_encoding(tmp_path):
    (tmp_path / "t").write_text(
        "source,target\nRaster Field,Campo Raster\nNo action selected.,Nenhuma ação selecionada.", "utf-8"
    )
    assert "ação" in tables.read_table(tmp_path / "t", ["target"]).column("target")[1]


def test_quotes_in_tsv_are_text(tmp_path):
    table = read(tmp_path, "t.tsv", 'pair\tsource\ttarget\n\nen-de\t"Go"\t"Los\nen-de\ta\tb"\n')
    assert (table.column("source"), table.column("target"), table.lines) == (
        ['"Go"', "a"],
        ['"Los', 'b"'],
        [3, 4],
    )


def test_numbers(tmp_path):
    header = "pair;source;target;da\n"
    numbers = read(tmp_path, "t.csv", header + "en-de;a;b;72,5\nen-de;a;b;1,250\nen-de;a;b;\n").numbers("da")
    assert numbers[:2] == [72.5, 1.25]
    assert math.isnan(numbers[2])
    with pytest.raises(InputError, match=r"line 2.*decimal or thousands"):
        read(tmp_path, "t.csv", header + "en-de;a;b;1,250\n").numbers("da")


def test_tmx_gives_a_row_for_each_translation(tmp_path):
    table = read(tmp_path, "t.tmx", TMX)
    found = [(str(segment.pair), segment.source.prose, segment.target.prose) for segment in table.segments()]
    assert found == [("en-US-de", "The door", "Die Tür"), ("en-US-fr", "The door", "La porte")]
    assert table.numbers("da") == [80, 80]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.tsv", "", "is empty"),
        ("t.tsv", "pair\tsource\n", "no column 'target'"),
        ("t.tsv", "pair\tsource\ttarget\tTarget\n", "2 columns named"),
        ("t.tsv", TSV + "en-de\tonly a source\n", "line 4 has 2 cells"),
        ("t.tsv", TSV + "Total\ta\tb\n", "line 4: 'Total' is not a language pair"),
        ("t.csv", "pair,source,target\nen-de,Yes, please,Ja\n", "line 2 has 4 cells"),
        ("t.csv", 'pair,source,target\nen-de,"open,Ja\n', "line 2 has a quote"),
        ("t.tsv.gz", gzip.compress(TSV.encode(), mtime=0)[:-12], "damaged"),
        ("t.xlsx", b"PK\x03\x04", "workbook"),
        ("t.tmx", TMX[:-20], "not well-formed"),
        ("t.tmx", "<html/>", "not TMX"),
        ("t.tmx", '<!DOCTYPE tmx [<!ENTITY d "door">]>' + TMX.replace("door", "&d;"), "entities"),
    ],
    ids=lambda value: value if isinstance(value, str) and 0 < len(value) < 20 else "",
)
def test_bad_tables_name_the_file_and_the_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read(tmp_path, name, content).segments()


def test_the_size_limit_counts_unpacked_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr("qetriage.tables.files.MAX_BYTES", 1000)
    with pytest.raises(InputError, match="larger than"):
        read(tmp_path, "t.tsv.gz", gzip.compress(TSV.encode() * 50))


def test_written_text_is_never_a_formula():
    rows = [["=1+1", "@x", "-2.5", -3, None, "a\tb\nc"]]
    written = list(csv.reader(io.StringIO(tables.write_csv("abcdef", rows).decode("utf-8-sig"))))
    assert written[1] == ["'=1+1", "'@x", "-2.5", "-3", "", "a\tb\nc"]
    assert tables.write_tsv("abcdef", rows).decode().splitlines()[1] == " =1+1\t @x\t-2.5\t-3\t\ta b c"


@pytest.mark.parametrize(
    ("language", "word", "encoding"),
    [
        ("pl", "łódź i książka", "cp1250"),
        ("fr", "Café Crème", "cp1252"),
        ("fr", "été", "mac-roman"),
        ("ru", "лодка", "cp1251"),
    ],
)
def test_each_code_page_keeps_its_letters(tmp_path, language, word, encoding):
    table = read(tmp_path, "t.csv", f"pair;source;target\r\nen-{language};word;{word}\r\n".encode(encoding))
    assert table.column("target") == [word]
