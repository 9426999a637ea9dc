"""A target in another language than the one asked for."""

from collections.abc import Iterator

from qetriage.checks.findings import finding, whole
from qetriage.checks.length import information
from qetriage.checks.options import CheckOptions
from qetriage.checks.words import TOKEN, UNSPACED_LETTER, without_addresses
from qetriage.segment import Finding, Segment
from qetriage.text import languages
from qetriage.text.identification import identify
from qetriage.text.scripts import foreign_share, other_chinese

IDS = ("wrong-language",)

_SURE_LEAD = 20
_DOUBTFUL_LEAD = 13
_SHORTEST = 14
_SAMPLE = 2000


def check(segment: Segment, options: CheckOptions) -> Iterator[Finding]:
    expected = segment.pair.target
    text = _own_words(segment) if languages.is_known(expected) else ""
    if information(text) < _SHORTEST:
        return
    words = [word for word in text.split() if any(map(str.isalpha, word))]
    mostly_names = sum(word[0].isupper() for word in words) > 0.65 * len(words)
    if foreign_share(text, expected) > 0.9:
        if not text.isascii() or (len(words) > 2 and not mostly_names):
            yield finding(
                "wrong-language", f"this is not {_with_script(expected)}", "worthless", whole(segment.target)
            )
        return
    if other := other_chinese(text, expected):
        yield finding("wrong-language", f"this is in {other} characters", "serious", whole(segment.target))
    guess = identify(text)
    lead = guess.lead_over(expected) / (2 if languages.are_close(guess.language, expected) else 1)
    name = languages.name(expected)
    if lead >= _SURE_LEAD and not mostly_names and information(text) >= 2 * _SHORTEST:
        yield finding("wrong-language", f"this is not {name}", "worthless", whole(segment.target))
    elif lead >= _DOUBTFUL_LEAD and not mostly_names:
        yield finding("wrong-language", f"this may not be {name}", "doubtful", whole(segment.target))


def _with_script(tag: str) -> str:
    named = languages.script(tag) in tag.split("-")
    return f"{languages.name(tag)} ({tag})" if named else languages.name(tag)


def _own_words(segment: Segment) -> str:
    """Without what it took over from the source: names and quotations say nothing of its language."""
    source = set(TOKEN.findall(segment.source.raw[: 2 * _SAMPLE].lower()))

    def own(word: str) -> bool:
        return word.lower() not in source or (bool(UNSPACED_LETTER.match(word)) and not copied)

    target = without_addresses(segment.target.prose[:_SAMPLE])
    copied = source.issuperset(TOKEN.findall(target.lower()))
    return " ".join(TOKEN.sub(lambda word: word[0] if own(word[0]) else "", target).split())
