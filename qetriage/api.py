"""qetriage from Python. The work is imported inside each function, so that `import qetriage` is quick."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from qetriage.segment import Judgement, Reason, Segment, Verdict
from qetriage.system.libraries import explaining_missing_runtime


@dataclass(frozen=True, slots=True)
class ScoredSegment:
    id: str
    source: str  # as scored, without tags and placeholders
    target: str
    verdict: Verdict
    score: float | None  # None when skipped
    risk: float | None
    reasons: tuple[Reason, ...]
    note: str


@dataclass(frozen=True, slots=True)
class TriagedFile:
    output: Path
    page: Path
    report: Path
    segments: tuple[ScoredSegment, ...]


@dataclass(frozen=True, slots=True)
class StrippedFile:
    output: Path
    flags_removed: int
    unchanged: tuple[str, ...]  # the ids of flagged segments that came back as they were sent
    drafts: tuple[str, ...] = ()  # the ids of segments that were changed and not confirmed


@explaining_missing_runtime()
def triage_file(path: str | PathLike[str], out: str | PathLike[str], **settings: Any) -> TriagedFile:
    """Writes a flagged copy of one file, and its reports, into the folder `out`."""
    from qetriage.pipeline.factory import make_triage
    from qetriage.pipeline.inputs import Input, read_input, refuse_clashes
    from qetriage.pipeline.publish import publish
    from qetriage.report import files
    from qetriage.settings import load_settings, settings_folder

    file = Path(path)
    item = Input(file, file.parent)
    loaded = load_settings(settings_folder(file), settings)
    refuse_clashes([item], Path(out), loaded.reports)
    result = make_triage(loaded).run(read_input(file), file.name)
    published = publish(result, Path(out, file.name), loaded.reports, item.mode)
    page, report = published.side_files[files.PAGE], published.side_files[files.JSON]
    return TriagedFile(published.output, page, report, tuple(map(_scored, result.judgements)))


def strip_file(path: str | PathLike[str], out: str | PathLike[str]) -> StrippedFile:
    """Writes a copy of one file, without qetriage's flags, into the folder `out`."""
    from qetriage.pipeline.inputs import Input, refuse_clashes
    from qetriage.pipeline.stripping import strip

    file = Path(path)
    item = Input(file, file.parent)
    refuse_clashes([item], Path(out))
    result = strip(item, Path(out, file.name))
    unchanged = tuple(segment.id for segment in result.unchanged)
    drafts = tuple(segment.id for segment, _ in result.drafts)
    return StrippedFile(Path(out, file.name), result.flags_removed, unchanged, drafts)


@explaining_missing_runtime()
def score_pairs(pairs: Iterable[tuple[str, str]], languages: str, **settings: Any) -> list[ScoredSegment]:
    """Judges each source and target. `languages` is a pair such as `en-de`."""
    from qetriage.pipeline.factory import make_triage
    from qetriage.settings import load_settings
    from qetriage.text.languages import parse_pair
    from qetriage.text.prose import extract

    pair = parse_pair(languages)
    triage = make_triage(load_settings(None, settings).without_engine())
    segments = [
        Segment(str(number), pair, extract(source), extract(target))
        for number, (source, target) in enumerate(pairs, 1)
    ]
    job = triage.score(segments)
    for section in job.sections:
        if section.data.get("unasked"):  # there is no report to tell of it
            warnings.warn(" ".join(section.sentences), RuntimeWarning, stacklevel=2)
    return list(map(_scored, job.judgements))


def _scored(judgement: Judgement) -> ScoredSegment:
    from qetriage.report import segment_fields

    fields = segment_fields(judgement)
    return ScoredSegment(
        **{key: fields[key] for key in ("id", "source", "target", "score", "risk", "note")},
        verdict=judgement.verdict,
        reasons=judgement.reasons,
    )
