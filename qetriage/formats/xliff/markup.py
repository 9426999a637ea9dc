"""Splices that set attributes and add or remove elements, each with an exact inverse."""

import re
from collections.abc import Sequence
from xml.parsers import expat

from qetriage.formats.flagging.splice import Splice, insertion
from qetriage.formats.xliff.tree import MEMOQ, Element

_WHITE_SPACE = b" \t\r\n"


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("\r", "&#13;")


def prefix_for(element: Element, namespace: str) -> str | None:
    return next(
        (f"{prefix}:" for prefix, bound in element.scope.items() if prefix and bound == namespace), None
    )


def vendor_name(element: Element, namespace: str, usual_prefix: str) -> tuple[str, str]:
    """A prefix for that namespace inside `element`, and the declaration that it needs, if any."""
    prefix = prefix_for(element, namespace)
    return (prefix, "") if prefix else (f"{usual_prefix}:", f' xmlns:{usual_prefix}="{namespace}"')


def spelled_value(element: Element, name: str) -> str | None:
    attribute = _find_attribute(element, name)
    return attribute[2][1:-1].decode("utf-8") if attribute else None


def meaning_of(spelled: str) -> str | None:
    """What an attribute value from an untrusted record stands for; None if it is not one."""
    values: list[str] = []
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda _, attributes: values.append(attributes["b"])
    try:
        parser.Parse('<a b="{}"/>'.format(spelled.replace('"', "&quot;")), True)
    except expat.ExpatError:
        return None
    return values[0]


def set_attribute(element: Element, name: str, spelled: str | None) -> list[Splice]:
    """None removes it. The quotes and the place of an attribute that is there stay as they are."""
    if attribute := _find_attribute(element, name):
        if spelled is None:
            return [Splice(*attribute.span())]
        quote, entity = ('"', "&quot;") if attribute[2].startswith(b'"') else ("'", "&apos;")
        value = spelled.replace(quote, entity).encode("utf-8")
        return [Splice(attribute.start(2) + 1, attribute.end(2) - 1, value)]
    if spelled is None:
        return []
    others = element.spelled_attributes()
    offset = others[-1].end() if others else element.start + 1 + len(element.spelled_name.encode("utf-8"))
    if name.startswith("mq:"):
        name = f"{prefix_for(element, MEMOQ)}{name.removeprefix('mq:')}"
    value_text = spelled.replace('"', "&quot;")
    return [insertion(offset, f' {name}="{value_text}"')]


def set_content(element: Element, markup: str) -> Splice:
    if element.self_closed:
        return Splice(element.end - 2, element.end, f">{markup}</{element.spelled_name}>".encode())
    return Splice(element.content_start, element.close, markup.encode("utf-8"))


def add_child(parent: Element, markup: str, after: Sequence[Element]) -> Splice:
    """Goes straight after the last of `after`, or first. No white space is added."""
    if parent.self_closed:
        return set_content(parent, markup)
    return insertion(after[-1].end if after else parent.content_start, markup)


def empty_container(container: Element | None) -> str:
    """What the record must say for `remove` to leave a container that was empty before we used it."""
    if container is None or container.children():
        return ""
    return container.name + ("/" if container.self_closed else "")


def remove(elements: Sequence[Element], containers: Sequence[str] = (), kept: str = "") -> list[Splice]:
    """Removes the elements, and those of the named containers in which nothing else is left."""
    families: dict[Element | None, list[Element]] = {}
    for element in elements:
        families.setdefault(element.parent, []).append(element)
    splices, emptied = [], []
    for parent, children in families.items():
        if (
            parent is None
            or parent.name not in containers
            or parent.name == kept
            or not _only(parent, children)
        ):
            splices += [_cut(child) for child in children]
        elif kept == f"{parent.name}/":
            splices.append(Splice(parent.content_start - 1, parent.end, b"/>"))
        else:
            emptied.append(parent)
    return splices + remove(emptied, containers, kept) if emptied else splices


def unwrap(element: Element) -> list[Splice]:
    if element.self_closed:
        return [Splice(element.start, element.end)]
    return [Splice(element.start, element.content_start), Splice(element.close, element.end)]


def _cut(element: Element) -> Splice:
    """We put no white space before what we add, so any that is there is another tool's indentation."""
    start = element.start
    while element.data[start - 1] in _WHITE_SPACE:
        start -= 1
    return Splice(start, element.end)


def _only(parent: Element, children: Sequence[Element]) -> bool:
    ordered = sorted(children, key=lambda child: child.start)
    starts = [parent.content_start, *(child.end for child in ordered)]
    ends = [*(child.start for child in ordered), parent.close]
    return not any(parent.data[start:end].strip() for start, end in zip(starts, ends, strict=True))


def _find_attribute(element: Element, name: str) -> re.Match[bytes] | None:
    if name not in element.attributes:
        return None
    for attribute in element.spelled_attributes():
        prefix, _, local = attribute[1].decode("utf-8").rpartition(":")
        if name == (
            f"mq:{local}" if prefix and element.scope.get(prefix) == MEMOQ else attribute[1].decode("utf-8")
        ):
            return attribute
    return None
