"""Sources that name a string, and are no text to compare its translation with."""

import re

from qetriage.segment import Segment

_KEY = re.compile(
    r"[a-z]{2,}+(?:[A-Z]++[a-z]++[0-9]*+)++[A-Z0-9]*+|(?:[A-Z][a-z]++){3,}+|"
    r"[A-Z][A-Z0-9]++(?:_[A-Z0-9]++)++|[a-z]{3,}+(?:_[a-z0-9]{3,}+)++"
)
_CREDITS = re.compile(r"_?translators?[-_ ]credits", re.IGNORECASE)
_KDE_CREDITS = ("Your names", "Your emails")


def has_key(segment: Segment) -> bool:
    """`saveButton` and `NO_NETWORK` are keys, unless the target shows them to be names by keeping them."""
    source = segment.source.raw.strip()
    return bool(_KEY.fullmatch(source)) and source not in segment.target.raw


def is_credits(segment: Segment) -> bool:
    """Whether the target is the translators' own names and addresses."""
    source = segment.source.raw.strip()
    return bool(_CREDITS.fullmatch(source)) or (source in _KDE_CREDITS and "gettext" in segment.syntaxes)
