"""A plural must have the forms that its language needs, and a select the source's keywords."""

import re
from collections.abc import Iterator

from qetriage.checks.findings import finding, shorten, whole
from qetriage.checks.options import CheckOptions
from qetriage.segment import Finding, Segment
from qetriage.text import plurals, variants
from qetriage.text.syntaxes.base import Choice, Fault

IDS = ("plural-forms",)


def check(segment: Segment, options: CheckOptions) -> Iterator[Finding]:
    if segment.form and segment.form.fault:
        yield finding("plural-forms", segment.form.fault, "serious", whole(segment.target))
    if variants.is_garbled(segment):
        return
    before, after = variants.choices(segment)
    for argument in dict.fromkeys(choice.argument for choice in (*before, *after)[: variants.MOST_VARIANTS]):
        old, new = ([choice for choice in side if choice.argument == argument] for side in (before, after))
        for fault in _faults(segment, old, new):
            yield finding(*fault, whole(segment.target))


def _faults(segment: Segment, old: list[Choice], new: list[Choice]) -> Iterator[Fault]:
    language = segment.pair.target
    # A noun only has to agree with a number that is shown.
    shown = {"", *(code.key for code in segment.source.codes if code.kind == "placeholder")}
    inflects = any(
        each.kind != "select" and len(each.branches) > 1 and each.argument in shown for each in old
    )
    if not new and inflects and plurals.fewest_forms(language) > 1 and old[0].kind == "plural":
        # "Files: {n}" needs no plural.
        is_label = re.search(r"[:(]\s*[%:{]", segment.target.raw) and "|" not in segment.target.raw
        yield Fault("plural-forms", "the plural has become one form", "doubtful" if is_label else "serious")
    for choice in new:
        if old and (unknown := _changed_keyword(old, choice)):
            yield Fault(
                "placeholder-broken",
                f"“{shorten(unknown)}” is no branch of the source: keywords stay as they are",
            )
        elif choice.kind != "select" and (message := _missing_forms(choice, old, language)):
            yield Fault("plural-forms", message, "serious" if inflects else "doubtful")


def _changed_keyword(old: list[Choice], new: Choice) -> str:
    """A language may need a branch more or fewer, but one in place of another was translated."""
    before = {branch.selector for choice in old for branch in choice.branches}
    after = {branch.selector for branch in new.branches if branch.numbers is None}
    if old[0].kind != "select":
        return min(after - before - {"", *plurals.CATEGORIES}, default="")
    return min(after - before - {"other"}, default="") if before - after else ""


def _missing_forms(choice: Choice, old: list[Choice], language: str) -> str:
    exact = frozenset().union(*(branch.numbers or () for branch in choice.branches))
    given = [branch.selector for branch in choice.branches if branch.numbers is None]
    if not given:
        covered = [each for choice in old[:1] for each in variants.served(choice, "en")]
        gap = min(frozenset().union(*covered) - exact, default=None)
        return "" if gap is None else f"the plural has no form for {gap}"
    if not any(given):
        return "" if 1 in exact else plurals.too_few(len(given), language)
    missing = plurals.missing_categories(language, given, exact, choice.kind == "ordinal")
    if (
        choice.default is not None
        and choice.general.selector == "other"
        and "other" not in plurals.categories(language)
    ):
        missing = missing[:-1]  # Fluent's Russian and Polish write `many` as the default
    return plurals.lacking([name for name in missing if name != "other"], language)
