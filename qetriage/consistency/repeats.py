"""One source with several targets, and one target for several sources."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache

from babel import Locale, UnknownLocaleError

from qetriage.checks.wording import quoted, words
from qetriage.consistency.lines import Found, Line, Lines, Standing, elsewhere
from qetriage.consistency.meaning import Versions, by_words, differ_in_meaning
from qetriage.estimator.protocol import Estimator
from qetriage.segment import Finding
from qetriage.text import languages
from qetriage.text.prose import count_words

# A label may be a noun here and a verb there, or leave out what the screen shows.
LONGEST_LABEL = 2  # words
LONGEST_ABBREVIATION = 3  # bytes, so one character of Chinese or Japanese
_LONGEST_SOURCE = 120
_ROLE = re.compile(r"[:：?？(（…]|\.\.\.")
_COUNT = re.compile(r"\d{1,9}(?=\s?[^\W\d])")

Rank = tuple[Standing, int]


def inconsistent(lines: Lines, _: Estimator | None) -> Found:
    for group in _grouped((line for line in lines if not line.is_plural_form), _source_key):
        if len(group) > 1 and len(variants := _ranked(group, lines, lambda line: _wording(line.target))) > 1:
            (best, usual), (second, other) = variants[:2]
            if best[0] == Standing.FAULTY:
                continue
            is_quiet = best == second and _is_label(usual[0])
            for rank, variant in variants[1:]:
                yield from (
                    (line, _other_target(line, usual[0], best, is_quiet and rank == best)) for line in variant
                )
            if best == second:  # nothing says which is right
                yield from ((line, _other_target(line, other[0], second, is_quiet)) for line in usual)


def same_target(lines: Lines, estimator: Estimator | None) -> Found:
    clashes = []
    for group in _grouped(lines, lambda line: _wording(line.target)):
        if len(group) > 1 and any(line.is_open for line in group):
            (_, first), *others = _ranked(group, lines, lambda line: _wording(line.source))
            clashes += [(first, other) for _, other in others if _are_comparable(first[0], other[0])]
    versions = [
        Versions(first[0].source, other[0].source, first[0].pair.source, first[0].target)
        for first, other in clashes
    ]
    for sides, each, differ in zip(clashes, versions, differ_in_meaning(versions, estimator), strict=True):
        is_sure = differ and by_words(each)
        if not differ or (not is_sure and len(_wording(each.other_side).encode()) <= LONGEST_ABBREVIATION):
            continue
        is_quiet = not is_sure and any(_is_label(side[0]) for side in sides)
        for ours, (theirs, *_) in (sides, sides[::-1]):
            message = f"this target also translates {quoted(theirs.source, _LONGEST_SOURCE)}"
            for line in ours if theirs.standing != Standing.FAULTY else ():
                if line.standing <= theirs.standing:
                    is_tie = line.standing == theirs.standing
                    yield line, Finding("same-target", message, "doubtful", is_quiet=is_quiet and is_tie)


def _is_label(line: Line) -> bool:
    return count_words(line.source) <= LONGEST_LABEL


def _are_comparable(first: Line, second: Line) -> bool:
    """May and June are 5月 and 6月: a target's own number may be what tells the sources apart."""
    has_words = _wording(first.target) and all(
        len(_wording(each.source).encode()) > 1 for each in (first, second)
    )
    return bool(has_words) and (first.target == second.target or _own_numbers(first) == _own_numbers(second))


def _own_numbers(line: Line) -> set[str]:
    return set(filter(str.isdecimal, words(line.target))) - set(words(line.source))


def _other_target(line: Line, other: Line, rank: Rank, is_quiet: bool) -> Finding:
    """With other numbers, the wording is not one to copy."""
    source = (
        "this source" if words(line.source) == words(other.source) else quoted(other.source, _LONGEST_SOURCE)
    )
    message = f"{source} is {quoted(other.target)} {elsewhere(rank[1], rank[0])}"
    return Finding("inconsistent", message, "doubtful", is_quiet=is_quiet)


def _grouped(lines: Iterable[Line], key: Callable[[Line], Hashable]) -> Iterable[list[Line]]:
    groups = defaultdict(list)
    for line in lines:
        groups[key(line)].append(line)
    return groups.values()


def _ranked(
    group: Sequence[Line], lines: Lines, key: Callable[[Line], Hashable]
) -> list[tuple[Rank, list[Line]]]:
    """The variants of a group, the best attested first, and in each the line of the highest standing."""
    ranked = []
    for variant in _grouped(group, key):
        variant.sort(key=lambda line: -line.standing)
        best = variant[0].standing
        ranked.append(((best, sum(lines[line] for line in variant if line.standing == best)), variant))
    return sorted(ranked, key=lambda each: each[0], reverse=True)


def _wording(text: str) -> str:
    return "".join(word for word in words(text) if not word.isdecimal())


def _source_key(line: Line) -> Hashable:
    """Numbers count only as far as the target's grammar tells them apart. A label's marks show its role."""
    plural_of = _plural_rule(languages.primary(line.pair.target))
    numbers = tuple(plural_of(int(count)) for count in _COUNT.findall(line.source))
    marks = tuple(_ROLE.findall(line.source)) if _is_label(line) else line.source.endswith(("?", "？"))
    return _wording(line.source), numbers, marks, line.placeholders, line.context


@cache
def _plural_rule(language: str) -> Callable[[int], str]:
    try:
        return Locale.parse(language).plural_form
    except (UnknownLocaleError, ValueError):
        return str
