"""From a job's judgements to its report."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from qetriage.reliability.audit import draw_sample
from qetriage.reliability.counts import count_interval
from qetriage.reliability.familiarity import find_doubts, widening
from qetriage.reliability.profile import Profile, load_profile
from qetriage.report.options import ReportOptions, Work
from qetriage.report.quote import kinds_of_work, quote
from qetriage.report.schema import (
    Assessment,
    Basis,
    ReplacedTarget,
    Report,
    ReportEntry,
    ReviewPoint,
    ShownSection,
    Summary,
    worst_first,
)
from qetriage.report.shown import with_codes
from qetriage.section import Section
from qetriage.segment import Judgement, Verdict
from qetriage.text import languages, prose

_COUNTED_IN_CHARACTERS = frozenset(("zh", "yue", "ja", "th", "lo", "km", "my", "bo"))
_CURVE_POINTS = 50
_ESTIMATES = ("mean_score", "bad", "bad_flagged", "bad_missed", "not_good", "basis")
_DEFAULT_OPTIONS = ReportOptions()


def segment_fields(judgement: Judgement) -> dict[str, Any]:
    assessment = Assessment(**_assessed(judgement))
    return assessment.model_dump(mode="json", exclude={"predicted"} if assessment.predicted is None else None)


def build_report(
    name: str,
    judgements: Sequence[Judgement],
    *,
    signature: str,
    output_hash: str,
    model_folder: Path | None,
    options: ReportOptions = _DEFAULT_OPTIONS,
    recall: float | None = None,
    sections: Sequence[Section] = (),
) -> Report:
    """`recall` is the percentage that the flags were chosen to catch."""
    entries = list(map(_entry, judgements, kinds_of_work(judgements)))
    for section in sections:
        for position, data in section.segment_data.items():
            entries[position].details[section.key] = dict(data)
    section_data: dict[str, Any] = {section.key: dict(section.data) for section in sections}
    doubts = [section.doubt for section in sections if section.doubt]
    summary = Summary(
        **_totals(entries, options),
        **_estimates(entries, judgements, load_profile(model_folder), doubts),
        sure_faults=sum(each.has_sure_fault for each in judgements),
        wanted_recall=recall,
        **section_data,
    )
    return Report(
        name=name.encode("utf-8", errors="replace").decode("utf-8"),
        signature=signature,
        output_sha256=output_hash,
        summary=summary,
        sections=[ShownSection.model_validate(section, from_attributes=True) for section in sections],
        audit_sample=_audit_sample(entries, options.audit_size),
        segments=entries,
    )


def _assessed(judgement: Judgement) -> dict[str, Any]:
    segment, estimate = judgement.segment, judgement.estimate
    fields = {
        "id": segment.id,
        "source": segment.source.prose,
        "target": segment.target.prose,
        "score": round(estimate.score, 1) if estimate else None,
        "risk": round(estimate.risk, 4) if estimate else None,
        "verdict": judgement.verdict,
        "reasons": judgement.reasons,
        "spans": judgement.spans,
        "note": judgement.note,
    }
    if estimate:
        fields.update(omitted=estimate.omitted, kind=estimate.kind, predicted=estimate.predicted)
    return fields


def _entry(judgement: Judgement, work: Work) -> ReportEntry:
    segment, new = judgement.segment, judgement.replacement
    return ReportEntry(
        **_assessed(judgement),
        number=segment.number or segment.id,
        member=segment.member,
        line=segment.line,
        pair=str(segment.pair),
        source_language=segment.pair.source,
        target_language=segment.pair.target,
        origin=segment.origin,
        engine=segment.engine,
        words=prose.count_words(segment.source.prose),
        work=work,
        replacement=ReplacedTarget(old_target=new.old_target, engine=new.engine) if new else None,
        shown=with_codes(judgement),
    )


def _totals(entries: Sequence[ReportEntry], options: ReportOptions) -> dict[str, Any]:
    rows = quote(entries, options.weights)
    units = {
        "characters" if languages.primary(language) in _COUNTED_IN_CHARACTERS else "words"
        for language in {entry.source_language for entry in entries}
    }
    sizes = {verdict: [entry.words for entry in entries if entry.verdict is verdict] for verdict in Verdict}
    unscored = [entry.words for entry in entries if entry.verdict.flagged and entry.risk is None]
    return {
        "unscored": len(unscored),
        "unscored_words": sum(unscored),
        "counts": {verdict: len(words) for verdict, words in sizes.items()},
        "words": {verdict: sum(words) for verdict, words in sizes.items()},
        "unit": " and ".join(sorted(units, reverse=True)) or "words",
        "skipped": Counter(entry.reasons[0].id for entry in entries if entry.verdict is Verdict.SKIPPED),
        "quote": rows,
        "weighted_words": round(sum(row.weighted_words for row in rows), 1),
    }


def _estimates(
    entries: Sequence[ReportEntry],
    judgements: Sequence[Judgement],
    profile: Profile,
    given_doubts: Sequence[str],
) -> dict[str, Any]:
    positions = [at for at in worst_first(entries) if entries[at].risk is not None]
    judged = [entries[at] for at in positions]
    if not judged:
        return {**dict.fromkeys(_ESTIMATES), "review_curve": []}
    pairs = _primary_pairs(judged)
    novelties = [judgement.estimate.novelty for judgement in judgements if judgement.estimate]
    doubts = [*find_doubts(profile, pairs, novelties), *given_doubts]
    scores = np.array([entry.score for entry in judged])
    bad = profile.bad_chances(np.array([entry.risk for entry in judged]), widening(doubts))
    not_good = profile.not_good_chances(scores, widening(doubts))
    flagged = np.array([entry.verdict.flagged for entry in judged])
    good = np.array([entry.verdict is Verdict.GOOD for entry in judged])
    return {
        "mean_score": round(float(scores.mean()), 1),
        "bad": count_interval(bad),
        "bad_flagged": count_interval(bad[:, flagged]),
        "bad_missed": count_interval(bad[:, ~flagged]),
        "not_good": count_interval(not_good[:, good]),
        "review_curve": _review_curve(judged, bad.mean(axis=0), int(flagged.sum())),
        "basis": Basis(
            rests_on=profile.rests_on,
            doubts=doubts,
            held_out={pair: profile.pairs.get(pair) for pair in pairs},
        ),
    }


def _primary_pairs(entries: Sequence[ReportEntry]) -> list[str]:
    pairs = {(entry.source_language, entry.target_language) for entry in entries}
    return sorted({"-".join(languages.primary(side) or "?" for side in pair) for pair in pairs})


def _review_curve(ordered: Sequence[ReportEntry], chances: np.ndarray, flagged: int) -> list[ReviewPoint]:
    words = np.cumsum([0, *(entry.words for entry in ordered)])
    caught = np.cumsum([0, *chances])
    stops = {round(len(ordered) * (step / _CURVE_POINTS) ** 2) for step in range(_CURVE_POINTS + 1)}
    return [
        ReviewPoint(segments=stop, words=words[stop], caught=round(caught[stop], 3))
        for stop in sorted(stops | {flagged})
    ]


def _audit_sample(entries: Sequence[ReportEntry], size: int) -> list[int]:
    """Drawn by a hash of the text, so that one job always gets the same sample."""
    judged = [position for position, entry in enumerate(entries) if entry.risk is not None]
    lots = [
        hashlib.sha256(f"{at}\n{entries[at].source}\n{entries[at].target}".encode()).digest() for at in judged
    ]
    drawn = draw_sample([entries[at].verdict.flagged for at in judged], lots, size)
    return [judged[index] for index in drawn]
