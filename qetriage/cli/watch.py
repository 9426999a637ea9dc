"""`watch`, `app`, `status` and `redo`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from qetriage.cli.common import MODEL_OPTIONS, TRIAGE_OPTIONS, Flags, with_options

StateOption = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", help="Where the daemon keeps its ledger, on a local disk. One for each daemon."
    ),
]
SettleOption = Annotated[
    float, typer.Option(metavar="SECONDS", min=0.05, max=3600, help="How long a file must stay unchanged.")
]
DoneMarkerOption = Annotated[
    str | None, typer.Option(metavar="SUFFIX", help="Take NAME only once NAME.SUFFIX is there too.")
]


@with_options(TRIAGE_OPTIONS, {"done_marker": DoneMarkerOption})
def watch(
    folders: Annotated[
        list[Path], typer.Argument(metavar="FOLDER...", help="Watched with their subfolders.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the results go.")],
    state: StateOption = None,
    settle: SettleOption = 1.5,
    time_limit: Annotated[
        float, typer.Option(metavar="SECONDS", min=0.1, help="For a small file. It grows with the file.")
    ] = 120,
    events: Annotated[bool, typer.Option(help="Let file-system events start a scan early.")] = True,
    *,
    flags: Flags,
) -> None:
    """Triage every file that arrives in the folders, until stopped."""
    from qetriage.daemon import service
    from qetriage.daemon.layout import state_folder
    from qetriage.daemon.log import log_to_stderr

    log_to_stderr()
    service.watch(folders, out, service.Options(state_folder(state), flags, settle, time_limit, events))


@with_options(MODEL_OPTIONS)
def app(
    folder: Annotated[
        Path,
        typer.Argument(metavar="FOLDER", help="Holds the jobs, clients and results. It is made if need be."),
    ],
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the app's link in the browser.")] = True,
    state: StateOption = None,
    settle: SettleOption = 1.5,
    *,
    flags: Flags,
) -> None:
    """Do the whole job in a browser: add files, review, audit and deliver."""
    from qetriage.app.running import run_app
    from qetriage.daemon.log import log_to_stderr

    log_to_stderr()
    run_app(folder, port, browser, state, settle, flags)


def status(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="Explain these inputs, or all in these folders."),
    ] = None,
    state: StateOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="For programs.")] = False,
) -> None:
    """Show what the daemon did, is doing and is waiting for. Exit 1 when it needs attention."""
    from qetriage.daemon.layout import state_folder
    from qetriage.daemon.status import read_status
    from qetriage.daemon.status_text import render

    found = read_status(state_folder(state), paths or ())
    print(
        json.dumps(found, indent=1, ensure_ascii=False) if as_json else render(found, every_file=bool(paths))
    )
    raise typer.Exit(0 if found["healthy"] else 1)


def redo(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Inputs, or folders of them.")],
    state: StateOption = None,
) -> None:
    """Have the daemon triage finished files again, with today's settings and model."""
    from qetriage.daemon.layout import state_folder
    from qetriage.daemon.status import request_again

    print(f"Files queued: {request_again(state_folder(state), paths)}")
