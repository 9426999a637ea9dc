"""The geometry of the page's three plots, in the units of their SVG."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from qetriage.report import actions, wording
from qetriage.report.schema import ReportEntry, Summary

WIDTH, HEIGHT = 300, 130
_MOST_BARS = 150
_SCORE_BINS = 20
_PERCENT_TICKS = ((0.0, "0%"), (0.5, "50%"), (1.0, "100%"))

Ticks = Sequence[tuple[float, str]]  # from 0 to 1 along an axis
Point = tuple[float, float]


@dataclass(frozen=True)
class Bar:
    """In shares of the plot's width and height, from its lower left corner."""

    left: float
    width: float
    bottom: float
    height: float
    style: str


@dataclass(frozen=True)
class Plot:
    title: str
    caption: str
    x_label: str
    x_ticks: Ticks
    y_ticks: Ticks
    bars: Sequence[Bar] = ()
    curve: Sequence[Point] = ()
    marker: Point | None = None


def plots(entries: Sequence[ReportEntry], summary: Summary) -> list[Plot]:
    if not summary.judged:
        return []
    return [_risk_along_document(entries), _score_distribution(entries), _review_curve(summary)]


def _risk_along_document(entries: Sequence[ReportEntry]) -> Plot:
    step = -(-len(entries) // _MOST_BARS)
    bars = []
    for start in range(0, len(entries), step):
        stretch = entries[start : start + step]
        risks = [entry.risk for entry in stretch if entry.risk is not None]
        height = max(sum(risks) / len(risks), 0.01) if risks else 0.01
        style = actions.action_of(stretch[0]) if step == 1 else "mean" if risks else "skipped"
        bars.append(Bar(start / len(entries), 0.85 * len(stretch) / len(entries), 0, height, style))
    caption = (
        "Each segment's chance of being bad." if step == 1 else f"The mean risk of every {step} segments."
    )
    ticks = [(0.0, "1"), (1.0, f"{len(entries):,}")]
    return Plot("Risk along the document", caption, "Segment", ticks, _PERCENT_TICKS, bars)


def _score_distribution(entries: Sequence[ReportEntry]) -> Plot:
    columns: list[Counter[str]] = [Counter() for _ in range(_SCORE_BINS)]
    for entry in entries:
        if entry.score is not None:
            columns[min(int(entry.score * _SCORE_BINS / 100), _SCORE_BINS - 1)][actions.action_of(entry)] += 1
    tallest = max(column.total() for column in columns)
    top = tallest + tallest % 2
    bars = []
    for index, column in enumerate(columns):
        below = 0
        for action in filter(column.get, actions.LABELS):
            bars.append(
                Bar(index / _SCORE_BINS, 0.9 / _SCORE_BINS, below / top, column[action] / top, action)
            )
            below += column[action]
    return Plot(
        "Scores",
        "Segments by their estimated rating.",
        "Score",
        [(score / 100, str(score)) for score in range(0, 101, 25)],
        [(0.0, "0"), (0.5, f"{top // 2:,}"), (1.0, f"{top:,}")],
        bars,
    )


def _review_curve(summary: Summary) -> Plot:
    last = summary.review_curve[-1]
    points = {
        point.segments: (point.words / (last.words or 1), point.caught / (last.caught or 1))
        for point in summary.review_curve
    }
    caption = "Share of the bad segments found by reading the worst first."
    if summary.flagged:
        caption += f" The dot is the {wording.plural(summary.flagged, 'flag')}."
    return Plot(
        "What review catches",
        caption,
        f"Judged {summary.unit} reviewed",
        _PERCENT_TICKS,
        _PERCENT_TICKS,
        curve=list(points.values()),
        marker=points[summary.flagged] if summary.flagged else None,
    )
