"""An engine that got stuck and repeats itself."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from qetriage.checks.findings import Weight, finding, shorten
from qetriage.checks.length import information
from qetriage.checks.options import CheckOptions
from qetriage.checks.words import TOKEN
from qetriage.segment import Finding, Segment

IDS = ("loop",)

_STUTTER = re.compile(r"([^\W\d_]{1,12}?)\1{7,}+")
_DRAWN_OUT = re.compile(r"(\w)\1{3}|(\w\w)\2\2")
_PERIODS_TRIED = 4


class _Repeat(NamedTuple):
    times: float
    phrase: str
    start: int
    end: int


def check(segment: Segment, options: CheckOptions) -> Iterator[Finding]:
    source, target = segment.source.prose, segment.target.prose
    repeat = _longest_repeat(target)
    if not repeat or not (weight := _weight(repeat, information(target) / max(information(source), 1))):
        return
    if len(repeat.phrase) == 1 and _DRAWN_OUT.search(source):
        return
    original = _longest_repeat(source)
    if not original or repeat.times > 2 * original.times:
        message = f"“{shorten(repeat.phrase)}” is repeated {int(repeat.times)} times"
        yield finding(
            "loop", message.replace("repeated 2 times", "there twice"), weight, (repeat.start, repeat.end)
        )


def _weight(repeat: _Repeat, growth: float) -> Weight | None:
    size = information(repeat.phrase)
    if (repeat.times >= 3 and size >= 12) or (repeat.times >= 4 and size * (repeat.times - 1) >= 15):
        return "worthless"
    if repeat.times >= 5 and growth > 1.3:
        return "worthless"
    if size >= 25 and growth > 1.7:
        return "serious"
    return "doubtful" if repeat.times >= 3 or size >= 20 else None


def _longest_repeat(text: str) -> _Repeat | None:
    words = TOKEN.findall(text.lower())
    runs = [_longest_run(words, period) for period in _likely_periods(words)]
    length, period, end = max((run for run in runs if run[0] >= run[1]), default=(0, 1, 0))
    if length and len(tokens := list(TOKEN.finditer(text))) == len(words):
        first = end - length - period
        phrase = text[tokens[first].start() : tokens[first + period - 1].end()]
        if any(map(str.isalpha, phrase)) or length >= 8:
            return _Repeat(1 + length / period, phrase, tokens[first].start(), tokens[end - 1].end())
    if any(len(word) > 20 for word in words) and (stutter := _STUTTER.search(text)):
        return _Repeat(len(stutter[0]) / len(stutter[1]), stutter[1], *stutter.span())
    return None


def _likely_periods(words: list[str]) -> list[int]:
    last_seen: dict[str, int] = {}
    distances: Counter[int] = Counter()
    for position, word in enumerate(words):
        if word in last_seen:
            distances[position - last_seen[word]] += 1
        last_seen[word] = position
    return [period for period, count in distances.most_common(_PERIODS_TRIED) if 4 * count >= period]


def _longest_run(words: list[str], period: int) -> tuple[int, int, int]:
    """How many words in a row equal the word `period` before them, the period, and where they end."""
    best, length = (0, period, 0), 0
    for position in range(period, len(words)):
        length = length + 1 if words[position] == words[position - period] else 0
        if length > best[0]:
            best = length, period, position + 1
    return best
