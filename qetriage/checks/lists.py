"""The do-not-translate list and the accept list."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from qetriage.segment import TAG_MARK, Segment
from qetriage.tables import read_table, read_text
from qetriage.tables.delimited import read_delimited
from qetriage.tables.files import suffix_of

_FORMULA_GUARD = re.compile("^'(?=[=+@-])")


@dataclass(frozen=True)
class AcceptList:
    entries: frozenset[tuple[str, str]] = frozenset()

    def accepts(self, segment: Segment) -> bool:
        """An entry may be copied from the editor, with placeholders, or from a report, without."""
        source, target = segment.source, segment.target
        return bool(self.entries) and (
            (_plain(source.raw), _plain(target.raw)) in self.entries
            or (_plain(source.prose), _plain(target.prose)) in self.entries
        )


def load_accept_list(path: Path) -> AcceptList:
    table = read_table(path, ("source", "target"))
    sides = (
        [_plain(_FORMULA_GUARD.sub("", cell)) for cell in table.column(side)] for side in ("source", "target")
    )
    return AcceptList(frozenset(zip(*sides, strict=True)))


def load_terms(path: Path) -> tuple[str, ...]:
    """One term a line, or a table's `term` column."""
    if suffix_of(path) in (".csv", ".tsv"):
        terms = read_delimited(path, ("term",)).column("term")
    else:
        terms = [line for line in read_text(path).splitlines() if not line.lstrip().startswith("# ")]
    return tuple(dict.fromkeys(filter(None, map(_plain, terms))))


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text.replace(TAG_MARK, "")).split())
