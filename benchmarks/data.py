"""Read a labelled set from a data folder, whose format docs/data.md describes."""

import argparse
import gzip
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from qetriage.segment import Segment, Translation
from qetriage.text import languages, prose

Row = dict[str, str]


def add_data_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, required=True, help="the data folder; see docs/data.md")


def read_set(folder: Path, name: str, split: str | None = None) -> list[Row]:
    """The rows of `NAME.tsv.gz` in file order, or those of one split."""
    path = folder / f"{name}.tsv.gz"
    if not path.is_file():
        raise SystemExit(f"{path} is missing. docs/data.md says where the set comes from.")
    with gzip.open(path, "rt", encoding="utf-8", newline="\n") as lines:
        header, *records = (line.rstrip("\r\n").split("\t") for line in lines)
    rows = (dict(zip(header, record, strict=True)) for record in records)
    return [row for row in rows if split is None or row["split"] == split]


def numbers(rows: Iterable[Row], column: str) -> np.ndarray:
    """An empty cell is NaN."""
    return np.array([float(row[column] or "nan") for row in rows])


def translations(rows: Iterable[Row], target: str = "target") -> list[Translation]:
    return [Translation(row["source"], row[target]) for row in rows]


def segment_of(row: Row, target: str = "target") -> Segment:
    pair = languages.parse_pair(row["pair"])
    return prose.in_syntax(Segment("", pair, prose.extract(row["source"]), prose.extract(row[target])))


def grouped(rows: Iterable[Row], *columns: str) -> dict[tuple[str, ...], list[Row]]:
    groups: dict[tuple[str, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(row[column] for column in columns), []).append(row)
    return groups
