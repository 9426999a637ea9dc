"""Source text left in the target. Names, codes and the do-not-translate list may stay."""

import re
from collections.abc import Iterator

from qetriage.checks.findings import finding, shorten, whole
from qetriage.checks.options import CheckOptions
from qetriage.checks.words import UNSPACED_LETTER, WORD, without_addresses
from qetriage.segment import Finding, Pair, Segment
from qetriage.text import languages
from qetriage.text.identification import identify
from qetriage.text.scripts import foreign_share

IDS = ("untranslated",)

_CODE = re.compile(r"(?<!\S)(?:[\[(]*+[-/.$#@<]\S++|[^\s_=\\@]*+[_=\\@]\S*+|[^\s./(]++[./(][A-Za-z)]\S*+)")
_SHORTEST_RUN = 6


def check(segment: Segment, options: CheckOptions) -> Iterator[Finding]:
    if languages.copy_is_right(segment.pair):
        return
    source, target = (WORD.findall(text.prose.lower()) for text in (segment.source, segment.target))
    if source == target:
        text = translatable(segment.target.prose, options)
        if _is_sentence(text, segment.pair):
            yield finding(
                "untranslated", "the source was copied, not translated", "worthless", whole(segment.target)
            )
        elif _ordinary_words(text) or foreign_share(text, segment.pair.target) > 0.5 < sum(
            map(str.islower, text)
        ):
            yield finding("untranslated", "the same as the source", "doubtful", whole(segment.target))
    elif run := _longest_shared_run(source, target):
        tokens = list(WORD.finditer(segment.target.prose))[slice(*run)]
        start, end = (tokens[0].start(), tokens[-1].end()) if tokens else (0, 0)
        text = translatable(segment.target.prose[start:end], options)
        if not _is_sentence(text, segment.pair):
            return
        if end - start > 0.85 * len(segment.target.prose):
            yield finding(
                "untranslated", "nearly all of the source is left untranslated", "worthless", (start, end)
            )
        else:
            message = f"“{shorten(segment.target.prose[start:end])}” is left untranslated"
            yield finding("untranslated", message, "doubtful", (start, end))


def translatable(text: str, options: CheckOptions) -> str:
    characters = list(text)
    for _, start, end in options.kept_terms.find(text):
        characters[start:end] = " " * (end - start)
    return _CODE.sub(_blank_code, without_addresses("".join(characters)))


def _blank_code(match: re.Match[str]) -> str:
    return " " if match[0].isascii() else match[0]


def _ordinary_words(text: str) -> float:
    """Words that no capital marks as a name."""
    words = WORD.findall(text)
    return sum(
        0.5 if UNSPACED_LETTER.match(word) else len(word) > 1 and word == word.lower() for word in words
    )


def _is_sentence(text: str, pair: Pair) -> bool:
    """Whether this is surely running text in the source language."""
    words = WORD.findall(text)
    if text.isupper() and len(words) >= 5:
        text, words = text.lower(), [word.lower() for word in words]
    ordinary = _ordinary_words(text)
    # "pip install qetriage" is a command. "Bank of New York" is a name, and "Warrant for Genocide" a title.
    is_command = text.lstrip()[:1].islower() and len(words) < 5 and not text.rstrip().endswith(tuple(".!?"))
    long_words = sum(len(word) > 3 and word.islower() for word in words)
    capital_nouns = languages.primary(pair.source) in ("de", "lb")
    is_title = ordinary < len(words) / 2 and long_words < 2 and not (capital_nouns and long_words)
    if len(words) < 3 or is_command or ordinary < 2 or is_title:
        return False
    if foreign_share(text, pair.target) > 0.9 and not text.isascii():
        return True
    guess = identify(text)
    if not pair.source:
        return guess.lead_over(pair.target) > 15
    behind = guess.lead_over(pair.source)
    return behind < 8 and (not guess.knows(pair.target) or guess.lead_over(pair.target) - behind > 3)


def _longest_shared_run(source: list[str], target: list[str]) -> tuple[int, int] | None:
    triples = set(zip(source, source[1:], source[2:], strict=False))
    best, length = (0, 0), 0
    for position, triple in enumerate(zip(target, target[1:], target[2:], strict=False)):
        length = length + 1 if triple in triples else 0
        if length and length + 2 > best[1] - best[0]:
            best = position + 1 - length, position + 3
    return best if best[1] - best[0] >= _SHORTEST_RUN else None
