"""What an engine or a wrong encoding leaves in a text: `<unk>`, pieces of words, “Ã©” for “é”."""

import re
from collections.abc import Iterator

from qetriage.checks.findings import finding, from_raw, shorten
from qetriage.checks.options import CheckOptions
from qetriage.segment import Finding, Segment

IDS = ("debris",)

_KINDS = {
    "unknown": (r"(?i:<unk>|&lt;unk&gt;|\[unk\])|⁇|<0x[0-9A-F]{2}>", "stands for text that the engine lacks"),
    "piece": (
        r"(?<=[^\s@])@@(?!\S)|(?<!\S)@-@(?!\S)|▁(?=\w)|￭",
        "is the engine's mark between parts of a word",
    ),
    "control": (
        r"<(?:pad|eos|bos|extra_id_\d+)>|\[(?:PAD|SEP|CLS)\]|>>[a-z]{3}<<|"
        r"\b[a-z]{3}_(?:Latn|Cyrl|Arab|Deva|Han[st]|Jpan|Hang)\b",
        "is the engine's own code",
    ),
    "lost": ("\ufffd+", "stands for a character that was lost"),
}
_DEBRIS = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, (pattern, _) in _KINDS.items()))
_MAY_HOLD_DEBRIS = re.compile("[<>\\[&⁇@▁￭_\ufffd]")
# How the bytes of one UTF-8 character open when read as Western, Central European, Cyrillic or Mac text.
_MAY_BE_MISREAD = re.compile(
    "[Â-ðĂĹ][\x80-¿ŒœŠšŸŽžƒˆ˜ˇ˘˛˝ŁłĄąŚśŤťŹźŻż–-›€™]|Ã |√[^\x00-\x7f]|‚Ä|вЂ|[РС][°-»Ђ-Џђ-џ‚-›]"
)
_ENDS_IN_CAPITAL = re.compile(r"(?<=[A-Z]{2})[Â-Ý]\W*$")  # Portuguese “IRMÃ”
_WORD = re.compile(r"[^ \n]{1,200} ?")


def check(segment: Segment, options: CheckOptions) -> Iterator[Finding]:
    source, target = segment.source, segment.target
    if _MAY_HOLD_DEBRIS.search(target.raw):
        in_source = {match.lastgroup for match in _DEBRIS.finditer(source.raw)}
        for match in _DEBRIS.finditer(target.raw):
            if match.lastgroup not in in_source:
                message = f"“{shorten(match[0])}” {_KINDS[str(match.lastgroup)][1]}"
                yield finding("debris", message, "serious", from_raw(target, *match.span()))
    if (misread := _misread(target.prose)) and not _misread(source.prose):
        word, meant = misread
        message = f"“{shorten(word[0])}” is “{shorten(meant)}” in the wrong encoding"
        yield finding("debris", message, "serious", (word.start(), word.start() + len(word[0].rstrip())))


def _misread(text: str) -> tuple[re.Match[str], str] | None:
    """The first word that was decoded twice, and what it should be."""
    if not _MAY_BE_MISREAD.search(text):
        return None
    from ftfy import fix_encoding

    for word in _WORD.finditer(text):
        if (
            _MAY_BE_MISREAD.search(word[0])
            and not _ENDS_IN_CAPITAL.search(word[0])
            and (meant := fix_encoding(word[0])) != word[0]
        ):
            return word, meant
    return None
