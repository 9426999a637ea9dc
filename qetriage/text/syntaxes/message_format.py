"""ICU's MessageFormat and Java's older one, which differ mostly in what an apostrophe does."""

import re

from qetriage.segment import Code
from qetriage.text.plurals import CATEGORIES, NUMBERS
from qetriage.text.syntaxes.base import Branch, Choice, Reading, Syntax
from qetriage.text.syntaxes.braces import UNPAIRED, Braces

_DEEPEST = 20
_SPECIAL = re.compile(r"&#[0-9]{1,7};|['{}#|]")
_QUOTED = re.compile(r"'((?:[^']|'')*+)('?)")
_ARGUMENT = re.compile(r"\{(?P<name>\s*+[\w.-]++\s*+)(?:,\s*+(?P<type>\w++)\s*+(?P<comma>,)?)?")
_STYLE = re.compile(r"[^{}]*+\}")
_OFFSET = re.compile(r"\s*+offset:\s*+[0-9]++")
_SELECTOR = re.compile(r"\s*+(?:(=?[\w.-]++)\s*+\{|\})")
_LIMIT = re.compile(r"\s*+(-?[0-9]{1,9}(?:\.[0-9]{1,9})?|-?∞)\s*+([#<≤])")
_TYPES = ("number", "date", "time")
_ICU_TYPES = (*_TYPES, "duration", "ordinal", "spellout", "list")


class Icu(Syntax):
    name = "icu"
    family = "braces"
    sign = Braces.sign
    _sure = re.compile(
        r"\{\s*+[\w.]++\s*+,\s*+(?:plural|select|selectordinal)\s*+,|(?<!\{)\{\s*+[^\W\d]\w*+,\s*+(?:number|date|time)\b"
    )

    def guess(self, source: str, target: str) -> bool:
        # A translator may add a plural that the source's language could do without.
        return bool(self._sure.search(source) or self._sure.search(target))

    def read(self, raw: str, source: str) -> Reading:
        parser = _Parser(raw, source, java=self.name == "java")
        try:
            parser.message(0, "", "", 0)
        except _Refused as refusal:
            parser.reading.error = parser.reading.error or str(refusal)
            parser.reading.choices.clear()
        if parser.reading.error and not parser.reading.choices:
            return Reading(Braces().read(raw, "").codes, error=parser.reading.error)
        return parser.reading


class Java(Icu):
    name = "java"
    _sure = re.compile(r"\{[0-9]{1,2},\s*+choice\s*+,|''\{[0-9]|[a-z]''[a-z]")

    def guess(self, source: str, target: str) -> bool:
        return bool(self._sure.search(source) and re.search(r"\{[0-9]", source)) and not Icu._sure.search(
            source
        )

    def read(self, raw: str, source: str) -> Reading:
        """A bundle's strings without arguments are shown as they are."""
        return super().read(raw, source) if "{" in source + raw or "''" in source else Reading()


class _Refused(Exception):
    pass


class _Parser:
    def __init__(self, raw: str, source: str, java: bool) -> None:
        self.reading = Reading()
        self._raw, self._source, self._java = raw, source, java

    def message(self, position: int, enders: str, count: str, depth: int) -> int:
        """Reads up to one of `enders`, and says where that is. `count` is the key that "#" stands for."""
        if depth > _DEEPEST:
            raise _Refused(f"the message is nested more than {_DEEPEST} deep")
        while match := _SPECIAL.search(self._raw, position):
            start, position = match.span()
            if match[0] in enders:
                return start
            if match[0] == "'":
                position = self._quoted(start, "{}" + "#" * bool(count) + "|" * ("|" in enders))
            elif match[0] == "{":
                position = self._argument(start, count, depth)
            elif match[0] == "#" and count:
                self.reading.codes.append(Code("placeholder", count, start, position))
            elif match[0] == "}":
                raise _Refused(UNPAIRED)
        if enders:
            raise _Refused(UNPAIRED)
        return len(self._raw)

    def _quoted(self, start: int, quotable: str) -> int:
        following = self._raw[start + 1 : start + 2]
        if following != "'" and not self._java and not (following and following in quotable):
            return start + 1
        self.reading.hidden.append((start, start + 1))
        if following == "'" or not (quoted := _QUOTED.match(self._raw, start)):
            return start + 2
        self.reading.hidden.append(quoted.span(2))
        is_meant = not self._java and quoted[0] in self._source
        if (re.search(r"\{\s*\w|^#", quoted[1]) and not is_meant) or not quoted[2]:
            self.reading.error = "a single apostrophe turns what follows into plain text; write ’ or ''"
        elif not re.search("[{}#|]", quoted[1]):
            self.reading.error = "single apostrophes will not be shown; write ’ or ''"
        return quoted.end()

    def _argument(self, start: int, count: str, depth: int) -> int:
        match = _ARGUMENT.match(self._raw, start)
        if not match or (self._java and not match["name"].isdigit()):
            raise _Refused(f"“{self._raw[start : start + 12]}” is no placeholder")
        key, kind = f"{{{match['name'].strip()}}}", match["type"]
        if kind == "choice" and match["comma"]:
            return self._limits(Choice(key, "plural", start), match.end(), depth)
        if kind in ("plural", "selectordinal", "select") and match["comma"] and not self._java:
            choice = Choice(
                key, "select" if kind == "select" else "plural" if kind == "plural" else "ordinal", start
            )
            offset = _OFFSET.match(self._raw, match.end())
            return self._branches(choice, (offset or match).end(), count if kind == "select" else key, depth)
        if kind and kind not in (_TYPES if self._java else _ICU_TYPES):
            raise _Refused(f"“{kind[:20]}” is no keyword of the format: keywords stay as they are")
        style = _STYLE.match(self._raw, match.end())
        if not style or (style[0] != "}" and not match["comma"]):
            raise _Refused(f"“{self._raw[start : match.end() + 1][:30]}” is no placeholder")
        self.reading.codes.append(Code("placeholder", key, start, style.end()))
        return style.end()

    def _branches(self, choice: Choice, position: int, count: str, depth: int) -> int:
        while (match := _SELECTOR.match(self._raw, position)) and (selector := match[1]):
            exact = re.fullmatch("=([0-9]{1,9})", selector)
            if choice.kind != "select" and selector[0] != "=" and selector not in CATEGORIES:
                self.reading.error = f"“{selector[:20]}” is no plural form: keywords stay as they are"
            end = self.message(match.end(), "}", count, depth + 1)
            choice.branches.append(
                Branch(selector, match.end(), end, frozenset((int(exact[1]),)) if exact else None)
            )
            position = end + 1
        if not match or not choice.branches:
            raise _Refused(UNPAIRED)
        selectors = [branch.selector for branch in choice.branches]
        if "other" not in selectors:
            self.reading.error = self.reading.error or "a plural or select has lost its “other” branch"
        elif len(set(selectors)) < len(selectors):
            self.reading.error = "a plural or select has the same branch twice"
        return self._close(choice, match.end())

    def _limits(self, choice: Choice, position: int, depth: int) -> int:
        limits: list[tuple[float, Branch]] = []
        while not limits or self._raw[position - 1] == "|":
            if not (match := _LIMIT.match(self._raw, position)):
                raise _Refused("a branch of the choice has lost its limit, such as 1#")
            end = self.message(match.end(), "|}", "", depth + 1)
            lowest = float(match[1].replace("∞", "inf")) + 0.001 * (match[2] == "<")
            limits.append((lowest, Branch(match[1] + match[2], match.end(), end)))
            position = end + 1
        for (lowest, branch), above in zip(limits, [limit for limit, _ in limits[1:]] + [1e99], strict=True):
            choice.branches.append(
                branch._replace(numbers=frozenset(n for n in NUMBERS if lowest <= n < above))
            )
        return self._close(choice, position)

    def _close(self, choice: Choice, end: int) -> int:
        choice.end = end
        self.reading.choices.append(choice)
        return end
