"""The forms of a plural or select, each as a segment of its own with the source form that it translates."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from qetriage.segment import PluralForm, Segment, Text
from qetriage.text import plurals, prose, syntaxes
from qetriage.text.plurals import NUMBERS, Numbers
from qetriage.text.syntaxes.base import Branch, Choice

MOST_VARIANTS = 60


def choices(segment: Segment) -> tuple[list[Choice], list[Choice]]:
    """Those of the source, and those of the target."""
    source, target = segment.source, segment.target
    before, after = (syntaxes.read(text.raw, source.syntaxes, source.raw) for text in (source, target))
    return before.choices, after.choices


def is_garbled(segment: Segment) -> bool:
    source = segment.source
    return bool(syntaxes.read(segment.target.raw, source.syntaxes, source.raw).error)


def variants(segment: Segment) -> Iterator[tuple[str, Segment]]:
    """Each with its name. There are none for a text without branches, or one that does not parse."""
    source, target = segment.source, segment.target
    before, after = choices(segment)
    if not (before or after) or is_garbled(segment):
        return
    if not after:
        yield "", _variant(segment, _flat(source, before, {}), _flat(target, after, {}), None)
    for choice, branch in islice(((each, one) for each in after for one in each.branches), MOST_VARIANTS):
        name = branch.selector or str(choice.branches.index(branch) + 1)
        yield name, _variant_for(branch, segment, before, after)


def _variant_for(shown: Branch, segment: Segment, before: list[Choice], after: list[Choice]) -> Segment:
    """What the program says, in both languages, when it comes to this branch of the target."""
    taken: dict[int, Branch] = {}
    by_argument: dict[str, tuple[Branch, Numbers | None]] = {}
    form = None
    for choice in after:
        for index, branch in enumerate(choice.branches):
            if branch.start <= shown.start <= branch.end:
                numbers = None if choice.kind == "select" else served(choice, segment.pair.target)[index]
                taken[choice.start], by_argument[choice.argument] = branch, (branch, numbers)
                if numbers and (counts := plurals.sayable(numbers)):
                    form = PluralForm(counts, choice.argument)
    same = {
        choice.start: _counterpart(choice, *by_argument[choice.argument], segment.pair.source)
        for choice in before
        if choice.argument in by_argument
    }
    same_selects = {choice.start: same.get(choice.start) for choice in before if choice.kind == "select"}
    special, general = (_flat(segment.source, before, each) for each in (same, same_selects))
    target = _flat(segment.target, after, taken)
    return _variant(segment, source_form(special, general, target, bool(form)), target, form)


def source_for(numbers: Numbers, singular: Text, plural: Text, target: Text) -> Text:
    """For a form that serves these numbers, where the source has only two."""
    return (
        source_form(singular, plural, target, bool(plurals.sayable(numbers)))
        if _is_singular(numbers)
        else plural
    )


def _is_singular(numbers: Numbers) -> bool:
    return 1 in numbers and 5 not in numbers


def source_form(special: Text, general: Text, target: Text, is_sayable: bool) -> Text:
    """A singular such as "One file" is no source for a form that has the count, or needs it."""
    extra = _placeholders(general) - _placeholders(special)
    return general if extra and (not is_sayable or extra & _placeholders(target)) else special


def served(choice: Choice, language: str) -> list[Numbers]:
    """The numbers for which the program shows each branch."""
    left = NUMBERS.difference(*(branch.numbers or () for branch in choice.branches))
    positions = iter(plurals.by_position(language, sum(not branch.selector for branch in choice.branches)))
    categories = plurals.categories(language, choice.kind == "ordinal") or plurals.categories("en")
    named = [categories.get(branch.selector, frozenset()) for branch in choice.branches]
    found = []
    for branch, numbers in zip(choice.branches, named, strict=True):
        if branch.numbers is not None:
            found.append(branch.numbers)
        elif not branch.selector:
            found.append(next(positions) & left)
        elif branch is choice.general:
            found.append(left & (numbers | left.difference(*named)))
        else:
            found.append(numbers & left or plurals.numbers_of(branch.selector, language))
    return found


def _counterpart(choice: Choice, branch: Branch, numbers: Numbers | None, language: str) -> Branch | None:
    if (
        numbers is not None
        and choice.kind != "select"
        and (plurals.sayable(numbers) or _is_singular(numbers))
    ):
        number = max(plurals.sayable(numbers), default=1)
        pairs = zip(choice.branches, served(choice, language), strict=True)
        return next((each for each, its in pairs if number in its), None)
    spelled_out = numbers is None or branch.numbers is not None
    return next((each for each in choice.branches if spelled_out and each.selector == branch.selector), None)


def _flat(text: Text, among: Sequence[Choice], taken: Mapping[int, Branch | None]) -> Text:
    """The text with one branch in place of each choice: the one `taken` for its start, or the general one."""
    pieces = prose.characters(text)
    for code in text.codes:
        if code.kind == "placeholder" and text.raw[code.start] == "#":
            pieces[code.start] = code.key
    for choice in among:
        branch = taken.get(choice.start) or choice.general
        for start, end in ((choice.start, branch.start), (branch.end, choice.end)):
            pieces[start:end] = [""] * (end - start)
    return prose.extract(pieces, tuple(name for name in text.syntaxes if name != "pipes"))


def _variant(segment: Segment, source: Text, target: Text, form: PluralForm | None) -> Segment:
    return prose.read_in(
        replace(segment, source=source, target=target, form=form, limit=None), source.syntaxes
    )


def _placeholders(text: Text) -> set[str]:
    return {code.key for code in text.codes if code.kind == "placeholder"}
