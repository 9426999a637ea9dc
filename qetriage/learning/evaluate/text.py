"""Figures as plain text for the terminal."""

from collections.abc import Sequence

from qetriage.learning.evaluate.figures import HEADLINE, Figures
from qetriage.reliability.counts import CONFIDENCE
from qetriage.system.terminal import one_line
from qetriage.tables.terminal import aligned_lines

NAMES = {
    "mae": "MAE",
    "rmse": "RMSE",
    "pearson": "Pearson",
    "spearman": "Spearman",
    "delta_avg": "DeltaAvg",
    "tail_auroc": "Tail AUROC",
    "recall_at_20": "R@20",
}
FLAGS = {
    "without_judge": "Without the judge",
    "with_judge": "With the judge",
    "judge_alone": "The judge alone",
}


def number(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:.3f}" if abs(value) < 10 else f"{value:,.1f}"


def aligned(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(aligned_lines([header, *rows]))


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def _interval(figures: Figures, name: str) -> str:
    interval = figures["intervals"].get(name)
    return f"{number(interval['low'])} to {number(interval['high'])}" if interval else "-"


def _headline(figures: Figures) -> str:
    length = figures["length_baseline"] or {}
    rows = [
        [NAMES[name], number(figures[name]), _interval(figures, name), number(length.get(name))]
        for name in HEADLINE
    ]
    return aligned(["", "Value", f"{CONFIDENCE:.0%} interval", "Length alone"], rows)


def tail_table(figures: Figures, lower_is_better: bool) -> str:
    rows = [
        [
            f"{tail['side']} {tail['share']:.0%}",
            f"{'<=' if (tail['side'] == 'bottom') != lower_is_better else '>='} {tail['limit']:.4g}",
            f"{tail['rows']:,}",
            *(number(tail[name]) for name in ("precision", "recall", "f1", "lmae_gold", "lmae_pred")),
        ]
        for tail in figures["tails"]
    ]
    return aligned(["Tail", "Limit", "Rows", "Precision", "Recall", "F1", "LMAE gold", "LMAE pred"], rows)


def _remarks(figures: Figures) -> str:
    distance = ", ".join(
        f"{number(value)} {name}" for name, value in figures["error_against_distance"].items()
    )
    lines = [f"Correlation of the error with distance from the mean: {distance}."]
    if risk := figures["calibration"]:
        lines.append(
            f"Mean risk {number(risk['mean_risk'])}, against a real share of {number(risk['bad_share'])} at "
            f"{figures['bad_limit']:g} or worse. Calibration error {number(risk['ece'])}, "
            f"Brier {number(risk['brier'])}, AUROC {number(risk['auroc'])}."
        )
    if test := figures["post_edit"]:
        significance = "" if test["t"] is None else f" (paired t = {test['t']:.1f}, p = {test['p']:.2g})"
        lines.append(
            f"Of {test['rows']:,} post-edits, {test['win']:.1%} beat their MT. "
            f"The mean gain is {number(test['gain'])} standard deviations{significance}."
        )
    return "\n".join(lines)


def _by_pair(figures: Figures) -> str:
    if len(figures["pairs"]) < 2:
        return ""
    names = ("mae", "pearson", "spearman", "tail_auroc", "recall_at_20")

    def row(title: str, size: str, own: Figures, win: float | None) -> list[str]:
        length = (own["length_baseline"] or {}).get("pearson")
        return [title, size, *(number(own[name]) for name in names), number(win), number(length)]

    rows = [
        row(pair, f"{own['rows']:,}", own, (own["post_edit"] or {}).get("win"))
        for pair, own in figures["pairs"].items()
    ]
    rows.append(row("Mean", "", figures["mean_of_pairs"], figures["mean_of_pairs"]["post_edit_win"]))
    return aligned(
        ["Pair", "Rows", *(NAMES[name] for name in names), "Post-edit win", "Pearson of length"], rows
    )


def _second_opinion(figures: Figures | None) -> str:
    if not figures:
        return ""
    agreement = (
        f"Spearman of its errors with the label, in the rows that it saw: {number(figures['spearman'])}."
    )
    lines = [*map(one_line, figures["notes"]), agreement]
    if not figures["flags"]:
        return "\n".join([*lines, "To measure its flags, say with --bad which labels are bad."])
    rows = [
        [
            FLAGS[name],
            *(f"{hits[count]:,}" for count in ("rows", "bad", "flagged")),
            *(number(hits[share]) for share in ("precision", "recall")),
        ]
        for name, hits in figures["flags"].items()
    ]
    return paragraphs("\n".join(lines), aligned(["", "Rows", "Bad", "Flagged", "Precision", "Recall"], rows))


def evaluation_text(figures: Figures) -> str:
    better = "lower" if figures["lower_is_better"] else "higher"
    pooled = f", {len(figures['pairs'])} pairs pooled" if len(figures["pairs"]) > 1 else ""
    size = f"{figures['rows']:,} rows{pooled}"
    title = f"{figures['predictor']} against {figures['label']} ({better} is better): {size}"
    return paragraphs(
        "\n".join(map(one_line, [title, *figures["notes"]])),
        _headline(figures),
        tail_table(figures, figures["lower_is_better"]),
        _remarks(figures),
        _by_pair(figures),
        _second_opinion(figures.get("judge")),
    )
