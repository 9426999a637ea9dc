"""Web and e-mail addresses, in the text and in HTML attributes."""

import html
import re
from collections.abc import Iterator
from itertools import zip_longest

from qetriage.checks.findings import Weight, finding, from_raw, shorten, whole
from qetriage.checks.options import CheckOptions
from qetriage.checks.words import addresses
from qetriage.segment import Finding, Segment
from qetriage.text import languages

IDS = ("url-changed", "email-changed")
_TRAILING = ".,;:!?*"
_EXAMPLE = re.compile(r"[@./]example\.|@(?:domain|email|company)\.")


def check(segment: Segment, options: CheckOptions) -> Iterator[Finding]:
    before, after = addresses(segment.source.raw), addresses(segment.target.raw)
    for kind, noun in (("url", "link"), ("email", "address")) if before or after else ():
        source, target = ({_key(match): match for match in side if match[kind]} for side in (before, after))
        lost = [match for key, match in source.items() if key not in target]
        added = [match for key, match in target.items() if key not in source]
        for old, new in zip_longest(lost[:10], added[:10]):
            if old and new and _with_ending(_key(old), _key(new)):
                continue
            weight: Weight = "doubtful" if old and _may_be_meant(old, new, segment) else "serious"
            if not new:
                message, place = f"the {noun} {_shown(old)} is missing", whole(segment.target)
            else:
                place = from_raw(segment.target, new.start(), new.start() + len(new[0].rstrip(_TRAILING)))
                message = (
                    f"{_shown(old)} became {_shown(new)}" if old else f"{_shown(new)} is not in the source"
                )
                if not old and _key(new).removeprefix("www.") in "".join(segment.source.raw.lower().split()):
                    continue
            yield finding(f"{kind}-changed", message, weight, place)


def _shown(match: re.Match[str]) -> str:
    return shorten(match[0].rstrip(_TRAILING))


def _key(match: re.Match[str]) -> str:
    address = html.unescape(match[0]) if "&amp;" in match[0] else match[0]
    host, slash, path = re.sub("(?i)^https?://", "", address.rstrip(_TRAILING + "/")).partition("/")
    return host.lower() + slash + path


def _with_ending(old: str, new: str) -> bool:
    """Hungarian, Finnish and others attach a case ending: `example.com-on`."""
    return "/" not in old and new.startswith(old) and bool(re.fullmatch(r"[-:][^\W\d]+", new[len(old) :]))


def _may_be_meant(old: re.Match[str], new: re.Match[str] | None, segment: Segment) -> bool:
    """Translators point links to the page in their own language, and translate made-up addresses."""
    if not new:
        return False
    if old["url"] and _EXAMPLE.search(old[0]) and _key(old).split("/")[0] != _key(new).split("/")[0]:
        return bool(_EXAMPLE.search(new[0]))
    if old["email"]:
        return bool(_EXAMPLE.search(old[0]) and not _EXAMPLE.search(new[0]))
    locale = {*segment.pair.target.lower().split("-"), languages.primary(segment.pair.target)}
    old_parts, new_parts = (set(re.split(r"[\W_]+", _key(match).lower())) for match in (old, new))
    return bool((new_parts - old_parts) & locale) and all(len(part) <= 4 for part in new_parts ^ old_parts)
