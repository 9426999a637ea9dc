"""The syntaxes of software strings: which ones a text is in, and what they make of it together."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

from qetriage.segment import Code
from qetriage.text.syntaxes.accelerators import ACCELERATORS
from qetriage.text.syntaxes.base import Choice, Reading, Syntax
from qetriage.text.syntaxes.braces import Braces, Format
from qetriage.text.syntaxes.fluent import Fluent
from qetriage.text.syntaxes.gettext import Gettext
from qetriage.text.syntaxes.html import Html
from qetriage.text.syntaxes.markdown import Markdown
from qetriage.text.syntaxes.message_format import Icu, Java
from qetriage.text.syntaxes.named import Drupal, Laravel, Shell, Symfony
from qetriage.text.syntaxes.pipes import Pipes
from qetriage.text.syntaxes.printf import DIALECTS, Printf
from qetriage.text.syntaxes.qt import Qt
from qetriage.text.syntaxes.rst import Rst
from qetriage.text.syntaxes.strftime import Strftime

# Within a family, the first whose guess holds is taken.
SYNTAXES: dict[str, Syntax] = {
    syntax.name: syntax
    for syntax in (
        *(Strftime(), Qt(), *DIALECTS, Printf()),
        *(Java(), Icu(), Fluent(), Format("python-brace"), Format("dotnet"), Braces()),
        *(Laravel(), Drupal(), Symfony(), Shell(), Pipes()),
        *(Rst(), Markdown(), Html(), *ACCELERATORS, Gettext()),
    )
}
# These hold where no other of their family does, so that a code which only the target has is seen.
USUAL = ("printf", "braces", "html")
PLAIN = "plain"
NAMES = (*SYNTAXES, PLAIN)

_MAY_HOLD_CODE = re.compile(r"[%{}<@$|*`_&~]|[:!][A-Za-z]|\][(\[]|# ")


def may_hold_code(raw: str) -> bool:
    return bool(_MAY_HOLD_CODE.search(raw))


def choose(
    source: str, target: str, declared: Sequence[str] = (), configured: Sequence[str] = ()
) -> tuple[str, ...]:
    """One of each family at most: the file's, else that of the settings, else the one that the text shows.

    The file may also declare `no-NAME`, which rules that family out. `plain` rules out all guesses.
    """
    chosen: dict[str, str] = {}
    fitting = (name for name in configured if name != PLAIN and SYNTAXES[name].sign.search(source))
    for name in (*declared, *fitting):
        # A source that its own syntax refuses cannot say what a target must be.
        if name not in SYNTAXES or not SYNTAXES[name].read(source, source).error:
            chosen.setdefault(SYNTAXES[name.removeprefix("no-")].family, name)
    if PLAIN not in configured:
        for name, syntax in SYNTAXES.items() if may_hold_code(source + target) else ():
            if syntax.family not in chosen and syntax.sign.search(source) and syntax.guess(source, target):
                chosen[syntax.family] = name
        for name in USUAL:
            chosen.setdefault(SYNTAXES[name].family, name)
    return tuple(name for name in chosen.values() if name in SYNTAXES)


@lru_cache(maxsize=64)
def read(raw: str, names: tuple[str, ...], source: str) -> Reading:
    """Each syntax reads the whole text, as its program would, so a tag's code may enclose a placeholder."""
    if not may_hold_code(raw) and not {"java", "strftime"} & set(names):
        return Reading()
    readings = [SYNTAXES[name].read(raw, source) for name in names]
    choices = sorted(chain.from_iterable(each.choices for each in readings), key=lambda choice: choice.start)
    codes = [
        *chain.from_iterable(map(_structure, choices)),
        *chain.from_iterable(each.codes for each in readings),
    ]
    tags = [code for code in codes if code.kind in ("html", "markup")]
    others = outermost(code for code in codes if code.kind not in ("html", "markup"))
    return Reading(
        sorted(outermost(tags) + others, key=lambda code: code.start),
        [span for each in readings for span in each.hidden if span[0] < span[1]],
        choices,
        next((each.error for each in readings if each.error), ""),
    )


def outermost(codes: Iterable[Code]) -> list[Code]:
    """In order, without those that overlap an earlier or a longer one."""
    kept: list[Code] = []
    for code in sorted(codes, key=lambda code: (code.start, -code.end)):
        if not kept or code.start >= kept[-1].end:
            kept.append(code)
    return kept


def _structure(choice: Choice) -> list[Code]:
    edges = [
        choice.start,
        *chain.from_iterable((each.start, each.end) for each in choice.branches),
        choice.end,
    ]
    spans = zip(edges[::2], edges[1::2], strict=True)
    return [Code("branch", choice.kind, start, end) for start, end in spans if start < end]
