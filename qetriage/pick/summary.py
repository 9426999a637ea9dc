"""Tells which engine won where, and how the engines rank."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from qetriage.pick.contest import SURE_FAULT, Contest
from qetriage.pick.ranking import Mean, Standing
from qetriage.section import Section

TITLE = "Engines"
HEADER = ("Engine", "Won", "Bad segments", "Mean score", "Worst tenth", "Sure faults", "Gaps")


def nothing_to_pick() -> Section:
    sentence = "The first file has no segment that an engine's version may replace."
    return Section("pick", TITLE, (sentence,), {"compared": 0, "engines": []})


def summarise(
    names: Sequence[str], positions: Sequence[int], contest: Contest, winners: np.ndarray
) -> Section:
    won = ~np.isnan(contest.scores[np.arange(len(winners)), winners])
    standings = contest.ranking()
    engines = [
        _engine(names[standing.engine], standing, contest, int((winners[won] == standing.engine).sum()))
        for standing in standings
    ]
    compared = int(contest.comparable.sum())
    return Section(
        key="pick",
        title=TITLE,
        sentences=(
            f"{(winners > 0).sum()} of {won.sum()} targets were taken from another version than {names[0]}.",
            *_verdict(names, standings, compared),
        ),
        header=HEADER,
        rows=tuple(map(_row, engines)),
        data={"compared": compared, "engines": engines},
        segment_data={
            position: {"winner": names[winners[row]], "candidates": _candidates(names, contest, row)}
            for row, position in enumerate(positions)
            if won[row]
        },
    )


def _verdict(names: Sequence[str], standings: Sequence[Standing], compared: int) -> list[str]:
    if not standings:
        return ["No segment was judged in every version, so the engines are not ranked."]
    best, *others = standings
    close = [names[standing.engine] for standing in others if not standing.clearly_behind]
    lead = f"but it is not clearly ahead of {', '.join(close)}" if close else "clearly fewer than any other"
    return [
        f"Of {compared} segments compared, {names[best.engine]} seems to have the fewest bad ones, {lead}.",
        "Gaps and sure faults count as bad. The 90% intervals allow for chance, not for the model's bias.",
    ]


def _engine(name: str, standing: Standing, contest: Contest, wins: int) -> dict[str, Any]:
    return {
        "name": name,
        "won": wins,
        "bad_share": _rounded(standing.bad_share, 4),
        "behind_best": _rounded(standing.behind_best, 4),
        "clearly_behind": standing.clearly_behind,
        "score": _rounded(standing.score, 1),
        "worst_tenth_score": round(standing.worst_tenth_score, 1),
        "sure_faults": int((contest.faults[contest.comparable, standing.engine] >= SURE_FAULT).sum()),
        "gaps": int(contest.untranslated[contest.comparable, standing.engine].sum()),
    }


def _rounded(mean: Mean, digits: int) -> dict[str, float]:
    return {key: round(value, digits) for key, value in mean._asdict().items()}


def _row(engine: dict[str, Any]) -> tuple[str, ...]:
    return (
        engine["name"],
        str(engine["won"]),
        "{expected:.0%} ({low:.0%} to {high:.0%})".format(**engine["bad_share"]),
        "{expected:.0f} ({low:.0f} to {high:.0f})".format(**engine["score"]),
        f"{engine['worst_tenth_score']:.0f}",
        str(engine["sure_faults"]),
        str(engine["gaps"]),
    )


def _candidates(names: Sequence[str], contest: Contest, row: int) -> list[dict[str, Any]]:
    return [
        {
            "engine": name,
            "score": round(candidate.estimate.score, 1),
            "risk": round(candidate.estimate.risk, 4),
            "sure_fault": bool(fault >= SURE_FAULT),
        }
        for name, candidate, fault in zip(names, contest.rows[row], contest.faults[row], strict=True)
        if candidate and candidate.estimate
    ]
