"""What a reviewer looks over last. Each is a slip only where the source does not have it too."""

import re
from collections.abc import Iterator

import regex

from qetriage.checks.findings import counterpart, finding, from_raw, word_at
from qetriage.checks.options import CheckOptions
from qetriage.segment import Finding, Segment
from qetriage.text import languages

IDS = ("unpaired", "doubled-word", "double-space", "end-punctuation")

_BRACKETS = (("(（", ")）"), ("[［", "]］"), ("【", "】"), ("《", "》"))
# Languages differ on which of these opens, and a quote may open with one kind and close with another.
_QUOTE = re.compile('(?<![א-ת])"|"(?![א-ת])|[“”„«»＂「」『』]')
_SINGLE_QUOTE = re.compile(r"(?<!\w)['‘’]|['’](?!\w)")
_INCHES = re.compile('[0-9]["”]')
_LIST_MARK = re.compile(r"(?<![^\s,;:])(?:\w|[0-9]{2}|[ivx]{2,3})[)）]|[:;]-?[()]")
_DOUBLED = regex.compile(r"(?i)(?<![\w'’-])(\p{L}[\p{L}\p{M}]{1,40}+) (\1)(?![\w'’-])")
_MAY_DOUBLE = {
    "de": "die der das den dem sie",
    "en": "had that",
    "fr": "nous vous",
    "nl": "je dat die zijn het",
    "pt": "se",
    "sv": "om det för",
}
# These repeat a word for a plural, for emphasis or for "each".
_REDUPLICATING = {
    "af",
    "bn",
    "fa",
    "gu",
    "hi",
    "id",
    "kn",
    "ml",
    "mr",
    "ms",
    "ne",
    "sw",
    "ta",
    "te",
    "tl",
    "tr",
    "ur",
    "vi",
}
_DOUBLE_SPACE = re.compile(r"(?<=\S) {2,}(?=\S)")
_CLOSERS = " \t\r\n\u00a0\u202f\u200e\u200f\"'“”‘’«»‹›)）]」』"
_SOURCE_END = re.compile(
    r"(?<![\s.][A-Za-z])(?<!^[A-Za-z])(?<!\betc)(?<!\b[A-Z][a-z])(?<!\b[A-Z][a-z]{2})\.$|[!?:…。！？：।؟]$"
)
_NO_FULL_STOP = {"th", "lo"}


def check(segment: Segment, options: CheckOptions) -> Iterator[Finding]:
    source, target = segment.source, segment.target
    language = languages.primary(segment.pair.target)
    if (at := _unpaired(target.prose, source.prose)) is not None:
        yield finding("unpaired", f"{target.prose[at]} has no partner", "doubtful", (at, at + 1))
    elif lone := _lost_quote(source.prose, target.prose):
        place = counterpart(source, lone.start(), target)
        yield finding(
            "unpaired", f"the source’s {lone[0]} is lost, and has its partner elsewhere", "doubtful", place
        )
    if (
        language not in _REDUPLICATING
        and (twice := _doubled(target.raw, language))
        and not _DOUBLED.search(source.raw)
    ):
        yield finding(
            "doubled-word", f"“{twice[0]}” has a word twice", "doubtful", from_raw(target, *twice.span())
        )
    if (gap := _DOUBLE_SPACE.search(target.raw)) and not re.search(r"\S\s{2,}\S", source.raw):
        yield finding("double-space", "two spaces in a row", "doubtful", from_raw(target, *gap.span()))
    end, last = _SOURCE_END.search(source.raw.rstrip(_CLOSERS)[-8:]), target.raw.rstrip(_CLOSERS)[-1:]
    if end and regex.match(r"[\p{L}\p{M}\p{N},]", last) and language not in _NO_FULL_STOP:
        place = word_at(target, len(target.prose))
        yield finding(
            "end-punctuation", f"the source ends with “{end[0]}”, and the target does not", "doubtful", place
        )


def _unpaired(target: str, source: str) -> int | None:
    """A quotation or an aside may run on into the next segment, and then does so in the source too."""
    if (at := _lone_bracket(target)) is not None and _lone_bracket(source) is None:
        return at
    quotes = [mark.start() for mark in _QUOTE.finditer(target)]
    runs_on = len(_QUOTE.findall(source)) % 2 or len(_SINGLE_QUOTE.findall(source)) % 2
    may_be_inches = _INCHES.search(target) and not _QUOTE.search(source)
    return quotes[-1] if len(quotes) % 2 and not runs_on and not may_be_inches else None


def _lost_quote(source: str, target: str) -> re.Match[str] | None:
    marks = list(_QUOTE.finditer(source))
    if len(marks) != 1 or _INCHES.search(source) or _QUOTE.search(target) or _SINGLE_QUOTE.search(target):
        return None
    # One that touches no word is an arrow, or stands for inches.
    around = source[max(marks[0].start() - 1, 0) : marks[0].end() + 1]
    return marks[0] if re.search(r"[\w.,!?]", around) else None


def _lone_bracket(text: str) -> int | None:
    for opening, closing in _BRACKETS:
        opened = []
        for mark in re.finditer(f"[{re.escape(opening + closing)}]", text):
            at = mark.start()
            if mark[0] in opening:
                opened.append(at)
            elif opened:
                opened.pop()
            elif not _ends_list_mark(text, at):
                return at
        if opened and not _ends_list_mark(text, opened[0]):
            return opened[0]
    return None


def _ends_list_mark(text: str, at: int) -> bool:
    """As in "a) first", or a smiley."""
    return any(mark.end() == at + 1 for mark in _LIST_MARK.finditer(text, max(at - 3, 0), at + 1))


def _doubled(text: str, language: str) -> "regex.Match[str] | None":
    allowed = _MAY_DOUBLE.get(language, "").split()
    # A capital on the second alone starts a name.
    doubled = (each for each in _DOUBLED.finditer(text) if not (each[1].islower() and each[2].istitle()))
    return next((twice for twice in doubled if twice[1].lower() not in allowed), None)
