"""The value of a Fluent message, read by Fluent's own parser."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache

from fluent.syntax import FluentParser, ast

from qetriage.segment import Code
from qetriage.text.plurals import CATEGORIES
from qetriage.text.syntaxes.base import Branch, Choice, Fault, Reading, Syntax
from qetriage.text.syntaxes.braces import Braces

_OPENING = "key = x"
_STRUCTURE = re.compile(r"->|[{}]| (?=\*?\[[\w.-]++\])")
_CALL = re.compile(r"(?<![\w-])([A-Z][A-Z0-9_-]*+)\(([^(){}]*+)\)")
_OPTION = re.compile(r'([\w-]++)\s*+:\s*+(?:"([^"]*+)")?')
# What a translator may give to the built-in functions, whatever the source does.
_BUILT_IN = re.compile(
    r"NUMBER|DATETIME|PLATFORM|(?:date|time)Style|weekday|era|year|month|day|dayPeriod|hour|hour12|hourCycle|"
    r"minute|second|timeZoneName|(?:currency|unit)Display|useGrouping|type|m(?:in|ax)imum[A-Z][a-z]+Digits|"
    r"full|long|medium|short|narrow|numeric|2-digit|symbol|code|name|ordinal|cardinal|true|false|h[12][1-4]|"
)


class Fluent(Syntax):
    name = "fluent"
    family = "braces"
    sign = Braces.sign
    _sure = re.compile(r"(?<![{$])\{(?:\s*+(?:[$-][A-Za-z]|[A-Z]{2,}+\()| [a-z][\w.-]*+ \})")

    def guess(self, source: str, target: str) -> bool:
        return bool(self._sure.search(source)) and not self.read(source, source).error

    def read(self, raw: str, source: str) -> Reading:
        # Tables hold a select on one line, where Fluent wants a line for each variant.
        return _parse(raw if "\n" in source else _with_line_breaks(raw))

    def faults(self, source: str, target: str) -> Iterator[Fault]:
        for word in sorted(_call_words(target) - _call_words(source)):
            if not _BUILT_IN.fullmatch(word):
                yield Fault(
                    "placeholder-broken", f"“{word[:20]}” is no function or option: they stay as they are"
                )
                return


@lru_cache(maxsize=64)
def _parse(text: str) -> Reading:
    try:
        entry = FluentParser().parse(_OPENING + text.replace("\n", "\n ")).body[-1]
        if isinstance(entry, ast.Message) and entry.value:
            return _Walk(text, entry.value).reading
        cause = entry.annotations[0].message if isinstance(entry, ast.Junk) else "no value"
    except RecursionError:
        cause = "nested too deep"
    return Reading(Braces().read(text, "").codes, error=f"not valid Fluent: {cause}")


def _call_words(text: str) -> set[str]:
    return {
        word
        for name, options in _CALL.findall(text)
        for option in [(name,), *_OPTION.findall(options)]
        for word in option
    }


def _with_line_breaks(raw: str) -> str:
    """Of the same length, so that positions hold."""
    characters, selects = list(raw), [False]
    for match in _STRUCTURE.finditer(raw):
        if match[0] == "{":
            selects.append(False)
        elif match[0] == "->":
            selects[-1] = len(selects) > 1
        elif match[0] == " " and selects[-1]:
            characters[match.start()] = "\n"
        elif match[0] == "}" and len(selects) > 1 and selects.pop() and raw[match.start() - 1] == " ":
            characters[match.start() - 1] = "\n"
    return "".join(characters)


class _Walk:
    def __init__(self, text: str, pattern: ast.Pattern) -> None:
        self.reading = Reading()
        self._indents = [match.end() + count for count, match in enumerate(re.finditer("\n", text))]
        self._pattern(pattern)

    def _span(self, node: ast.SyntaxNode) -> tuple[int, int]:
        assert node.span
        start, end = (place - len(_OPENING) for place in (node.span.start, node.span.end))
        return start - bisect_left(self._indents, start), end - bisect_left(self._indents, end)

    def _pattern(self, pattern: ast.Pattern) -> None:
        for element in pattern.elements:
            if not isinstance(element, ast.Placeable):
                continue
            if isinstance(element.expression, ast.SelectExpression):
                self._select(element.expression, *self._span(element))
            else:
                key = _key(element.expression)
                self.reading.codes.append(
                    Code("placeholder" if key else "syntax", key or "{}", *self._span(element))
                )

    def _select(self, select: ast.SelectExpression, start: int, end: int) -> None:
        choice = Choice(_key(select.selector), "select", start, end)
        for index, variant in enumerate(select.variants):
            selector = variant.key.name if isinstance(variant.key, ast.Identifier) else variant.key.value
            exact = frozenset((int(selector),)) if selector.isdigit() and len(selector) < 9 else None
            choice.branches.append(Branch(selector, *self._span(variant.value), exact))
            if exact or selector in CATEGORIES[:-1] or len(select.variants) == 1:
                choice.kind = "ordinal" if "ordinal" in str(select.selector.to_json()) else "plural"
            if variant.default:
                choice.default = index
            self._pattern(variant.value)
        self.reading.choices.append(choice)


def _key(expression: ast.SyntaxNode) -> str:
    """Terms take each language's own arguments, and `NUMBER($n)` shows what `$n` does."""
    match expression:
        case ast.VariableReference():
            return f"{{${expression.id.name}}}"
        case ast.TermReference():
            return f"{{-{expression.id.name}}}"
        case ast.MessageReference():
            return (
                f"{{{expression.id.name}{'.' + expression.attribute.name if expression.attribute else ''}}}"
            )
        case ast.FunctionReference():
            return "".join(map(_key, expression.arguments.positional)) or f"{{{expression.id.name}()}}"
        case ast.Placeable():
            return _key(expression.expression)
    return ""
