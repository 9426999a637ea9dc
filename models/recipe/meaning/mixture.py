"""What each round of training sees."""

import math
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import cycle, islice
from pathlib import Path

from benchmarks.data import Row, read_set
from benchmarks.held_out import is_held_out, wmt21_rows
from models.recipe.meaning import debian, made, rated
from models.recipe.meaning.choices import choice_lines
from models.recipe.meaning.english import English
from models.recipe.meaning.examples import Group, right
from models.recipe.meaning.wordnet import WordNet
from models.recipe.meaning.written import written_lines

LONGEST_CLEAN_SOURCE = 190
# Of real translations that nobody checked, a few are wrong.
UNCHECKED = 0.7


@dataclass(frozen=True)
class Round:
    rate: float
    rated: tuple[float, ...]  # the share of each set of `_rated`, going on from where the last round stopped
    written: dict[str, float]  # how often each line of each folder is seen
    errors_at_once: int  # in a written line
    made: dict[str, int]  # groups from each kind of clean text
    # It starts from the mean of so many rounds' weights, since each round forgets some of what it left out.
    mean_of: int = 1


ROUNDS = (
    Round(
        5e-4,
        (0.1, 0.1, 0.1, 0.1, 0.1),
        {"general": 0.3},
        1,
        {"news": 1200, "help": 800, "abstracts": 500, "crossed": 1500, "interface": 2500},
    ),
    Round(
        5e-4,
        (0.27, 0.9, 0.1, 0.07, 0.4),
        {"general": 0.6},
        1,
        {"news": 500, "help": 300, "abstracts": 100, "crossed": 700, "interface": 2500},
    ),
    Round(
        5e-4,
        (0.33, 0, 0.5, 0.48, 0.25),
        {"general": 0.8},
        3,
        {"news": 900, "help": 300, "crossed": 500, "interface": 1000},
    ),
    Round(
        5e-4,
        (0.3, 0, 0.3, 0.35, 0.25),
        {"general": 0.15, "words": 1, "slips": 1, "subtle": 1},
        3,
        {"news": 700, "help": 200, "crossed": 300, "crossed programs": 1500, "programs": 7000},
    ),
    Round(
        3e-4,
        (0.15, 0, 0.05, 0.1, 0.3),
        {"general": 0.2, "words": 0.6, "slips": 0.6, "subtle": 0.8},
        2,
        {"news": 500, "crossed programs": 600, "programs": 3000},
    ),
    Round(4e-4, (0.3, 0, 0.05, 0.03, 0), {"slips": 0.2}, 2, {"news": 200, "unrelated": 1200}),
    Round(
        5e-4,
        (0.04, 0, 0.01, 0.02, 0.08),
        {"general": 0.1, "words": 0.1, "slips": 0.1, "subtle": 0.1, "choices": 3.5},
        2,
        {"news": 300, "crossed programs": 200, "programs": 800, "unrelated": 300},
    ),
    Round(
        2e-4,
        (0.17, 0, 0.03, 0.06, 0.2),
        {"general": 0.35, "words": 0.2, "slips": 0.3, "subtle": 0.35, "choices": 1.6},
        2,
        {"news": 700, "crossed programs": 300, "programs": 1800, "unrelated": 500},
        mean_of=3,
    ),
)


def groups_of(number: int, data: Path, packages: Path, chance: random.Random) -> list[Group]:
    round_, groups = ROUNDS[number], []
    for place, part in enumerate(_rated(data)):
        start = sum(earlier.rated[place] for earlier in ROUNDS[:number])
        groups += _stretch(part, start, start + round_.rated[place])
    for folder, share in round_.written.items():
        lines = choice_lines() if folder == "choices" else written_lines(folder)
        lines = [line for line in lines if not line.held_out]
        drawn = chance.sample(lines * math.ceil(share), round(share * len(lines)))
        groups += (line.versions(chance, round_.errors_at_once) for line in drawn)
    streams = _made(data, packages, chance)
    for name, count in round_.made.items():
        groups += islice(streams[name], count)
    chance.shuffle(groups)
    return groups


def _stretch(part: Iterable[Group], start: float, end: float) -> list[Group]:
    groups = list(part)
    random.Random(0).shuffle(groups)
    return list(islice(cycle(groups), round(start * len(groups)), round(end * len(groups))))


def _rated(data: Path) -> list[Iterator[Group]]:
    return [
        rated.direct_assessments(read_set(data, "mlqe-pe", "train"), random.Random(0)),
        rated.standardised_assessments(read_set(data, "mlqe-pe-extra", "train")),
        rated.critical_errors(read_set(data, "critical-errors", "train")),
        rated.error_annotations(read_set(data, "bio-mqm", "train"), random.Random(0)),
        rated.error_annotations(wmt21_rows(data, held_out=False), random.Random(0)),
    ]


def _short(rows: Iterable[Row]) -> list[Row]:
    return [
        row for row in rows if len(row["source"]) <= LONGEST_CLEAN_SOURCE and not is_held_out(row["source"])
    ]


@cache
def _debian_rows(packages: Path) -> list[list[Row]]:
    return [_short(read(packages)) for read in (debian.interface_rows, debian.program_rows, debian.help_rows)]


def _made(data: Path, packages: Path, chance: random.Random) -> dict[str, Iterator[Group]]:
    interface, programs, help_pages = _debian_rows(packages)
    texts = {
        "news": _short(read_set(data, "ntrex", "train")),
        "help": help_pages,
        "abstracts": _short(
            row
            for row in read_set(data, "bio-mqm", "train")
            if row["pair"].startswith("en") and not float(row["mqm"])
        ),
    }
    wordnet = WordNet(packages / "usr/share/wordnet")
    english = English(
        wordnet, sorted({row["source"] for rows in (interface, *texts.values()) for row in rows}), chance
    )
    return {name: made.with_errors(rows, english, chance) for name, rows in texts.items()} | {
        "crossed": made.crossed(interface, wordnet, chance),
        "interface": _clean(interface, chance),
        "crossed programs": made.crossed(programs, wordnet, chance),
        "programs": _clean(programs, chance),
        "unrelated": made.unrelated(interface + programs, chance),
    }


def _clean(rows: list[Row], chance: random.Random) -> Iterator[Group]:
    for row in chance.sample(rows, len(rows)):
        yield (right(row["source"], row["target"], UNCHECKED),)
