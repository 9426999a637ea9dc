"""A summary corrected by the ratings of its audit sample."""

from collections.abc import Callable, Mapping

from qetriage.reliability.audit import audited_count
from qetriage.reliability.counts import Interval
from qetriage.reliability.profile import GOOD_RATING
from qetriage.report.schema import Audit, Report, ReviewPoint, Summary
from qetriage.segment import BAD_RATING, Verdict


def correct(report: Report, ratings: Mapping[int, float]) -> Report:
    summary = report.summary

    def recount(
        among: Callable[[Verdict], bool], fails: Callable[[float], bool], was: Interval | None
    ) -> Interval:
        population = sum(among(entry.verdict) for entry in report.segments if entry.risk is not None)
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
    segments = [
        entry.model_copy(update={"rating": ratings[at]}) if at in ratings else entry
        for at, entry in enumerate(report.segments)
    ]
    return report.model_copy(
        update={"summary": summary.model_copy(update=changes), "segments": segments, "side_files_sha256": {}}
    )


def _is_bad(rating: float) -> bool:
    return rating <= BAD_RATING


def _is_not_good(rating: float) -> bool:
    return rating < GOOD_RATING


def _outside(claimed: Interval | None, audited: Interval) -> bool:
    return claimed is not None and (claimed.high < audited.low or claimed.low > audited.high)


def _rescaled_curve(summary: Summary, in_flags: float, missed: float) -> list[ReviewPoint]:
    """The model's curve, stretched to pass through the audited counts."""
    at_flags = max(point.caught for point in summary.review_curve if point.segments <= summary.judged_flags)
    beyond = summary.review_curve[-1].caught - at_flags

    def caught(point: ReviewPoint) -> float:
        if point.segments <= summary.judged_flags:
            return in_flags * point.caught / (at_flags or 1)
        return in_flags + missed * (point.caught - at_flags) / (beyond or 1)

    return [point.model_copy(update={"caught": round(caught(point), 3)}) for point in summary.review_curve]
