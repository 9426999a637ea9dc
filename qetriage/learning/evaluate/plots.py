"""The plots with which Moreau and Vogel showed the tails problem."""

import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from qetriage.learning.evaluate.evaluation import Evaluation
from qetriage.learning.evaluate.text import number
from qetriage.system.writing import write_files

GOLD, PREDICTED, GUIDE = "#d55e00", "#0072b2", "#777777"
_MOST_LEVELS = 40


def write_plots(evaluation: Evaluation, folder: Path, mode: int) -> None:
    images = {}
    for name, figure in _plots(evaluation):
        image = io.BytesIO()
        figure.savefig(image, format="png", dpi=110)
        images[folder / f"{name}.png"] = image.getvalue()
    write_files(images, mode)


def _plots(evaluation: Evaluation) -> Iterator[tuple[str, Figure]]:
    figures = evaluation.figures
    drawings = {
        "scatter": [_scatter],
        "distributions": [_distributions],
        "sorted": [_apart, _by_gold, _by_error],
    }
    if figures["post_edit"]:
        drawings["post-edit"] = [_post_edits]
    if figures["calibration"]:
        drawings["calibration"] = [_calibration]
    for name, panels in drawings.items():
        figure = Figure(figsize=(1.5 + 4.5 * len(panels), 5), layout="constrained")
        figure.suptitle(f"{figures['predictor']} against {figures['label']}", parse_math=False, wrap=True)
        for draw, axes in zip(panels, figure.subplots(1, len(panels), squeeze=False)[0], strict=True):
            axes.spines[["top", "right"]].set_visible(False)
            draw(axes, evaluation)
        yield name, figure


def _dots(axes: Axes, x: np.ndarray, y: np.ndarray, colour: str = PREDICTED, label: str = "") -> None:
    axes.scatter(x, y, s=12, c=colour, alpha=min(0.7, 10 / len(x) ** 0.5), linewidths=0, label=label)


def _diagonal(axes: Axes, *values: np.ndarray) -> None:
    ends = [min(map(np.min, values)), max(map(np.max, values))]
    axes.plot(ends, ends, c=GUIDE, lw=1)


def _scatter(axes: Axes, evaluation: Evaluation) -> None:
    gold, predicted = evaluation.sample.gold, evaluation.sample.predicted
    _dots(axes, gold, predicted)
    _diagonal(axes, gold, predicted)
    for share in (0.2, 0.4, 0.6, 0.8):
        axes.axvline(np.quantile(gold, share), c=GUIDE, lw=0.6, ls=":")
        axes.axhline(np.quantile(predicted, share), c=GUIDE, lw=0.6, ls=":")
    axes.set(xlabel="Gold", ylabel="Predicted", title="Dotted lines divide each into fifths")


def _distributions(axes: Axes, evaluation: Evaluation) -> None:
    gold, predicted = evaluation.sample.gold, evaluation.sample.predicted
    # A label with few levels would leave gaps between narrow bins.
    count = 9 if len(np.unique(gold)) < _MOST_LEVELS else 25
    edges = np.histogram_bin_edges(np.r_[gold, predicted], count).tolist()
    for values, colour, name in ((gold, GOLD, "Gold"), (predicted, PREDICTED, "Predicted")):
        axes.hist(values, edges, color=colour, alpha=0.5, label=f"{name}, σ = {number(values.std())}")
    axes.set(xlabel="Label", ylabel="Rows")
    axes.legend()


def _places(count: int) -> np.ndarray:
    return (np.arange(count) + 0.5) / count


def _apart(axes: Axes, evaluation: Evaluation) -> None:
    gold, predicted = evaluation.sample.gold, evaluation.sample.predicted
    axes.plot(_places(len(gold)), np.sort(gold), c=GOLD, label="Gold")
    axes.plot(_places(len(gold)), np.sort(predicted), c=PREDICTED, label="Predicted")
    axes.set(xlabel="Rank", ylabel="Label", title="Each sorted by itself")
    axes.legend()


def _by_gold(axes: Axes, evaluation: Evaluation) -> None:
    gold, predicted = evaluation.sample.gold, evaluation.sample.predicted
    order = np.argsort(gold, kind="stable")
    axes.plot(_places(len(gold)), gold[order], c=GOLD, label="Gold")
    _dots(axes, _places(len(gold)), predicted[order], label="Predicted")
    axes.set(xlabel="Rank", ylabel="Label", title="Sorted by gold")
    axes.legend(loc="upper left")


def _by_error(axes: Axes, evaluation: Evaluation) -> None:
    gold = evaluation.sample.gold
    error = np.abs(gold - evaluation.sample.predicted)
    order = np.argsort(error, kind="stable")
    _dots(axes, _places(len(gold)), gold[order], GOLD, "Gold")
    axes.plot(_places(len(gold)), error[order], c="black", label="Absolute error")
    axes.set(xlabel="Rank", ylabel="Label", title="Sorted by error")
    axes.legend(loc="upper left")


def _post_edits(axes: Axes, evaluation: Evaluation) -> None:
    sample, test = evaluation.sample, evaluation.figures["post_edit"]
    assert sample.post_edit_merit is not None
    corrected = ~np.isnan(sample.post_edit_merit)
    sign = -1 if evaluation.predictions.lower_is_better else 1
    machine, edited = sign * sample.merit[corrected], sign * sample.post_edit_merit[corrected]
    _dots(axes, machine, edited)
    _diagonal(axes, machine, edited)
    title = f"{test['win']:.0%} of post-edits win, by {number(test['gain'])} σ on average"
    axes.set(xlabel="Predicted for the MT", ylabel="Predicted for its post-edit", title=title)


def _calibration(axes: Axes, evaluation: Evaluation) -> None:
    bins = evaluation.figures["calibration"]["bins"]
    risks, shares = [each["mean_risk"] for each in bins], [each["bad_share"] for each in bins]
    _diagonal(axes, np.array([0, 1]))
    axes.plot(risks, shares, "o-", c=PREDICTED)
    for each, point in zip(bins, zip(risks, shares, strict=True), strict=True):
        axes.annotate(f"{each['rows']:,}", point, xytext=(5, -11), textcoords="offset points", fontsize=8)
    axes.set(xlabel="Mean risk", ylabel="Real share of bad rows", title="Each point is marked with its rows")
