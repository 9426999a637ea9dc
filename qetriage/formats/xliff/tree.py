"""Elements that know their place in the file's bytes."""

import re
from collections.abc import Iterator

SDL = "http://sdl.com/FileTypes/SdlXliff/1.0"
MEMOQ = "MQXliff"
PHRASE = "http://www.memsource.com/mxlf/2.0"

_TAG = re.compile(rb"""<[^"'>]*+(?:(?:"[^"]*+"|'[^']*+')[^"'>]*+)*+>""")
_TAG_NAME = re.compile(rb"<([^\s/>]+)")
_ATTRIBUTE = re.compile(rb"""\s++([^\s=/>]++)\s*+=\s*+("[^"]*+"|'[^']*+')""")


class Element:
    """Names are local for XLIFF's own namespaces, and carry a fixed prefix for known vendors'."""

    __slots__ = ("attributes", "close", "content", "data", "name", "parent", "scope", "start")

    def __init__(
        self,
        name: str,
        attributes: dict[str, str],
        parent: "Element | None",
        scope: dict[str, str],
        data: bytes,
        start: int,
    ) -> None:
        self.name = name
        self.attributes = attributes
        self.parent = parent
        self.scope = scope  # the file's prefix for each namespace; "" is the default namespace
        self.data = data
        self.start = start
        self.close = start  # where the end tag starts; for `<a/>`, where the element ends
        self.content: list[str | Element] = []

    def get(self, attribute: str, default: str = "") -> str:
        return self.attributes.get(attribute, default)

    def inherited(self, attribute: str, below: "Element | None" = None) -> str:
        element: Element | None = self
        while element is not None and element is not below:
            if attribute in element.attributes:
                return element.attributes[attribute]
            element = element.parent
        return ""

    def ancestors(self) -> Iterator["Element"]:
        element = self.parent
        while element is not None:
            yield element
            element = element.parent

    def children(self, *names: str) -> list["Element"]:
        return [
            child
            for child in self.content
            if not isinstance(child, str) and (not names or child.name in names)
        ]

    def find(self, name: str) -> "Element | None":
        for child in self.content:
            if not isinstance(child, str) and child.name == name:
                return child
        return None

    def path(self, *names: str) -> list["Element"]:
        found = [self]
        for name in names:
            found = [child for element in found for child in element.children(name)]
        return found

    def descendants(self) -> Iterator["Element"]:
        for child in self.children():
            yield child
            yield from child.descendants()

    @property
    def text(self) -> str:
        return "".join(part if isinstance(part, str) else part.text for part in self.content)

    @property
    def content_start(self) -> int:
        return self._match(_TAG).end()

    @property
    def self_closed(self) -> bool:
        return self.data.startswith(b"/>", self.content_start - 2)

    @property
    def end(self) -> int:
        return self.content_start if self.self_closed else self.data.index(b">", self.close) + 1

    @property
    def spelled_name(self) -> str:
        return self._match(_TAG_NAME)[1].decode("utf-8")

    @property
    def prefix(self) -> str:
        """What to put before a name to have it in this element's namespace."""
        return "".join(self.spelled_name.rpartition(":")[:2])

    def markup(self) -> str:
        return self.data[self.start : self.end].decode("utf-8")

    def tags(self) -> tuple[str, str]:
        """A start tag and an end tag, also for `<a/>`."""
        opening = self.data[self.start : self.content_start].decode("utf-8")
        return opening[:-2] + ">" if self.self_closed else opening, f"</{self.spelled_name}>"

    def spelled_attributes(self) -> list[re.Match[bytes]]:
        """Each with the space before it; the groups are its name and its value in quotes."""
        found, offset = [], self._match(_TAG_NAME).end()
        while attribute := _ATTRIBUTE.match(self.data, offset):
            found.append(attribute)
            offset = attribute.end()
        return found

    def _match(self, pattern: re.Pattern[bytes]) -> re.Match[bytes]:
        match = pattern.match(self.data, self.start)
        assert match, "expat has accepted this tag"
        return match
