"""TMX as a table: one row for each translation of each unit. Properties become columns."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree
from translate.storage.tmx import tmxfile

from qetriage.errors import InputError
from qetriage.segment import Tag, Text
from qetriage.tables.files import opened
from qetriage.tables.table import Table
from qetriage.tables.xml import language_of, read_xml
from qetriage.text import languages, prose

_COLUMNS = ("id", "pair", "source", "target")
_MAX_PROPERTIES = 100


def read_tmx(path: Path) -> Table:
    root = _parse(path)
    header = root.find("{*}header")
    source_language = "" if header is None else header.get("srclang", "")
    records, lines, tagged = [], [], []
    for element in root.iter("{*}tu"):
        variants = element.findall("{*}tuv")
        if not variants:
            continue
        source = _source_variant(variants, element.get("srclang", source_language))
        source_text = prose.extract(list(_parts(source.find("{*}seg"))))
        for target in (variant for variant in variants if variant is not source):
            target_text = prose.extract(list(_parts(target.find("{*}seg"))))
            pair = f"{language_of(source)}:{language_of(target)}"
            cells = element.get("tuid", ""), pair, source_text.raw, target_text.raw
            records.append(
                _properties(element) | _properties(target) | dict(zip(_COLUMNS, cells, strict=True))
            )
            lines.append(target.sourceline)
            tagged.append((source_text, target_text))
    names = list(dict.fromkeys((*_COLUMNS, *(name for record in records for name in record))))
    names = names[: len(_COLUMNS) + _MAX_PROPERTIES]
    return Table(path, names, [[record.get(name, "") for name in names] for record in records], lines, tagged)


def stream_units(path: Path) -> Iterator[list[tuple[str, Text]]]:
    """Each unit's languages and texts, the source first. The file may be of any size."""
    source_language = None
    with opened(path) as stream:
        elements = etree.iterparse(stream, tag=("{*}header", "{*}tu"), resolve_entities=False)
        try:
            for _, element in elements:
                if etree.QName(element).localname == "header":
                    source_language = element.get("srclang", "")
                    continue
                source_language = source_language or ""
                yield _texts(path, element, element.get("srclang", source_language))
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]
        except etree.XMLSyntaxError as error:
            cause = " ".join(error.msg.split()).partition(", line ")[0]
            where = f"{path}: line {max(error.lineno, 1)}"
            raise InputError(f"{where} is not well-formed XML ({cause}). Export it again") from error
    if source_language is None and etree.QName(elements.root).localname != "tmx":
        raise InputError(f"{path}: is XML, but not TMX. Export it again as TMX")


def _texts(path: Path, unit: etree._Element, source_language: str) -> list[tuple[str, Text]]:
    if next(unit.iter(etree.Entity), None) is not None:
        raise InputError(
            f"{path}: line {unit.sourceline} uses an XML entity of its own. Export it without them"
        )
    variants = list(unit.iterchildren("{*}tuv"))
    if variants:
        variants.insert(0, variants.pop(variants.index(_source_variant(variants, source_language))))
    return [(language_of(each), prose.extract(list(_parts(each.find("{*}seg"))))) for each in variants]


def _parse(path: Path) -> etree._Element:
    try:
        return read_xml(path, lambda data: tmxfile.parsestring(data).document.getroot())
    except (AssertionError, AttributeError) as error:
        raise InputError(f"{path}: is XML, but not TMX. Export it again as TMX") from error


def _source_variant(variants: list[etree._Element], language: str) -> etree._Element:
    def fit(variant: etree._Element) -> tuple[bool, bool]:
        tag = language_of(variant)
        return tag == languages.normalise(language), languages.primary(tag) == languages.primary(language)

    return max(variants, key=fit)


def _properties(element: etree._Element) -> dict[str, str]:
    found = {prop.get("type", "").lower(): prop.text or "" for prop in element.iterfind("{*}prop")}
    return {name.removeprefix("x-"): value for name, value in found.items()}


def _parts(element: etree._Element | None) -> Iterator[str | Tag]:
    """Native code is keyed by its kind alone, because tools number it differently on the two sides."""
    if element is None:
        return
    yield element.text or ""
    for child in element:
        name = etree.QName(child).localname if isinstance(child.tag, str) else None
        if name == "hi":
            yield from _parts(child)
        elif name:
            markup = etree.tostring(child, encoding="unicode", with_tail=False)
            yield Tag(name, markup, "open" if name == "bpt" else "close" if name == "ept" else "standalone")
        yield child.tail or ""
