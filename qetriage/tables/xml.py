"""What TMX and TBX have in common."""

from collections.abc import Callable
from pathlib import Path

from lxml import etree
from translate.misc.xml_helpers import parse_xml

from qetriage.errors import InputError
from qetriage.tables.files import read_bytes
from qetriage.text import languages


def read_xml(path: Path, parse: Callable[[bytes], etree._Element] = parse_xml) -> etree._Element:
    try:
        root = parse(read_bytes(path))
    except (etree.XMLSyntaxError, LookupError, ValueError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{path}: is not well-formed XML ({cause}). Export it again") from error
    # They are never expanded, so their text would be missing.
    if next(root.iter(etree.Entity), None) is not None:
        raise InputError(f"{path}: uses XML entities of its own. Export it again without them")
    return root


def language_of(element: etree._Element) -> str:
    return languages.normalise(
        element.get("{http://www.w3.org/XML/1998/namespace}lang") or element.get("lang", "")
    )
