"""The summary as one HTML page that needs no other file and no network."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from typing import Any, NamedTuple

from markupsafe import Markup

from qetriage.report import actions, plots, shown, wording
from qetriage.report.schema import Piece, Report, ReportEntry, worst_first
from qetriage.report.templating import templates
from qetriage.segment import BAD_RATING, Reason
from qetriage.text import languages

PAGE_ROWS = 100
_EDITORS_NUMBER = re.compile(r"[0-9]{1,9}(?: ?[a-z]|\[[0-9]\])?")


class Row(NamedTuple):
    position: int
    entry: ReportEntry
    action: str
    source: Markup
    target: Markup
    source_direction: str
    target_direction: str
    reasons: list[str]
    rated_bad: bool


def render(report: Report) -> bytes:
    return _render(report, with_text=True)


def render_without_text(report: Report) -> bytes:
    members = {name: f"file {at}" for at, name in enumerate(_members(report), 1)}
    entries = [
        _without_text(entry, position, members.get(entry.member, ""))
        for position, entry in enumerate(report.segments)
    ]
    return _render(report.model_copy(update={"segments": entries}), with_text=False)


def context(report: Report, with_text: bool = True) -> dict[str, Any]:
    """What the templates of a job need, on the saved page and in the app."""
    entries = report.segments
    pairs = dict.fromkeys((entry.source_language, entry.target_language) for entry in entries)
    return {
        "report": report,
        "summary": report.summary,
        "with_text": with_text,
        "pairs": [" → ".join(languages.name(side) or "unknown" for side in pair) for pair in pairs],
        "tallies": actions.tally(entries),
        "plots": lambda: plots.plots(entries, report.summary),
        "order": sorted(worst_first(entries), key=lambda at: not _is_rated_bad(entries[at])),
        "rows": lambda positions: _rows(entries, positions),
        "engines": sorted({entry.engine for entry in entries} - {""}),
        "has_members": len(_members(report)) > 1,
        "page_rows": PAGE_ROWS,
    }


def unmarked(entry: ReportEntry) -> list[tuple[Markup, str, str]]:
    """Source and target for a rater, each with its language and direction."""
    tags = (entry.source_language, entry.target_language)
    return [
        (_html([piece._replace(severity="") for piece in side]), tag, _direction(tag))
        for side, tag in zip(shown.sides(entry), tags, strict=True)
    ]


def _render(report: Report, with_text: bool) -> bytes:
    return templates().get_template("page.html").render(context(report, with_text)).encode("utf-8")


def _members(report: Report) -> list[str]:
    return list(dict.fromkeys(entry.member for entry in report.segments))


def _without_text(entry: ReportEntry, position: int, member: str) -> ReportEntry:
    """Built from the fields known to be safe. Reasons and notes quote the text, and ids often spell it."""
    safe = ("score", "risk", "verdict", "pair", "source_language", "target_language", "origin", "engine")
    return ReportEntry(
        id="",
        number=entry.number if _EDITORS_NUMBER.fullmatch(entry.number) else str(position + 1),
        member=member,
        source="",
        target="",
        spans=(),
        reasons=tuple(Reason(reason.id, reason.id.replace("-", " ")) for reason in entry.reasons),
        note="Fix" * (actions.action_of(entry) == "small-fix"),
        **{name: getattr(entry, name) for name in (*safe, "words", "work", "rating")},
    )


def _rows(entries: Sequence[ReportEntry], positions: Iterable[int]) -> Iterable[Row]:
    for position in positions:
        entry = entries[position]
        source, target = shown.sides(entry)
        yield Row(
            position,
            entry,
            actions.action_of(entry),
            _html(source),
            _html(target),
            _direction(entry.source_language),
            _direction(entry.target_language),
            wording.reasons(entry),
            _is_rated_bad(entry),
        )


def _is_rated_bad(entry: ReportEntry) -> bool:
    return entry.rating is not None and entry.rating <= BAD_RATING


def _html(pieces: Sequence[Piece]) -> Markup:
    """Not a macro, which would double the time for a large job."""
    parts = []
    for text, severity, kind in pieces:
        part = f'<code dir="ltr">{escape(text)}</code>' if kind else escape(text)
        parts.append(f'<mark class="{escape(severity)}">{part}</mark>' if severity else part)
    return Markup("".join(parts))


@cache
def _direction(language: str) -> str:
    """By the language, because a right-to-left sentence may well open with a Latin name."""
    return "rtl" if languages.script(language) in ("Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm") else "auto"
