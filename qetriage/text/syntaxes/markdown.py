"""Markdown's inline markup, as markdown-it reads it."""

import re
from collections.abc import Callable
from functools import cache

from markdown_it import MarkdownIt, rules_inline
from markdown_it.common.utils import normalizeReference
from markdown_it.rules_inline import StateInline

from qetriage.segment import Code
from qetriage.text.syntaxes.base import Reading, Syntax

Rule = Callable[[StateInline, bool], bool]

_MARKED = re.compile(
    r"(?<![A-Za-z0-9*])(\*\*|~~)[^\s*~/.,][^*~]{0,300}+\1(?![A-Za-z0-9*])|"
    r"\[[^\[\]]{1,300}+\]\([^\s()]{1,500}+(?: \"|\))"
)
_REFERENCE = re.compile(r"(?<![\w\]])\[[^\W\d_][^\[\]]{1,300}+\]\[([a-z0-9][\w -]{0,60}+)\]")
_HEADING = re.compile(r"^#{1,6}(?= )", re.MULTILINE)
_STRESSED = re.compile(r"(?<![\w*])(\*|__?)[^\W_][^*_\n]{0,200}+(?<!\s)\1(?![\w*])")
_CODE = re.compile(r"(?<![A-Za-z0-9`])`([^\s`][^`\n]{0,200}+)(?<!\s)`(?![A-Za-z0-9`])")
_OLD_QUOTES = re.compile(r"(?<!\S)`[^\s`']{1,200}+'(?!\w)")


class Markdown(Syntax):
    name = "markdown"
    family = "markup"
    sign = re.compile(r"[*_`\[~#]")

    def guess(self, source: str, target: str) -> bool:
        """Plain text also has `quotes` and *stress*, which a translator is free to write in another way."""
        if _MARKED.search(source) or _REFERENCE.search(source) or re.match("#{2,6} \\w", source):
            return True
        stressed = _STRESSED.search(source)
        if stressed and stressed[1] in target and stressed[0] not in target:
            return True
        quoted = [] if _OLD_QUOTES.search(source) else _CODE.findall(source)[:20]
        return any("`" in target or code not in target for code in quoted)

    def read(self, raw: str, source: str) -> Reading:
        headings = [Code("markup", match[0], *match.span()) for match in _HEADING.finditer(raw)]
        reading, start = Reading(headings), 0
        # A reference's address stands elsewhere in the document.
        labels = {
            normalizeReference(label): {"href": "", "title": ""} for label in _REFERENCE.findall(source)
        }
        for token in _parser().parseInline(raw, {"references": labels})[0].children or ():
            end = token.meta.get("end") or start + len(token.markup or token.content or "[" * token.nesting)
            if token.type == "text_special":
                reading.hidden.append((start, end - len(token.content)))
            elif token.type == "link_open":
                reading.codes.append(Code("syntax", "[", start, end))
            elif token.type in ("link_close", "image"):
                reading.codes.append(Code("markup", _link_key(raw[start:end]), start, end))
            elif token.type == "code_inline":
                reading.codes.append(Code("markup", f"`{token.content.strip()}`", start, end))
            elif token.nesting:
                reading.codes.append(Code("markup", f"<{'/' * (token.nesting < 0)}{token.tag}>", start, end))
            start = end
        return reading


def _link_key(markup: str) -> str:
    """A title is translated, and a web address is left to the check of links."""
    address = "".join(re.split(r"\][(\[]", markup)[-1][:-1].split()[:1])
    return "!" * (markup[0] == "!") + f"]({'…' if '://' in address else address})"


@cache
def _parser() -> MarkdownIt:
    """Only rules whose tokens keep the text as it is spelled, so that positions can be counted."""
    parser = MarkdownIt("zero").enable(["emphasis", "strikethrough", "escape", "backticks", "link", "image"])
    parser.disable(["normalize", "text_join"])
    for name, rule in (
        ("backticks", rules_inline.backtick),
        ("link", rules_inline.link),
        ("image", rules_inline.image),
        ("escape", rules_inline.escape),
    ):
        parser.inline.ruler.at(name, _noting_end(rule))
    return parser


def _noting_end(rule: Rule) -> Rule:
    def noting(state: StateInline, silent: bool) -> bool:
        count = len(state.tokens)
        matched = rule(state, silent)
        if len(state.tokens) > count:
            state.tokens[-1].meta["end"] = state.pos
        return matched

    return noting
