"""`compare`: what the translator really changed, against what the report predicted."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from qetriage.errors import InputError, UsageError
from qetriage.formats import open_document
from qetriage.learning.compare.comparison import ReturnedSegment, comparison_figures, comparison_text
from qetriage.learning.compare.corrections import with_corrections
from qetriage.learning.compare.edits import KINDS, edits_between
from qetriage.learning.compare.matching import Match, Piece, match
from qetriage.learning.evaluate.text import paragraphs
from qetriage.learning.rows import SENT_COLUMN
from qetriage.report import read_report
from qetriage.report.schema import ReportEntry
from qetriage.segment import Pair, Segment
from qetriage.system.terminal import describe, progress_bar
from qetriage.system.writing import mode_of, write_files
from qetriage.tables import write_tsv
from qetriage.text import languages, prose

LABELS = "labels.tsv"
FIGURES = "comparison.json"
SCHEMA = 1


def compare_files(report: Path, returned: Path, out: Path, flags: Mapping[str, Any] | None) -> str:
    """Write the labels and the figures into `out`, and return the figures as text.

    With None for `flags`, no model is loaded.
    """
    sent = read_report(report)
    entries = sent.segments
    segments = _read(entries, returned)
    _check_unedited(out)
    matches = _matches(entries, segments)
    if not matches:
        raise InputError(f"{returned}: has none of the sources in {report}. Name the report of this job")
    outcomes = _outcomes(entries, segments, matches)
    if not outcomes:
        raise InputError(
            f"{returned}: has no translation of a segment that was judged, so nothing can be compared"
        )
    outcomes, model = with_corrections(outcomes, "" if flags is None else sent.signature, flags or {})
    found = {place for each in matches for place in each.sent}
    judged = {place for place, entry in enumerate(entries) if entry.risk is not None}
    labels = _labels(outcomes)
    figures = {
        "schema": SCHEMA,
        "judged": len(judged),
        "not_found": len(judged - found),
        "not_comparable": len(judged & found) - sum(len(outcome.entries) for outcome in outcomes),
        "merged_or_split": sum(len(each.sent) + len(each.returned) > 2 for each in matches),
        "meaning_judged_by": model,
        **comparison_figures(outcomes),
        "labels_sha256": hashlib.sha256(labels).hexdigest(),
    }
    contents = {out / LABELS: labels, out / FIGURES: json.dumps(figures, indent=1).encode()}
    write_files(contents, mode_of(report, returned))
    return paragraphs(
        comparison_text(figures), f"Wrote {out / LABELS}, for --memory, and for train with --label hter."
    )


def _read(entries: Sequence[ReportEntry], returned: Path) -> Sequence[Segment]:
    # A file of one pair may name no languages, or wrong ones that triage was told to override.
    pairs = {Pair(entry.source_language, entry.target_language) for entry in entries}
    try:
        document = open_document(returned.read_bytes(), pairs.pop() if len(pairs) == 1 else None)
        return [prose.in_syntax(segment) for segment in document.segments]
    except InputError as error:
        raise InputError(describe(error, returned)) from error


def _check_unedited(out: Path) -> None:
    labels = out / LABELS
    if not labels.exists():
        return
    with suppress(OSError, ValueError, KeyError, TypeError):
        if (
            json.loads((out / FIGURES).read_bytes())["labels_sha256"]
            == hashlib.sha256(labels.read_bytes()).hexdigest()
        ):
            return
    raise UsageError(f"{labels} has been edited, or is not ours, so it stays. Name another folder with --out")


def _matches(entries: Sequence[ReportEntry], segments: Sequence[Segment]) -> list[Match]:
    return match(
        [
            Piece(
                each.id, _as_read(each.source), _as_read(each.target), languages.primary(each.target_language)
            )
            for each in entries
        ],
        [Piece(s.id, s.source.prose, s.target.prose, languages.primary(s.pair.target)) for s in segments],
    )


def _outcomes(
    entries: Sequence[ReportEntry], segments: Sequence[Segment], matches: Sequence[Match]
) -> list[ReturnedSegment]:
    outcomes, edits = [], cache(edits_between)
    with progress_bar("Comparing") as progress:
        advance = progress(len(matches))
        for each in matches:
            sent = tuple(entries[place] for place in each.sent)
            parts = [segments[place].target.prose for place in each.returned]
            if all(map(str.strip, parts)) and all(entry.risk is not None for entry in sent):
                machine, edited = " ".join(map(_machine_text, sent)), " ".join(parts)
                outcomes.append(ReturnedSegment(sent, machine, edited, edits(machine, edited)))
            advance(1)
    return outcomes


def _machine_text(entry: ReportEntry) -> str:
    """A target that triage cleared is judged by the text that it had."""
    replacement = entry.replacement
    return _as_read(replacement.old_target if replacement and not replacement.engine else entry.target)


def _as_read(text: str) -> str:
    """A report may hold codes that the returned file's prose lacks, if it was made under other settings."""
    return prose.extract(text).prose


def _labels(outcomes: Sequence[ReturnedSegment]) -> bytes:
    header = ["id", "pair", "source", "target", "post_edit", "hter", SENT_COLUMN, "verdict", "score", "risk"]
    rows = (
        [
            "+".join(entry.id for entry in each.entries),
            each.entries[0].pair,
            " ".join(entry.source for entry in each.entries),
            each.machine,
            each.edited,
            round(each.edits.hter, 4),
            int(each.sent_for_rewriting),
            each.verdict.value,
            round(each.score, 1),
            round(each.risk, 4),
            *(each.edits.kinds[kind] for kind in KINDS),
            int(each.meaning_corrected),
        ]
        for each in outcomes
    )
    return write_tsv([*header, *(kind.replace(" ", "_") for kind in KINDS), "meaning_corrected"], rows)
