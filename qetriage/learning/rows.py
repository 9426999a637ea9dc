"""The usable rows of a labelled table, and an account of those left out."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from qetriage.checks.numbers import respell_amounts
from qetriage.errors import InputError
from qetriage.estimator.estimating import ModelEstimator
from qetriage.learning.labels import RATINGS, named
from qetriage.segment import Pair, Segment, Text, Translation
from qetriage.tables import Table, read_table
from qetriage.text import prose

SENT_COLUMN = "sent_for_rewriting"
TEXT_COLUMNS = ("pair", "source", "target")
SMALL_EDIT = 0.1
_LARGEST_NUMBER = 1e15


@dataclass(frozen=True, slots=True)
class Row:
    label: float
    pair: Pair | None = None
    source: str = ""
    target: str = ""
    post_edit: str = ""
    hter: float = np.nan
    numbers: dict[str, float] = field(default_factory=dict)

    @property
    def was_corrected(self) -> bool:
        return self.post_edit.split() not in ([], self.target.split()) and not self.hter <= SMALL_EDIT


@dataclass(frozen=True)
class Rows:
    origin: str  # the files, for messages
    items: Sequence[Row]
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.items)

    @property
    def labels(self) -> np.ndarray:
        return np.array([row.label for row in self.items])

    @property
    def sources(self) -> list[str]:
        return [row.source for row in self.items]

    @property
    def pairs(self) -> np.ndarray:
        return np.array([str(row.pair or "") for row in self.items])

    @property
    def translations(self) -> list[Translation]:
        return [Translation(row.source, row.target) for row in self.items]

    def as_read_by(self, estimator: ModelEstimator) -> "Rows":
        """With right conversions hidden, as in triage. A post-edit seldom changes them."""
        return replace(self, items=list(map(_respelled, self.items))) if estimator.reads_meaning else self

    def column(self, name: str) -> np.ndarray:
        return np.array([row.numbers[name] for row in self.items])

    def keeping(self, wanted: Sequence[bool] | np.ndarray, otherwise: str) -> "Rows":
        kept = [row for row, keep in zip(self.items, wanted, strict=True) if keep]
        if len(kept) == len(self):
            return self
        if not kept:
            raise InputError(f"{self.origin}: no row is left after leaving out those {otherwise}")
        note = f"Left out {len(self) - len(kept):,} of {len(self):,} rows {otherwise}."
        return Rows(self.origin, kept, (*self.notes, note))

    def with_text(self) -> "Rows":
        return self.keeping(
            [bool(row.source.strip() and row.target.strip()) for row in self.items],
            "with an empty source or target",
        )

    def covered_by(self, estimator: ModelEstimator) -> "Rows":
        pairs = {row.pair for row in self.items}
        covered = {pair for pair in pairs if pair and all(map(estimator.covers, pair))}
        others = ", ".join(sorted(map(str, pairs - covered)))
        return self.keeping(
            [row.pair in covered for row in self.items],
            f"in languages that the model does not cover ({others})",
        )


def read_rows(
    paths: Sequence[Path],
    label: str,
    split: str | None = None,
    required: Sequence[str] = TEXT_COLUMNS,
    numbers: Sequence[str] = (),
) -> Rows:
    tables = [read_table(path, (*required, label, *numbers)) for path in paths]
    notes = tuple(notice for table in tables for notice in table.notices)
    if split is not None:
        tables = [_of_split(table, split) for table in tables]
    elif len(splits := {name for table in tables for name in _splits(table)}) > 1:
        notes += (f"Used every split ({_listed(splits)}). To use one, give --split.",)
    items = [row for table in tables for row in _rows_of(table, label, numbers)]
    rows = Rows(", ".join(map(str, paths)), items, notes)
    if not items:
        raise InputError(f"{rows.origin}: has a header and no rows")
    if not named(label, RATINGS):
        rows = rows.keeping(
            [not sent for table in tables for sent in _sent_for_rewriting(table)],
            "that were sent for rewriting, which would have been edited whether or not they were bad",
        )
    return rows.keeping(~np.isnan(rows.labels), f"with no {label}")


def _splits(table: Table) -> list[str]:
    return [name.strip().casefold() for name in table.column("split")] if table.has("split") else []


def _listed(names: set[str]) -> str:
    return ", ".join(name[:20] or "none" for name in sorted(names)[:10])


def _of_split(table: Table, split: str) -> Table:
    table.position("split")
    splits = _splits(table)
    kept = [place for place, name in enumerate(splits) if name == split.casefold()]
    if splits and not kept:
        raise InputError(f"{table.path}: no row is in split {split!r}. Its splits are {_listed(set(splits))}")
    return replace(
        table, rows=[table.rows[place] for place in kept], lines=[table.lines[place] for place in kept]
    )


def _sent_for_rewriting(table: Table) -> list[bool]:
    return (
        [sent == 1 for sent in table.numbers(SENT_COLUMN)] if table.has(SENT_COLUMN) else [False] * len(table)
    )


def _respelled(row: Row) -> Row:
    if not row.pair:
        return row
    source, target = (Text(text, text) for text in (row.source, row.target))
    return replace(row, source=respell_amounts(Segment("", row.pair, source, target)).source)


def _numbers(table: Table, name: str) -> list[float]:
    values = table.numbers(name)
    for value, line in zip(values, table.lines, strict=True):
        if abs(value) > _LARGEST_NUMBER:
            raise InputError(
                f"{table.path}: line {line}: {value:g} is too large for {name!r}. Correct or clear it"
            )
    return values


def _rows_of(table: Table, label: str, numbers: Sequence[str]) -> list[Row]:
    def texts(name: str) -> list[str]:
        cells = table.column(name) if table.has(name) else [""] * len(table)
        return [prose.extract(cell).prose if cell else "" for cell in cells]

    labels, columns = _numbers(table, label), {name: _numbers(table, name) for name in numbers}
    pairs: Sequence[Pair | None] = table.pairs() if table.has("pair") else [None] * len(table)
    hters = table.numbers("hter") if table.has("hter") and table.has("post_edit") else [np.nan] * len(table)
    sources, targets, post_edits = texts("source"), texts("target"), texts("post_edit")
    others = [{name: values[place] for name, values in columns.items()} for place in range(len(table))]
    return [
        Row(*cells) for cells in zip(labels, pairs, sources, targets, post_edits, hters, others, strict=True)
    ]
