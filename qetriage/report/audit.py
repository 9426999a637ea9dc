"""A summary corrected by the ratings of its audit sample."""

from collections.abc import Callable, Mapping
from pathlib import Path

from qetriage.errors import InputError
from qetriage.publish import write_atomically
from qetriage.reliability.audit import audited_count
from qetriage.reliability.counts import Interval
from qetriage.reliability.profile import GOOD_RATING
from qetriage.report import files, page, sheets
from qetriage.report.schema import Audit, Report, ReviewPoint, Summary, read_report
from qetriage.segment import BAD_RATING, Verdict


def audit_files(report_path: Path, ratings_path: Path) -> tuple[Report, list[Path]]:
    """Writes the corrected report and page beside the first ones, which stay as they are."""
    report = read_report(report_path)
    if not report.audit_sample:
        raise InputError(f"{report_path}: has no audit sample: nothing was judged, or audit_size was 0")
    if report.summary.audit:
        raise InputError(f"{report_path}: is already audited. Name the NAME.qe.json that triage wrote")
    corrected = correct(report, sheets.read_ratings(ratings_path, report))
    contents = {".html": page.render(corrected), ".json": corrected.to_json()}
    if files.NO_TEXT_PAGE in report.side_files_sha256:
        contents[".no-text.html"] = page.render_without_text(corrected)
    paths = [report_path.with_suffix(f".audited{suffix}") for suffix in contents]
    for path, data in zip(paths, contents.values(), strict=True):
        write_atomically(path, data)
    return corrected, paths


def correct(report: Report, ratings: Mapping[int, float]) -> Report:
    summary = report.summary

    def recount(
        among: Callable[[Verdict], bool], fails: Callable[[float], bool], was: Interval | None
    ) -> Interval:
        population = sum(count for verdict, count in summary.counts.items() if among(verdict))
        outcomes = [fails(rating) for at, rating in ratings.items() if among(report.segments[at].verdict)]
        return audited_count(population, outcomes, was.expected if was else 0)

    flagged = recount(lambda verdict: verdict.flagged, _is_bad, summary.bad_flagged)
    missed = recount(
        lambda verdict: verdict in (Verdict.POST_EDIT, Verdict.GOOD), _is_bad, summary.bad_missed
    )
    not_good = recount(lambda verdict: verdict is Verdict.GOOD, _is_not_good, summary.not_good)
    changes = {
        "bad": Interval(
            expected=round(flagged.expected + missed.expected, 1),
            low=flagged.low + missed.low,
            high=flagged.high + missed.high,
        ),
        "bad_flagged": flagged,
        "bad_missed": missed,
        "not_good": not_good,
        "review_curve": _rescaled_curve(summary, flagged.expected, missed.expected),
        "audit": Audit(
            rated=len(ratings),
            bad=sum(map(_is_bad, ratings.values())),
            overturned=_outside(summary.bad_flagged, flagged) or _outside(summary.bad_missed, missed),
        ),
    }
    return report.model_copy(update={"summary": summary.model_copy(update=changes), "side_files_sha256": {}})


def _is_bad(rating: float) -> bool:
    return rating <= BAD_RATING


def _is_not_good(rating: float) -> bool:
    return rating < GOOD_RATING


def _outside(claimed: Interval | None, audited: Interval) -> bool:
    return claimed is not None and (claimed.high < audited.low or claimed.low > audited.high)


def _rescaled_curve(summary: Summary, in_flags: float, missed: float) -> list[ReviewPoint]:
    """The model's curve, stretched to pass through the audited counts."""
    at_flags = max(point.caught for point in summary.review_curve if point.segments <= summary.flagged)
    beyond = summary.review_curve[-1].caught - at_flags

    def caught(point: ReviewPoint) -> float:
        if point.segments <= summary.flagged:
            return in_flags * point.caught / (at_flags or 1)
        return in_flags + missed * (point.caught - at_flags) / (beyond or 1)

    return [point.model_copy(update={"caught": round(caught(point), 3)}) for point in summary.review_curve]
