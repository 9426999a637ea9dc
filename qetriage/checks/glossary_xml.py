"""The concepts in TBX 2 and 3, in any dialect, and in MultiTerm's XML.

translate-toolkit's own store reads neither TBX 3 nor the `ntig` that MultiTerm and Microsoft write.
"""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from qetriage.checks.glossary import Concept, Term
from qetriage.checks.glossary_status import judged, objection
from qetriage.tables.xml import language_of, read_xml

_ENTRIES = ("{*}termEntry", "{*}conceptEntry", "{*}conceptGrp", "{*}entry")


def xml_concepts(path: Path) -> list[Concept]:
    return [tuple(_terms(entry, "", [])) for entry in read_xml(path).iter(*_ENTRIES)]


def _terms(group: etree._Element, language: str, objections: list[str]) -> Iterator[Term]:
    """What is said of an entry, a language or a group holds for every term inside it."""
    named = group.find("{*}language")
    language = language_of(group if named is None else named) or language
    objections = [*objections, objection("flags", group.get("weblate-flags", ""))]
    holders = []
    for child in group.iterchildren(etree.Element):
        if next(child.iter("{*}term"), None) is not None:
            holders.append(child)
        else:
            fields = (field for field in child.iter(etree.Element) if field.text)
            objections += (
                objection(each.get("type") or etree.QName(each).localname, each.text) for each in fields
            )
    objections = list(set(objections))
    for child in holders:
        if etree.QName(child).localname != "term":
            yield from _terms(child, language, objections)
        elif text := " ".join("".join(child.itertext()).split()):
            yield judged(Term(language, text), objections)
