"""The summary as one HTML page that needs no other file and no network."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from qetriage.report import files, plots, wording
from qetriage.report.schema import Report, ReportEntry, worst_first
from qetriage.segment import Reason, Span
from qetriage.text import languages

PAGE_ROWS = 100
_SEVERITIES = ("", "minor", "major", "critical")


def render(report: Report) -> bytes:
    return _render(report, with_text=True)


def render_without_text(report: Report) -> bytes:
    entries = [_without_text(entry, position) for position, entry in enumerate(report.segments)]
    return _render(report.model_copy(update={"segments": entries}), with_text=False)


def _without_text(entry: ReportEntry, position: int) -> ReportEntry:
    """Built from the fields known to be safe. Reasons and notes quote the text, and ids often spell it."""
    safe = ("score", "risk", "verdict", "pair", "source_language", "target_language", "origin", "engine")
    fields: dict[str, Any] = {name: getattr(entry, name) for name in (*safe, "words", "work")}
    reasons = tuple(Reason(reason.id, reason.id.replace("-", " ")) for reason in entry.reasons)
    return ReportEntry(
        id="", number=str(position + 1), source="", target="", spans=(), reasons=reasons, **fields
    )


def _render(report: Report, with_text: bool) -> bytes:
    templates, entries = _templates(), report.segments
    script = templates.get_template("table.js").render()
    pairs = dict.fromkeys((entry.source_language, entry.target_language) for entry in entries)
    html = templates.get_template("page.html").render(
        report=report,
        summary=report.summary,
        with_text=with_text,
        pairs=[" → ".join(languages.name(side) or "unknown" for side in pair) for pair in pairs],
        plots=plots.plots(entries, report.summary),
        order=worst_first(entries),
        engines=sorted({entry.engine for entry in entries} - {""}),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return html.encode("utf-8")


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("qetriage.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(
        wording=wording, files=files, PAGE_ROWS=PAGE_ROWS, WIDTH=plots.WIDTH, HEIGHT=plots.HEIGHT
    )
    templates.filters.update(thousands="{:,.0f}".format, stretches=_stretches, direction=_direction)
    return templates


def _stretches(text: str, spans: Sequence[Span]) -> list[tuple[str, str]]:
    """The text in pieces, each with the highest severity of the spans over it."""
    if not spans:
        return [(text, "")]
    levels = [""] * len(text)
    for span in sorted(spans, key=lambda span: _SEVERITIES.index(span.severity)):
        levels[span.start : span.end] = [span.severity] * len(levels[span.start : span.end])
    runs = groupby(zip(text, levels, strict=True), key=lambda pair: pair[1])
    return [("".join(character for character, _ in run), level) for level, run in runs]


@cache
def _direction(language: str) -> str:
    """By the language, because a right-to-left sentence may well open with a Latin name."""
    return "rtl" if languages.script(language) in ("Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm") else "auto"
