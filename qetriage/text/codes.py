"""Finds what is not prose in a segment: inline tags, HTML, placeholders and ICU message syntax."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from qetriage.segment import TAG_MARK, Code, Tag

INLINE_HTML = re.compile(
    "a|abbr|b|bdi|bdo|big|cite|code|del|dfn|em|font|i|ins|kbd|mark|q|s|samp|small|span|strike|strong|sub|sup|"
    "tt|u|var|wbr"
)
# Names that are also words in angle brackets ("<title>", "<option>") need an end tag or an attribute.
_KNOWN_HTML = re.compile(
    f"{INLINE_HTML.pattern}|blockquote|br|dd|div|dl|dt|h[1-6]|hr|img|li|ol|p|pre|tbody|td|th|thead|tr|ul"
)
_VALUE = rf"""(?:"[^"<{TAG_MARK}]*+"|'[^'<{TAG_MARK}]*+'|[^\s"'<>{TAG_MARK}]++)"""
_ATTRIBUTE = rf"\s++[\w:@.…-]++(?:\s*+=\s*+{_VALUE})?+"
_HTML = (
    rf"<(?P<end>/)?(?P<name>[A-Za-z][A-Za-z0-9:_-]*+|[0-9]{{1,2}})(?P<attributes>(?:{_ATTRIBUTE})*+)"
    r"\s*+(?P<empty>/)?>"
)
_WIDTH = r"[-+#0']{0,3}[0-9*]{0,3}(?:\.[0-9*]{1,2})?(?:hh|ll|[hlzL])?"
_PRINTF = "|".join(
    (
        rf"%(?:\([\w.-]{{1,80}}\)|<\w{{1,80}}>|[0-9]{{1,2}}\$){_WIDTH}[sdifuxXoeEgGcpraS@]",
        r"%(?:[0-9]\$)?#@\w{1,80}@",
        r"(?<![0-9])%[A-Za-z_][A-Za-z0-9_.]{2,60}%(?![A-Za-z%@(])",
        # After a number, "%" is a percent sign: "100%ig", "50 %de".
        r"(?<![0-9])%(?:ll?|z)?[sd@](?:(?<![0-9]\s%[sd])|(?![a-z]))",
        rf"(?<![0-9])(?!(?<=[0-9]\s)%-)%{_WIDTH}[sdifuxXgcr@](?![a-zà-ž])",
    )
)
_FORMAT = (
    r"(?:(?<=[0-9]):|[:!](?=[^\s{}]{0,60}\}| ?[%<>^0-9.,])|,-?[0-9]|"
    r",\s*(?:number|date|time|duration|ordinal|spellout)\b)"
)
_BRACES = "|".join(
    (
        rf"\{{\{{\{{[^{{}}{TAG_MARK}]{{1,100}}\}}\}}\}}",
        rf"\$?\{{\{{[^{{}}{TAG_MARK}]{{1,200}}\}}\}}",
        rf"\{{%[^{{}}{TAG_MARK}]{{1,200}}%\}}",
        rf"\$\{{[^{{}}{TAG_MARK}]{{1,100}}\}}",
        rf"%?\{{ ?[$/]?[\w.\[\]-]{{0,80}}+ ?(?:{_FORMAT}[^{{}}{TAG_MARK}]{{0,60}})?\}}",
        r"\{(?:[0-9]{1,4}|[biu_^]{1,4})>|<(?:[0-9]{1,4}|[biu_^]{1,4})\}",
    )
)
_TOKEN = re.compile(
    "|".join(
        (
            rf"(?P<literal>%%|://[^\s<>{{}}%{TAG_MARK}]{{0,300}}+(?:%[0-9A-Fa-f]{{2}}[\w./?&=#~+-]*+)++)",
            r"(?P<reference>&#[xX]?[0-9A-Fa-f]{1,7};)",
            rf"(?P<tag>{TAG_MARK})",
            r"(?P<message>\{\s*+(?P<argument>[\w.]++)\s*+,\s*+(?P<type>plural|selectordinal|select)\s*+,"
            r"(?:\s*+offset:\s*+[0-9]++)?)",
            rf"(?P<html>{_HTML})",
            rf"(?P<comment><!--[^<>{TAG_MARK}]*-->)",
            rf"(?P<placeholder>{_PRINTF}|{_BRACES})",
            r"(?P<syntax>[#}])",
        )
    )
)
_SELECTOR = re.compile(r"\s*+(?:(?P<selector>=?[\w.-]++)\s*+\{|\})")
_END_TAG = re.compile(r"</([A-Za-z0-9:_-]++)\s*+>")
# These repeat `other` in another grammatical form, and each language has its own set of them.
_REPEATED_FORMS = frozenset(("zero", "one", "two", "few", "many", "=1"))


@dataclass(slots=True)
class _Message:
    """An ICU plural or select that is open at this point of the text."""

    plural: bool
    in_branch: bool = False
    repeats: list[tuple[int, int]] = field(default_factory=list)
    repeat_start: int | None = None
    has_other: bool = False


class CodeScanner:
    """Iterate for the codes of `raw`, in order. Afterwards `repeats` holds the redundant plural branches."""

    def __init__(self, raw: str, tags: Mapping[int, Tag]) -> None:
        self.repeats: list[tuple[int, int]] = []
        self._raw = raw
        self._tags = tags
        self._closed = {name.lower() for name in _END_TAG.findall(raw)}
        self._messages: list[_Message] = []

    def __iter__(self) -> Iterator[Code]:
        position = 0
        while True:
            if self._messages and not self._messages[-1].in_branch:
                code = self._selector(position)
            elif match := _TOKEN.search(self._raw, position):
                position = match.end()
                code = self._code(match)
            else:
                return
            if code:
                position = code.end
                yield code

    def _selector(self, position: int) -> Code | None:
        message = self._messages[-1]
        match = _SELECTOR.match(self._raw, position)
        if match and (selector := match["selector"]):
            message.in_branch = True
            message.has_other |= selector == "other"
            message.repeat_start = match.end() if message.plural and selector in _REPEATED_FORMS else None
            return Code("icu", selector + " {", *match.span())
        self._messages.pop()
        if message.has_other:
            self.repeats += message.repeats
        return Code("icu", "}", *match.span()) if match else None

    def _code(self, match: re.Match[str]) -> Code | None:
        start, end = match.span()
        match match.lastgroup:
            case "tag" if tag := self._tags.get(start):
                return Code("tag", tag.key, start, end, tag)
            case "message":
                self._messages.append(_Message(plural=match["type"] != "select"))
                return Code("icu", f"{{{match['argument']}, {match['type']},", start, end)
            case "html" if self._is_html(match):
                return Code("html", f"<{match['end'] or ''}{match['name'].lower()}>", start, end)
            case "comment":
                return Code("html", "<!---->", start, end)
            case "placeholder":
                # Templates ignore space inside their braces; format strings do not.
                is_template = match[0].startswith(("{{", "{%", "${")) or "," in match[0]
                return Code("placeholder", "".join(match[0].split()) if is_template else match[0], start, end)
            case "syntax" if self._messages:
                return self._branch_syntax(start)
        return None

    def _is_html(self, match: re.Match[str]) -> bool:
        name, attributes = match["name"], match["attributes"]
        if match["end"] or match["empty"] or "=" in attributes or name.lower() in self._closed:
            return True
        return (
            not attributes
            and bool(_KNOWN_HTML.fullmatch(name.lower()))
            and not (len(name) > 1 and name.istitle())
        )

    def _branch_syntax(self, start: int) -> Code | None:
        if self._raw[start] == "#":
            counted = any(message.plural for message in self._messages[-3:])
            return Code("icu", "#", start, start + 1) if counted else None
        message = self._messages[-1]
        message.in_branch = False
        if message.repeat_start is not None:
            message.repeats.append((message.repeat_start, start))
        return Code("icu", "}", start, start + 1)
