"""Tells what became of the flagged segments."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from qetriage.engines.settings import EngineSettings
from qetriage.section import Section

RESULTS = {
    "replaced": "Replaced",
    "not-better": "The answer was not better by the margin",
    "failed-checks": "The answer failed a check",
    "codes-lost": "The answer lost, added or misplaced an inline code",
    "wrong-language": "The engine answers in another language",
    "not-a-translation": "The answer was empty, or more than a translation",
    "unwritable": "The file cannot hold the answer, as in an old encoding",
    "no-answer": "No answer",
    "other-pair": "Not sent: not one of the engine's language pairs",
    "no-score": "Not sent: the model could not judge an answer",
    "not-replaceable": "Not sent: the target cannot be replaced safely",
}


@dataclass(frozen=True, slots=True)
class Attempt:
    result: str  # a key of RESULTS
    scores: tuple[float, float] | None = None  # of the flagged target, and of the answer
    cause: str = ""
    kept: bool = False


def summarise(attempts: Mapping[int, Attempt], settings: EngineSettings) -> Section:
    counts = Counter(attempt.result for attempt in attempts.values())
    failures = Counter(attempt.cause for attempt in attempts.values() if attempt.result == "no-answer")
    kept = sum(attempt.kept for attempt in attempts.values())
    name = settings.label
    sentences = [
        f"{name} replaced {counts['replaced']} of {len(attempts)} flagged targets."
        if attempts
        else f"No machine translation was flagged, so nothing went to {name}."
    ]
    sentences += [
        f"No answer from {name} for {count}, which stay flagged: {cause}."
        for cause, count in sorted(failures.items())
    ]
    if counts["wrong-language"]:
        sentences.append(f"{name} does not translate into this file's language. Check the engine's settings.")
    if kept:
        sentences.append(f"Answers kept from an earlier run: {kept}.")
    return Section(
        key="engine",
        title="Second chance",
        sentences=tuple(sentences),
        header=("Result", "Segments"),
        rows=tuple((words, str(counts[result])) for result, words in RESULTS.items() if counts[result]),
        data={
            "name": name,
            "margin": settings.margin,
            "flagged": len(attempts),
            "kept_answers": kept,
            "results": {result: counts[result] for result in RESULTS},
            "failures": dict(sorted(failures.items())),
        },
        segment_data={position: _fields(attempt) for position, attempt in attempts.items()},
    )


def _fields(attempt: Attempt) -> dict[str, object]:
    fields: dict[str, object] = {"result": attempt.result}
    if attempt.scores:
        fields["old_score"], fields["answer_score"] = (round(score, 1) for score in attempt.scores)
    if attempt.cause:
        fields["cause"] = attempt.cause
    return fields
