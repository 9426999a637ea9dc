"""Judges every version, moves the winners into the first, and triages the result."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from qetriage import prose
from qetriage.documents import Document
from qetriage.judge import Advance
from qetriage.pick import choosing
from qetriage.pick.contest import Contest, is_untranslated
from qetriage.pick.summary import nothing_to_pick, summarise
from qetriage.pick.versions import move_target
from qetriage.segment import Judgement, Replacement, Segment, Tag
from qetriage.triage import Result, Triager


class Version(NamedTuple):
    engine: str
    segments: Sequence[Segment]


def merge(
    triager: Triager,
    document: Document,
    name: str,
    engine: str,
    others: Sequence[Version],
    advance: Advance | None = None,
) -> Result:
    """`document` is the version of `engine`. The others have passed `first_difference` against it."""
    judgements = triager.judge_file(document.segments, advance)
    positions = [position for position, judgement in enumerate(judgements) if _is_open(judgement)]
    if not positions:
        return triager.finish(document, name, judgements, sections=[nothing_to_pick()])
    homes = [judgement.segment for judgement in judgements]
    columns = [judgements, *(triager.judge_file(list(_beside(homes, other)), advance) for other in others)]
    contest = Contest([[_entry(column[position]) for column in columns] for position in positions])
    moved = [
        [[], *(_moved(document, position, rival) for rival in row[1:])]
        for position, row in zip(positions, contest.rows, strict=True)
    ]
    winners = contest.winners(np.array([[parts is not None for parts in row] for row in moved]))
    for row, position in enumerate(positions):
        if (parts := moved[row][winners[row]]) and prose.extract(parts) == homes[position].target:
            winners[row] = 0

    names = [engine, *(other.engine for other in others)]
    targets: dict[int, Sequence[str | Tag]] = {}
    flattery = [0.0] * len(judgements)
    for position, winner, options, luck in zip(positions, winners, moved, contest.luck(winners), strict=True):
        flattery[position] = choosing.FLATTERY * float(luck)
        home, parts = judgements[position], options[winner]
        if parts:
            judgements[position] = _taken(home, columns[winner][position], parts, names[winner])
            targets[position] = parts
        elif home.estimate:
            judgements[position] = replace(home, segment=replace(home.segment, engine=engine))
    section = summarise(names, positions, contest, winners)
    return triager.finish(document, name, judgements, targets, sections=[section], flattery=flattery)


def _is_open(judgement: Judgement) -> bool:
    """Whether this is an engine's work, or a gap that it left."""
    is_gap_or_judged = judgement.estimate is not None or is_untranslated(judgement)
    return is_gap_or_judged and judgement.segment.origin in ("mt", "unknown")


def _entry(judgement: Judgement) -> Judgement | None:
    return judgement if _is_open(judgement) else None


def _beside(homes: Sequence[Segment], other: Version) -> Iterator[Segment]:
    """Held to the first file's languages and length limits."""
    for home, segment in zip(homes, other.segments, strict=True):
        yield replace(segment, pair=home.pair, limit=home.limit)


def _moved(document: Document, position: int, rival: Judgement | None) -> list[str | Tag] | None:
    parts = move_target(rival.segment, document.segments[position]) if rival and rival.estimate else None
    return document.adopt(position, parts) if parts else None


def _taken(home: Judgement, winner: Judgement, parts: Sequence[str | Tag], engine: str) -> Judgement:
    segment = replace(
        home.segment, target=prose.extract(parts), origin="mt", engine=engine, marked_as_copy=False
    )
    return replace(winner, segment=segment, replacement=Replacement(home.segment.target.prose, engine))
