"""`pick`."""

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
    Flags,
    with_options,
)


@with_options(RULE_OPTIONS, QUOTA_OPTIONS, FILE_OPTIONS, MODEL_OPTIONS, CLUSTER_OPTIONS, OPINION_OPTIONS)
def pick(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILES",
            readable=False,
            help="Each engine's version of one job. The result is a copy of the first.",
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", readable=False, help="The folder for the results.")],
    *,
    flags: Flags,
) -> None:
    """Take the best target for each segment from several engines' versions, and rank the engines."""
    from qetriage.commands.pick import pick_paths

    raise typer.Exit(pick_paths(files, out, flags))
