"""The commands that learn from people's work on a triaged job."""

from pathlib import Path
from typing import Annotated

import typer

from qetriage.cli.common import MODEL_OPTIONS, Flags, with_options
from qetriage.system.terminal import say, show

ReportPath = Annotated[Path, typer.Argument(metavar="REPORT", help="The NAME.qe.json that triage wrote.")]


@with_options(MODEL_OPTIONS)
def compare(
    report: ReportPath,
    returned: Annotated[
        Path, typer.Argument(metavar="RETURNED", help="The file as the translator sent it back.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where labels.tsv goes, for train and --memory.")],
    *,
    flags: Flags,
) -> None:
    """Compare what the translator changed with what was predicted."""
    from qetriage.learning.compare.command import compare_files

    show(compare_files(report, returned, out, flags))


def audit(
    report: ReportPath,
    ratings: Annotated[
        Path,
        typer.Argument(metavar="RATINGS", help="NAME.qe.audit.csv, with ratings from 0 to 100 filled in."),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print the corrected summary as JSON.")] = False,
) -> None:
    """Correct a summary from a small rated sample."""
    from qetriage.commands.audit import audit_files
    from qetriage.report import terminal

    corrected, written = audit_files(report, ratings)
    show(corrected.summary.model_dump_json(indent=1) if as_json else terminal.summary(corrected))
    say(f"Wrote {', '.join(map(str, written))}")
