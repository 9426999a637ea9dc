"""Compares and quotes wordings, for the checks that set one text beside another."""

import re

from qetriage.checks.words import TOKEN

LONGEST_WORDING = 600

_ASCII_TOKEN = re.compile("[a-z0-9]+[+#]*")


def words(text: str) -> list[str]:
    """In lower case. Each character of an unspaced script is a word."""
    lower = text.casefold()
    return (_ASCII_TOKEN if lower.isascii() else TOKEN).findall(lower)


def quoted(text: str, longest: int = LONGEST_WORDING) -> str:
    text = " ".join(text.split())
    return f"“{text}”" if len(text) <= longest else f"“{text[: longest - 1]}…”"
