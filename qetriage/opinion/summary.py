"""Tells what the second opinion saw, added and cost. Kept answers give the same words as new ones."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from qetriage.opinion.objections import Objection
from qetriage.opinion.settings import OpinionSettings
from qetriage.section import Section
from qetriage.segment import Segment

KEY = "judge"
MOST_RANGES = 20
RESULTS = {
    "flagged": "Flagged by the judge alone",
    "confirmed": "Already flagged, and the judge names an error",
    "no-major-error": "No major or critical error",
    "no-answer": "No answer",
    "over-the-cap": "Not asked: over the cap",
}
UNASKED = ("no-answer", "over-the-cap")


@dataclass(frozen=True, slots=True)
class Opinion:
    result: str  # a key of RESULTS
    objections: tuple[Objection, ...] = ()  # minor ones too
    dropped: int = 0  # errors whose quote is in neither text
    cause: str = ""


def summarise(
    opinions: Mapping[int, Opinion],
    segments: Mapping[int, Segment],
    tokens: Counter[str],
    settings: OpinionSettings,
) -> Section:
    counts = Counter(opinion.result for opinion in opinions.values())
    unasked = [at for at, opinion in opinions.items() if opinion.result in UNASKED]
    by_cause = defaultdict(list)
    for at in unasked:
        by_cause[opinions[at].cause].append(at)
    seen, dropped = len(opinions) - len(unasked), sum(opinion.dropped for opinion in opinions.values())
    sentences = [
        f"The judge, {settings.label}, saw {seen:,} of {len(segments):,} segments and added "
        f"{counts['flagged']:,} to the flags."
    ]
    if tokens.total():
        sentences.append(f"Its answers, kept ones included, took {tokens.total():,} tokens.")
    elif seen:
        sentences.append("Its server did not say how many tokens they took.")
    if dropped:
        sentences.append(f"Errors that were dropped because their quote is in neither text: {dropped:,}.")
    for cause, positions in sorted(by_cause.items()):
        why = cause or f"the cap is {settings.cap:,} requests, which --judge-max-requests raises"
        sentences.append(f"Unasked or unanswered, {len(positions):,} ({_places(positions)}): {why}.")
    return Section(
        key=KEY,
        title="Second opinion",
        sentences=tuple(sentences),
        header=("Result", "Segments"),
        rows=tuple((words, f"{counts[result]:,}") for result, words in RESULTS.items() if counts[result]),
        data={
            "name": settings.label,
            "max_requests": settings.cap,
            "seen": seen,
            "added": counts["flagged"],
            "dropped_quotes": dropped,
            "tokens": {
                "prompt": tokens["prompt"],
                "completion": tokens["completion"],
                "total": tokens.total(),
            },
            "results": {result: counts[result] for result in RESULTS},
            "failures": {cause: len(positions) for cause, positions in sorted(by_cause.items()) if cause},
            "unasked": [segments[at].id for at in unasked],
        },
        segment_data={at: _fields(opinion) for at, opinion in opinions.items()},
    )


def _places(positions: Sequence[int]) -> str:
    """Not ids, which the page without text must not show."""
    runs = [[at + 1 for _, at in run] for _, run in groupby(enumerate(positions), lambda x: x[1] - x[0])]
    ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:MOST_RANGES]]
    return "by position: " + ", ".join(ranges) + (" and more" if len(runs) > MOST_RANGES else "")


def _fields(opinion: Opinion) -> dict[str, object]:
    if opinion.result in UNASKED:
        return {"result": opinion.result} | ({"cause": opinion.cause} if opinion.cause else {})
    errors = [
        {"quote": each.quote, "severity": each.span.severity, "explanation": each.explanation}
        for each in opinion.objections
    ]
    return {"result": opinion.result, "errors": errors}
