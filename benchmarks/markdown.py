"""Tables in the form in which the docs hold them."""

from collections.abc import Iterable, Sequence
from itertools import chain


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]], rule: str = "---") -> None:
    """Each row is printed as it comes. `rule` aligns every column but the first."""
    print(f"\n{title}\n")
    for row in chain([header, ["---", *[rule] * (len(header) - 1)]], rows):
        print(f"| {' | '.join(row)} |", flush=True)
