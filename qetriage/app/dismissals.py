"""A dismissed flag is a row in the client's accept list, which every command reads."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from qetriage import checks
from qetriage.app import clients
from qetriage.app.workspace import PRIVATE, Workspace
from qetriage.errors import InputError
from qetriage.report import Report
from qetriage.report.actions import action_of
from qetriage.report.schema import Piece, ReportEntry
from qetriage.segment import Pair, Segment, Text
from qetriage.system.writing import mode_of, write_files
from qetriage.tables import read_table, write_csv, write_tsv

NEW_LIST = "dismissed.csv"
_SIDES = ("source", "target")
_WRITERS = {".csv": write_csv, ".tsv": write_tsv}


def dismissed(workspace: Workspace, job: str, report: Report) -> dict[int, bool]:
    """For each segment whose flag can be dismissed or restored, what the list says now."""
    settings = workspace.settings_for(workspace.inbox / job)
    list_for = cache(
        lambda pair: (
            checks.load_accept_list(path, pair) if (path := settings.rules_for(pair).accept) else None
        )
    )
    return {
        position: bool((accepted := list_for(_pair(entry))) and accepted.accepts(_segment(entry)))
        for position, entry in enumerate(report.segments)
        # The list is asked about the target that arrived, which a replaced one is not.
        if (entry.verdict.flagged and not entry.replacement) or action_of(entry) == "dismissed"
    }


def are_in(report: Report, states: dict[int, bool]) -> bool:
    return all(report.segments[position].verdict.flagged != state for position, state in states.items())


def decide(workspace: Workspace, job: str, entry: ReportEntry, dismiss: bool) -> None:
    path, segment = _own_list(workspace, job, _pair(entry)), _segment(entry)
    if (write := _WRITERS.get(path.suffix.lower())) is None:
        raise InputError(f"{path}: the app edits an accept list only as CSV or TSV. Save it as one of those")
    table = read_table(path, _SIDES, segment.pair)
    source, target = map(table.position, _SIDES)
    spellings = [
        (_plain(segment.source.raw), _plain(segment.target.raw)),
        (_plain(entry.source), _plain(entry.target)),
    ]
    rows = [row for row in table.rows if (_plain(row[source]), _plain(row[target])) not in spellings]
    if dismiss:
        cells = {source: segment.source.raw, target: segment.target.raw}
        rows.append([cells.get(column, "") for column in range(len(table.header))])
    contents = {path: write(table.header, rows)}
    # A list that a person typed may have a title or remarks, which the table does not hold.
    original = path.with_name(f".{path.name}.original")
    if not original.exists() and (data := path.read_bytes()) != write(table.header, table.rows):
        contents = {original: data, **contents}
    write_files(contents, mode_of(path))


def _own_list(workspace: Workspace, job: str, pair: Pair) -> Path:
    """Never one that other clients share."""
    path, folder = workspace.inbox / job, clients.settings_home(workspace, job)
    accept = workspace.settings_for(path).rules_for(pair).accept
    if not (accept and accept.is_relative_to(folder)):
        with clients.editing(workspace, folder) as settings:
            if accept is None:
                if not (folder / NEW_LIST).exists():
                    write_files({folder / NEW_LIST: write_csv(_SIDES, [])}, PRIVATE)
                settings["accept"] = NEW_LIST
        accept = workspace.settings_for(path).rules_for(pair).accept
    if not (accept and accept.is_relative_to(folder)):
        raise InputError(
            f"{accept}: is the accept list of all your clients, so the app does not write in it. "
            "Name it in each client's qetriage.toml in place of your own configuration"
        )
    return accept


def _pair(entry: ReportEntry) -> Pair:
    return Pair(entry.source_language, entry.target_language)


def _segment(entry: ReportEntry) -> Segment:
    """With its placeholders, or dismissing this one would also dismiss the same words with broken ones."""

    def text(prose: str, pieces: Sequence[Piece] | None) -> Text:
        return Text("".join(each.text for each in pieces if each.kind != "tag") if pieces else prose, prose)

    shown = entry.shown
    source, target = (shown.source, shown.target) if shown else (None, None)
    return Segment(entry.id, _pair(entry), text(entry.source, source), text(entry.target, target))


def _plain(cell: str) -> list[str]:
    return unicodedata.normalize("NFC", cell).removeprefix("'").split()
