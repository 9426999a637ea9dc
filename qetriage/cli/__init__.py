"""Argument parsing. Command modules import their work inside the function, so that `--help` is quick."""

import typer

from qetriage.cli import evaluate, feedback, pick, serve, triage, watch
from qetriage.cli.common import run, show_version
from qetriage.system.libraries import explaining_missing_runtime

app = typer.Typer(
    help="Flag the worthless tail of machine-translated files, and say how far to trust the flags.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.callback()(show_version)
for command in (
    watch.app,
    triage.triage,
    watch.watch,
    watch.status,
    watch.redo,
    triage.strip,
    triage.score,
    evaluate.evaluate,
    evaluate.train,
    feedback.compare,
    feedback.audit,
    pick.pick,
    serve.serve,
):
    app.command()(explaining_missing_runtime()(command))


def main() -> None:
    run(app)
