"""`score`: one JSON line for each row of a table, printed as the work goes."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from qetriage import tables
from qetriage.judging.lists_summary import list_warnings
from qetriage.pipeline.factory import make_triage
from qetriage.pipeline.triage import Triage
from qetriage.report import segment_fields
from qetriage.segment import Judgement, Segment
from qetriage.settings import load_settings, settings_folder
from qetriage.system.terminal import Advance, progress_bar, say, show

# The first lines come soon. Later pieces are large enough to keep many workers busy.
FIRST_PIECE = 64
LARGEST_PIECE = 8192

# JSON leaves these as they are, and some readers of lines would break a line at them.
_LINE_BREAKS = str.maketrans({character: f"\\u{ord(character):04x}" for character in "\x85\u2028\u2029"})


def score_table(path: Path, flags: Mapping[str, Any]) -> None:
    settings = load_settings(settings_folder(path), flags)
    triage = make_triage(settings.without_engine())
    # A `pair` in a file of settings is about the bilingual files there, and does not overrule a column.
    pair = settings.pair if flags.get("pair") else None
    table = tables.read_table(path, ("source", "target"), pair) if pair else tables.read_table(path)
    segments = table.segments(pair)
    for warning in (*table.notices, *list_warnings(triage.judge, segments)):
        say(warning)
    with progress_bar(path.name, streaming=True) as start:
        for judgements in _pieces(triage, segments, start(len(segments))):
            lines = (json.dumps(segment_fields(judgement), ensure_ascii=False) for judgement in judgements)
            if judgements and not show("\n".join(lines).translate(_LINE_BREAKS)):
                return


def _pieces(triage: Triage, segments: Sequence[Segment], advance: Advance) -> Iterator[Sequence[Judgement]]:
    settings = triage.settings
    if settings.budget is not None or settings.recall is not None or settings.opinion:
        job = triage.score(segments, advance)
        yield job.judgements
        for section in job.sections:
            say(" ".join(section.sentences))
        return
    start, size = 0, FIRST_PIECE
    while start < len(segments):
        yield triage.score(segments[start : start + size], advance).judgements
        start, size = start + size, min(2 * size, LARGEST_PIECE)
