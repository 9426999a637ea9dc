"""The summary of one job, and the ranking of several, as plain text."""

import textwrap
from collections.abc import Sequence
from typing import Protocol

from qetriage.report import files, wording
from qetriage.report.schema import Report, Summary, worst_first
from qetriage.segment import Verdict
from qetriage.system.terminal import one_line
from qetriage.tables.terminal import aligned_lines

_WIDTH = 100
_WORST_SHOWN = 5
_LONGEST_NOTE = 90
_LONGEST_NUMBER = 24


class Summarised(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def summary(self) -> Summary: ...


def summary(report: Report) -> str:
    totals = report.summary
    blocks = [
        [f"{report.name}: {wording.coverage(totals)}", wording.skipped(totals)],
        [f"{wording.grade(totals)}.", wording.flags(totals), wording.recall_cost(totals)],
        _claims(totals),
        _verdicts(totals),
        _worst(report),
        *(
            [section.title, *section.sentences, *_table([section.header, *section.rows])]
            for section in report.sections
        ),
        [*wording.basis(totals), _audit_offer(report)],
    ]
    return "\n\n".join("\n".join(map(_fitted, filter(None, block))) for block in blocks if any(block))


def ranking(reports: Sequence[Summarised]) -> str:
    """Worst first, by the expected share of bad segments. Files with nothing judged come last."""

    def bad_share(report: Summarised) -> float:
        return report.summary.bad.expected / report.summary.judged if report.summary.bad else -1

    rows = [["Documents, worst first", "Judged", "Flagged", "Bad", "90% interval", "Score", "Weighted"]]
    for report in sorted(reports, key=bad_share, reverse=True):
        totals, estimates = report.summary, ["-", "-", "-"]
        if totals.bad:
            counts = (totals.bad.expected, totals.bad.low, totals.bad.high)
            expected, low, high = (wording.percent(count, totals.judged) for count in counts)
            estimates = [expected, f"{low} to {high}", f"{totals.mean_score:.0f}"]
        judged = wording.percent(totals.judged_words, totals.total_words)
        rows.append([report.name, judged, f"{totals.flagged:,}", *estimates, f"{totals.weighted_words:,.0f}"])
    return "\n".join(map(one_line, _table(rows)))


def _claims(totals: Summary) -> list[str]:
    rows = [[claim.label, claim.figure, f"{claim.among:,}", claim.range] for claim in wording.claims(totals)]
    return (
        [*_table([["", "Estimate", "Out of", "90% interval"], *rows]), wording.MEANING_OF_BAD] if rows else []
    )


def _verdicts(totals: Summary) -> list[str]:
    rows = [
        [verdict.value, f"{totals.counts[verdict]:,}", f"{totals.words[verdict]:,}"] for verdict in Verdict
    ]
    weighted = ["weighted for a quote", "", f"{totals.weighted_words:,.0f}"]
    return _table([["", "Segments", totals.unit.capitalize()], *rows, weighted])


def _worst(report: Report) -> list[str]:
    worst = [report.segments[position] for position in worst_first(report.segments)[:_WORST_SHOWN]]
    lines = [
        f"  {_clipped(entry.number, _LONGEST_NUMBER)}: {_clipped(entry.note or entry.verdict, _LONGEST_NOTE)}"
        for entry in worst
        if entry.verdict.flagged
    ]
    return ["Worst segments", *lines] if lines else []


def _audit_offer(report: Report) -> str:
    if report.summary.audit or not report.audit_sample:
        return ""
    return (
        f"To check them, rate the {wording.plural(len(report.audit_sample), 'segment')} in the "
        f"{files.AUDIT_SHEET} file and run `qetriage audit`."
    )


def _fitted(line: str) -> str:
    """Sentences are wrapped. Indented lines belong to tables, and stay whole."""
    line = one_line(line)
    if line.startswith(" "):
        return line
    return textwrap.fill(line, _WIDTH, break_long_words=False, break_on_hyphens=False)


def _clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    return [f"  {line}" for line in aligned_lines(rows)]
