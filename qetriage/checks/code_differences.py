"""Compares the codes of a source and its target."""

from collections import Counter
from collections.abc import Sequence

from qetriage.segment import Code, Text


def has_branches(text: Text) -> bool:
    return any(code.kind == "branch" for code in text.codes)


def surplus(codes: Sequence[Code], others: Sequence[Code], *, count: bool = True) -> list[Code]:
    """The codes that `others` lacks. Without `count`, one of a kind stands for any number."""
    available = Counter(code.key for code in others)
    found = []
    for code in codes:
        if available[code.key] <= 0:
            found.append(code)
        available[code.key] -= count
    return found
