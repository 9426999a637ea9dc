"""A source or target element as text and tags, and back."""

import re

from qetriage.formats.xliff.markup import escape
from qetriage.formats.xliff.tree import Element
from qetriage.segment import Parts, Tag

_WRAPPING = ("g", "pc")
_OPENING = ("bpt", "bx", "sc")
_CLOSING = ("ept", "ex", "ec")
_STANDALONE = ("x", "ph", "it", "ut")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_CODE_POINT = re.compile("[0-9A-Fa-f]{1,4}")


def read_parts(element: Element | None) -> list[str | Tag]:
    """Annotations are looked through, and tracked deletions are left out."""
    parts: list[str | Tag] = []
    for child in element.content if element else ():
        if isinstance(child, str):
            parts.append(child)
        elif child.name in _WRAPPING:
            parts += _wrapped(child)
        elif child.name in _OPENING:
            parts.append(Tag(f"<{_code_id(child)}>", child.markup(), "open"))
        elif child.name in _CLOSING:
            parts.append(Tag(f"</{_code_id(child)}>", child.markup(), "close"))
        elif child.name in _STANDALONE:
            parts.append(Tag(f"<{_code_id(child)}/>", child.markup()))
        elif child.name == "cp":
            if _CODE_POINT.fullmatch(child.get("hex").lstrip("0") or "0"):
                parts.append(_SURROGATE.sub("\ufffd", chr(int(child.get("hex") or "0", 16))))
        elif child.name in ("mrk", "sm", "em"):
            parts += [] if _is_deletion(child) else read_parts(child)
        elif child.name.startswith("other:") or ":" not in child.name:
            parts += _foreign(child)
        else:
            parts += read_parts(child)
    return parts


def plain_text(element: Element | None) -> str:
    return "".join(part for part in read_parts(element) if isinstance(part, str))


def is_protected(element: Element | None) -> bool:
    """Whether all its text stands inside annotations that forbid translating it."""
    if element is None or all(isinstance(part, str) for part in element.content):
        return False
    shielded = [
        child
        for child in element.children("mrk")
        if child.get("mtype") == "protected" or child.get("translate") == "no"
    ]
    covered = "".join("".join(map(plain_text, shielded)).split())
    return bool(covered) and covered == "".join(plain_text(element).split())


def is_entangled(element: Element | None) -> bool:
    """Whether it holds comments, tracked changes or locked content, which are defined elsewhere."""
    return element is not None and any(
        (inner.name in ("mrk", "sm", "em") and inner.get("mtype") not in ("seg", "term", "protected"))
        or is_locked_content(inner)
        for inner in element.descendants()
    )


def write_parts(parts: Parts, code_point_tag: str) -> str:
    """XLIFF 2 has a tag for the characters that XML forbids. In 1.2 they are dropped."""

    def spell(character: re.Match[str]) -> str:
        return f'<{code_point_tag} hex="{ord(character[0]):04X}"/>' if code_point_tag else ""

    return "".join(
        _NOT_IN_XML.sub(spell, escape(_SURROGATE.sub("\ufffd", part)))
        if isinstance(part, str)
        else part.markup
        for part in parts
    )


def is_locked_content(code: Element) -> bool:
    return code.get("xid").startswith("lockTU_")


def _code_id(code: Element) -> str:
    if is_locked_content(code):
        return "locked"  # Trados numbers each occurrence afresh, so source and target never agree
    named = code.get("startRef") or code.get("rid") or code.get("id")
    return named or code.get("equiv-text") or code.text or code.name


def _wrapped(code: Element) -> list[str | Tag]:
    """Trados cuts a `g` into pieces around tracked changes, and marks the ends that are not real."""
    opening, closing = code.tags()
    parts = read_parts(code)
    if code.get("sdl:start") != "false":
        parts.insert(0, Tag(f"<{code.get('id')}>", opening, "open"))
    if code.get("sdl:end") != "false":
        parts.append(Tag(f"</{code.get('id')}>", closing, "close"))
    return parts


def _foreign(element: Element) -> list[str | Tag]:
    """HTML that some tools put straight into a segment, against the schema."""
    name = element.name.rpartition(":")[2]
    if not element.content:
        return [Tag(f"<{name}/>", element.markup())]
    opening, closing = element.tags()
    return [Tag(f"<{name}>", opening, "open"), *read_parts(element), Tag(f"</{name}>", closing, "close")]


def _is_deletion(mark: Element) -> bool:
    return (
        mark.get("mtype") in ("x-sdl-deleted", "x-sdl-feedback-deleted")
        or mark.get("mq:tctype") == "del"
        or mark.get("other:trackChanges") == "del"
    )
