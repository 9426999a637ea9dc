"""`evaluate` and `train`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from qetriage.cli.common import MODEL_OPTIONS, OPINION_OPTIONS, Flags, with_options
from qetriage.errors import UsageError
from qetriage.learning.baseline.choices import BASELINE, Learner, Remedy
from qetriage.system.libraries import confine_matplotlib
from qetriage.system.terminal import one_line, progress_bar, say

LabelName = Annotated[str, typer.Option("--label", metavar="COLUMN", help="The column of human labels.")]
Direction = Annotated[
    bool | None,
    typer.Option(
        "--lower-is-better/--higher-is-better", help="By default the label's name tells, as with hter or da."
    ),
]
BadLimit = Annotated[
    float | None, typer.Option("--bad", metavar="LIMIT", help="This label, or a worse one, is a bad segment.")
]
Split = Annotated[
    str | None, typer.Option(metavar="NAME", help="Only the rows with this in the split column.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print every figure as JSON.")]


def _column(text: str) -> Any:
    return typer.Option(metavar="COLUMN", help=text, rich_help_panel="Predictions made elsewhere")


def _of_baseline(text: str, metavar: str | None = None) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel=f"The 2014 baseline, --model {BASELINE}")


def _show(figures: dict[str, Any], as_json: bool) -> None:
    from qetriage.learning.evaluate.text import evaluation_text, paragraphs

    if as_json:
        for note in figures["notes"]:
            say(note)
        print(json.dumps(figures, indent=1, allow_nan=False))
    else:
        print(paragraphs(evaluation_text(figures), "\n".join(map(one_line, figures.get("conclusions", ())))))


@with_options(MODEL_OPTIONS, OPINION_OPTIONS)
def evaluate(
    table: Annotated[Path, typer.Argument(metavar="TABLE", help="Labelled translations, as a table.")],
    label: LabelName,
    lower_is_better: Direction = None,
    bad: BadLimit = None,
    split: Split = None,
    limits_from: Annotated[
        Path | None, typer.Option(metavar="TABLE", help="Take the tails' limits from this table's labels.")
    ] = None,
    limits_split: Annotated[
        str | None, typer.Option(metavar="NAME", help="Take them from this split.")
    ] = None,
    rescale: Annotated[
        bool | None,
        typer.Option(
            help="Put the predictions on the label's scale by rank. By default, when they are not on it."
        ),
    ] = None,
    resamples: Annotated[int, typer.Option(min=0, metavar="N", help="For the intervals; 0 for none.")] = 200,
    plots: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Draw the plots into this folder.")
    ] = None,
    as_json: AsJson = False,
    predictions: Annotated[str | None, _column("Measure this column in place of a model.")] = None,
    risk: Annotated[str | None, _column("The chance that each row is bad, for calibration.")] = None,
    post_edit_predictions: Annotated[str | None, _column("The predictions for the post-edits.")] = None,
    *,
    flags: Flags,
) -> None:
    """Measure how well a model, or a column of predictions, finds the tails of a label."""
    from qetriage.learning.evaluate import evaluation as work
    from qetriage.learning.evaluate.predictors import Columns
    from qetriage.learning.labels import LabelRequest
    from qetriage.settings import load_settings

    if predictions and "model" in flags:
        raise UsageError("give either --predictions or --model, not both")
    if not predictions and (risk or post_edit_predictions):
        raise UsageError("--risk and --post-edit-predictions go with --predictions")
    columns = Columns(predictions, risk, post_edit_predictions) if predictions else None
    wanted = LabelRequest(label, lower_is_better, bad)
    request = work.EvaluationRequest(
        table, wanted, split, columns, limits_from, limits_split, rescale, resamples
    )
    with progress_bar("Scoring") as progress:
        evaluation = work.evaluate(request, load_settings(None, flags), progress)
    _show(evaluation.figures, as_json)
    if plots:
        confine_matplotlib()
        from qetriage.learning.evaluate.plots import write_plots
        from qetriage.system.writing import mode_of

        write_plots(evaluation, plots, mode_of(table))


@with_options(MODEL_OPTIONS)
def train(
    tables: Annotated[list[Path], typer.Argument(metavar="TABLE...", help="Labelled translations.")],
    label: LabelName,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder, or one that train made before.")],
    lower_is_better: Direction = None,
    bad: BadLimit = None,
    split: Split = None,
    as_json: AsJson = False,
    corpus: Annotated[Path | None, _of_baseline("Good translations to count words in.", "TABLE")] = None,
    learner: Annotated[Learner | None, _of_baseline("By default svr.")] = None,
    remedy: Annotated[Remedy | None, _of_baseline("Resample the labels evenly, or add post-edits.")] = None,
    *,
    flags: Flags,
) -> None:
    """Make a model for your own label, such as a rating, effort, HTER or time."""
    from qetriage.learning.labels import LabelRequest
    from qetriage.learning.train import training as work
    from qetriage.learning.train.baseline import train_baseline
    from qetriage.settings import load_settings

    request = work.TrainingRequest(tables, LabelRequest(label, lower_is_better, bad), out, split)
    if flags.get("model") == BASELINE:
        if corpus is None:
            raise UsageError(f"{BASELINE} needs --corpus, a table of good translations in the same languages")
        figures = train_baseline(request, corpus, learner or Learner.SVR, remedy)
    elif corpus or learner or remedy:
        raise UsageError(f"--corpus, --learner and --remedy go with --model {BASELINE}")
    else:
        with progress_bar("Encoding") as progress:
            figures = work.train(request, load_settings(None, flags), progress)
    _show(figures, as_json)
    say(f"Wrote the model to {out}. Give that folder as --model.")
