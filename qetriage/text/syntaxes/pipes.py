"""Symfony's, Laravel's and Vue's plurals: `one|many`, `{0} none|[1,*] some`, and `none | one | many`."""

import re
from difflib import SequenceMatcher

from qetriage.text.plurals import NUMBERS, Numbers
from qetriage.text.syntaxes.base import Branch, Choice, Reading, Syntax

_PIPE = re.compile(r"(?<!\|)\|(?!\|)")
_BOUND = r"\s*+(-?[0-9]{1,9}|[-+]?Inf|\*)\s*+"
_INTERVAL = re.compile(
    rf"\s*+(?:\{{([0-9]{{1,9}}(?:\s*+,\s*+[0-9]{{1,9}})*+)\}}|([\[\]]){_BOUND},{_BOUND}([\[\]]))\s*+"
)
_LIKE_INTERVAL = re.compile(r"\s*+[\[\]{]\s*+[-0-9]")
_COUNT = re.compile(r"%count%|:count\b|\{\{ ?(?:count|limit) ?\}\}|\{(?:count|n)\}")
_PLACEHOLDER = re.compile(r"%\w+%|(?<!\w):[a-z]{2}|\{\{")
_LONGEST_COMPARED = 300


class Pipes(Syntax):
    name = family = "pipes"
    sign = _PIPE

    def guess(self, source: str, target: str) -> bool:
        first, *others = parts = _PIPE.split(source)
        # "{0} | {1}" is two placeholders.
        if _INTERVAL.match(first) and any((found := _INTERVAL.match(part)) and found[2] for part in parts):
            return True
        if all((found := _INTERVAL.match(part)) and part[found.end() :][:1].isalpha() for part in parts):
            return " | " not in source
        if len(others) == 2 and " | " in source and not _COUNT.search(first):
            first = others.pop(0)
        if len(others) != 1 or not re.search(r"[^\W\d]{2}", first):
            return False
        last = others[0]
        likeness = SequenceMatcher(None, first[:_LONGEST_COMPARED], last[:_LONGEST_COMPARED]).ratio()
        if first[-1].isspace():  # as in a page's title
            return likeness > 0.6 and bool(_COUNT.search(last))
        if _COUNT.search(last) or last in (f"{first}s", f"{first}es"):
            return True
        if _PLACEHOLDER.search(last):
            return likeness > 0.6 and " " in first
        return likeness > 0.7 and " " in first and first[0].isupper()

    def read(self, raw: str, source: str) -> Reading:
        choice, start = Choice("", "plural", 0, len(raw)), 0
        parts = _PIPE.split(raw)
        opens_with_zero = (
            " | " in source and len(parts) > 2 and (len(parts) == 4 or not _COUNT.search(parts[0]))
        )
        for part in parts:
            end = start + len(part)
            if _INTERVAL.match(source) and (interval := _INTERVAL.match(part)):
                branch = Branch("".join(interval[0].split()), start + interval.end(), end, _numbers(interval))
            elif opens_with_zero and not start:
                branch = Branch("{0}", start, end, frozenset((0,)))
            else:
                branch = Branch("", start, end)
            choice.branches.append(branch)
            start = end + 1
        selectors = [branch.selector for branch in choice.branches]
        reading = Reading(choices=[choice] if len(selectors) > 1 or selectors[0] else [])
        if any(not raw[branch.start : branch.end].strip() for branch in choice.branches):
            reading.error = "a plural form is empty"
        elif _INTERVAL.match(source) and any(
            not branch.selector and _LIKE_INTERVAL.match(raw, branch.start) for branch in choice.branches
        ):
            reading.error = "the interval of a plural form is broken"
        return reading


def _numbers(interval: re.Match[str]) -> Numbers:
    listed, opening, low, high, closing = interval.groups()
    if listed:
        return frozenset(map(int, listed.split(",")))
    lowest = int(low) + (opening == "]") if low[-1].isdigit() else 0
    highest = int(high) - (closing == "[") if high[-1].isdigit() else max(NUMBERS)
    return frozenset(number for number in NUMBERS if lowest <= number <= highest)
