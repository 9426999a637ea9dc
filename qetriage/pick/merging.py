"""Judges every version, moves the winners into the first, and triages the result."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from qetriage.formats import Document
from qetriage.judging.evidence import Evidence
from qetriage.judging.judge import Judge
from qetriage.judging.replacing import replace_target
from qetriage.pick.contest import Contest, is_untranslated
from qetriage.pick.summary import nothing_to_pick, summarise
from qetriage.pick.versions import move_target
from qetriage.pipeline.triage import Triage, TriageResult
from qetriage.section import Section
from qetriage.segment import Judgement, Parts, Segment, Tag
from qetriage.system.terminal import Advance, Progress, no_progress
from qetriage.text import prose


class Version(NamedTuple):
    engine: str
    segments: Sequence[Segment]


def merge(
    triage: Triage,
    data: bytes,
    name: str,
    engine: str,
    others: Sequence[Version],
    progress: Progress = no_progress,
) -> TriageResult:
    """`data` is the version of `engine`. The others have passed `first_difference` against it."""
    advance = progress((1 + len(others)) * len(others[0].segments))
    revise = partial(_take_winners, triage.judge, engine, others, advance)
    return triage.run(data, name, lambda _: advance, revise)


def _take_winners(
    judge: Judge,
    engine: str,
    others: Sequence[Version],
    advance: Advance,
    document: Document,
    evidence: list[Evidence],
) -> tuple[list[Evidence], Section]:
    own = judge.decide(evidence)
    positions = [position for position, judgement in enumerate(own) if _is_open(judgement)]
    if not positions:
        return evidence, nothing_to_pick()
    homes = [each.segment for each in evidence]
    rivals = [judge.assess_job(list(_beside(homes, other)), advance) for other in others]
    columns = [own, *map(judge.decide, rivals)]
    contest = Contest([[_entry(column[position]) for column in columns] for position in positions])
    moved = [
        [[], *(_moved(document, position, rival) for rival in row[1:])]
        for position, row in zip(positions, contest.rows, strict=True)
    ]
    winners = contest.winners(np.array([[parts is not None for parts in row] for row in moved]))

    names, merged = [engine, *(other.engine for other in others)], list(evidence)
    for row, position in enumerate(positions):
        home, winner = evidence[position], winners[row]
        if (parts := moved[row][winner]) and _differs(parts, home.segment):
            found = replace(rivals[winner - 1][position], segment=home.segment)
            merged[position] = replace_target(found, parts, "picked", names[winner])
        else:
            winners[row] = 0
            if home.estimate:
                merged[position] = replace(home, segment=replace(home.segment, engine=engine))
    return merged, summarise(names, positions, contest, winners)


def _differs(parts: Parts, home: Segment) -> bool:
    return prose.extract_target(parts, home.source, home.form) != home.target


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
