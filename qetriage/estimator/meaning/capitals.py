"""Warnings and headings are often in capitals, which the encoders read as scraps of unknown words."""

import regex

# Shorter runs are mostly abbreviations, which are known as they stand.
FEWEST_CAPITALS = 5
_RUN = regex.compile(r"(?<!\p{Cased})\p{Lu}(?:[^\p{L}.!?,]{0,3}+\p{Lu}(?!\p{Ll}))++")


def without_capitals(text: str) -> str:
    """Every character keeps its place."""
    return _RUN.sub(lambda run: _lowered(run[0]), text)


def _lowered(run: str) -> str:
    if sum(map(str.isupper, run)) < FEWEST_CAPITALS:
        return run
    return run[0] + run[1:].replace("İ", "i").lower()  # İ alone would become two characters
