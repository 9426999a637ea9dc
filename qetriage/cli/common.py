"""What all commands share: options that become settings, and errors as one line."""

import functools
import inspect
import io
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from qetriage import __version__
from qetriage.errors import QetriageError
from qetriage.system.terminal import describe, say, show

Flags = dict[str, Any]
Options = Mapping[str, Any]
Command = Callable[..., None]


def _group(panel: str, *options: tuple[str, Any, str, str | None, str]) -> Options:
    """Each option is its key in the settings, its type, its flag, its placeholder and its help."""
    return {
        key: Annotated[kind | None, typer.Option(flag, metavar=metavar, help=text, rich_help_panel=panel)]
        for key, kind, flag, metavar, text in options
    }


MODEL_OPTIONS = _group(
    "Model",
    ("model", str, "--model", "NAME_OR_DIR", "meaning (the default), labse, minilm, or a folder from train."),
    ("encoder", Path, "--encoder", "DIR", "A local copy of the model's encoders, in place of the download."),
    ("workers", int, "--workers", "N", "Cores to use. By default all that are allowed."),
    ("cache", bool, "--cache/--no-cache", None, "Reuse the scores of earlier runs (the default)."),
    ("config", Path, "--config", "FILE", "Your own configuration, in place of the usual file."),
)
CLUSTER_OPTIONS = _group(
    "Model",
    ("cluster", str, "--cluster", "ADDRESS", "Send the text to this Dask scheduler for scoring."),
)
RULE_OPTIONS = _group(
    "What is flagged",
    ("flag_risk", float, "--flag-risk", "RISK", "Flag from this risk, 0-1. By default 1/3."),
    ("glossary", Path, "--glossary", "FILE", "Terms that the translation must use (TBX, CSV or XLSX)."),
    ("do_not_translate", Path, "--do-not-translate", "FILE", "Names that stay as they are, one a line."),
    ("accept", Path, "--accept", "FILE", "A table of sources and targets that are never flagged."),
    ("memory", list[Path], "--memory", "FILE", "Approved translations, or labels.tsv. May be repeated."),
    ("disabled_checks", list[str], "--disable-check", "ID,...", "Checks to leave out."),
    (
        "syntax",
        list[str],
        "--syntax",
        "NAME,...",
        "The syntax of strings whose file names none, such as icu.",
    ),
)
QUOTA_OPTIONS = _group(
    "What is flagged",
    ("budget", float, "--budget", "PERCENT", "Flag this share of each file, the riskiest first."),
    ("recall", float, "--recall", "PERCENT", "Flag enough to catch this share of the bad segments."),
)
FILE_OPTIONS = {
    **_group(
        "What is flagged",
        ("pair", str, "--pair", "PAIR", "The languages, such as en-de, in place of the file's own."),
        ("include", list[str], "--include", "human,memory-match", "Judge these too, in the report only."),
    ),
    **_group(
        "What is written",
        ("reports", Path, "--reports", "DIR", "Keep the reports here, apart from the flagged copies."),
        ("annotate", bool, "--annotate/--no-annotate", None, "Write notes on what --include adds."),
        ("clear_scratch", bool, "--clear-scratch/--keep-scratch", None, "Empty worthless targets."),
        ("report__no_text_page", bool, "--no-text-page", None, "Also write a page without segment text."),
    ),
}
ENGINE_OPTIONS = _group(
    "Second engine, for flagged segments",
    ("engine__command", str, "--engine-command", "COMMAND", "A local program that translates."),
    ("engine__url", str, "--engine-url", "URL", "An OpenAI-compatible endpoint. It is sent the text."),
    ("engine__model", str, "--engine-model", "NAME", "The model to ask for at that endpoint."),
    ("engine__key_env", str, "--engine-key-env", "VARIABLE", "The environment variable with its key."),
    ("engine__timeout", float, "--engine-timeout", "SECONDS", "How long to wait for one answer."),
    ("engine__margin", float, "--engine-margin", "POINTS", "How much better an answer has to score."),
)
OPINION_OPTIONS = _group(
    "Second opinion of a language model",
    ("judge__url", str, "--judge-url", "URL", "An OpenAI-compatible endpoint. It is sent the text."),
    ("judge__model", str, "--judge-model", "NAME", "The model to ask for at that endpoint."),
    ("judge__all", bool, "--judge-all", None, "Ask about every judged segment, not only the doubtful."),
    (
        "judge__max_requests",
        int,
        "--judge-max-requests",
        "N",
        "The cap for each file. By default 200.",
    ),
    ("judge__instructions", str, "--judge-instructions", "TEXT", "Your own rules, such as a style guide."),
    ("judge__key_env", str, "--judge-key-env", "VARIABLE", "The environment variable with its key."),
    ("judge__timeout", float, "--judge-timeout", "SECONDS", "How long to wait for one answer."),
)
TRIAGE_OPTIONS = {
    **RULE_OPTIONS,
    **QUOTA_OPTIONS,
    **FILE_OPTIONS,
    **MODEL_OPTIONS,
    **CLUSTER_OPTIONS,
    **OPINION_OPTIONS,
    **ENGINE_OPTIONS,
}


def with_options(*groups: Options) -> Callable[[Command], Command]:
    """Add shared options to a command. Those that the user gave reach it as `flags`, for `load_settings`."""
    shared = {key: option for group in groups for key, option in group.items()}

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_flags(**arguments: Any) -> None:
            flags: Flags = {}
            for key in shared:
                if (value := arguments.pop(key)) is not None:
                    section, _, name = key.rpartition("__")
                    (flags.setdefault(section, {}) if section else flags)[name] = value
            command(**arguments, flags=flags)

        own = [p for p in inspect.signature(command, eval_str=True).parameters.values() if p.name != "flags"]
        added = [
            inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=option)
            for key, option in shared.items()
        ]
        with_flags.__signature__ = inspect.Signature(own + added)  # type: ignore[attr-defined]
        with_flags.__annotations__ = {parameter.name: parameter.annotation for parameter in own + added}
        return with_flags

    return decorate


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"qetriage {__version__}")
        raise typer.Exit


def show_version(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def run(app: typer.Typer) -> None:
    # Redirected streams on Windows default to a code page that cannot hold most languages.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        try:
            app(prog_name="qetriage")
        finally:
            show("", end="")
    except Exception as error:
        say(describe(error))
        sys.exit(error.exit_code if isinstance(error, QetriageError) else 1)
