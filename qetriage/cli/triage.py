"""`triage`, `strip` and `score`."""

from pathlib import Path
from typing import Annotated

import typer

from qetriage.cli.common import (
    CLUSTER_OPTIONS,
    FILE_OPTIONS,
    MODEL_OPTIONS,
    OPINION_OPTIONS,
    QUOTA_OPTIONS,
    RULE_OPTIONS,
    TRIAGE_OPTIONS,
    Flags,
    with_options,
)
from qetriage.errors import UsageError

# An unreadable input is that input's failure and no usage error, so Typer is not to look.
Paths = Annotated[
    list[Path],
    typer.Argument(metavar="PATH", readable=False, help="XLIFF or PO files, packages, or folders of them."),
]
Out = Annotated[Path | None, typer.Option(metavar="DIR", readable=False, help="The folder for the results.")]


@with_options(TRIAGE_OPTIONS)
def triage(
    paths: Paths,
    out: Out = None,
    check: Annotated[
        bool,
        typer.Option("--check", help="Write nothing; print file:line: reason, and exit 3 if any is flagged."),
    ] = False,
    *,
    flags: Flags,
) -> None:
    """Flag the worst segments in a copy of each file, and write a summary beside it."""
    from qetriage.commands import batch

    raise typer.Exit(
        batch.check_paths(paths, flags) if check else batch.triage_paths(paths, _required(out), flags)
    )


def strip(
    paths: Paths,
    out: Out = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; list what is left of ours, and exit 3 if any is.")
    ] = False,
) -> None:
    """Remove the flags before delivery, and list flagged segments that came back unchanged."""
    from qetriage.commands.strip import strip_paths
    from qetriage.commands.strip_check import check_stripped

    raise typer.Exit(check_stripped(paths) if check else strip_paths(paths, _required(out)))


@with_options(
    RULE_OPTIONS,
    QUOTA_OPTIONS,
    {"pair": FILE_OPTIONS["pair"]},
    MODEL_OPTIONS,
    CLUSTER_OPTIONS,
    OPINION_OPTIONS,
)
def score(
    table: Annotated[
        Path,
        typer.Argument(readable=False, help="TSV, CSV or XLSX with pair, source and target; or TMX."),
    ],
    *,
    flags: Flags,
) -> None:
    """Print one JSON line for each row of a table: score, risk, verdict and reasons."""
    from qetriage.commands.score import score_table

    score_table(table, flags)


def _required(out: Path | None) -> Path:
    if out is None:
        raise UsageError("name a folder for the results with --out DIR, or only look with --check")
    return out
