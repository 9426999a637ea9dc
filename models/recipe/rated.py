"""Examples from the sets that people labelled. Labels other than ratings are mapped onto the rating scale."""

import math
import random
from collections.abc import Iterable
from dataclasses import replace
from statistics import fmean, pstdev

import numpy as np

from benchmarks.data import Row, grouped, numbers
from benchmarks.held_out import parse_spans
from models.recipe.examples import Example, Group
from qetriage.segment import Span
from qetriage.text.prose import count_words

FAULTLESS = 93
EDITED_ENOUGH = 0.1
POST_EDITS_SHARE = 0.6
TRANSLATIONS_PER_SOURCE = 6
# mlqe-pe-extra has only standardised ratings: the mean and deviation that we assume for each pair.
EXTRA_SCALES = {"en-cs": (72, 20), "en-ja": (72, 16), "km-en": (55, 24), "ps-en": (55, 22)}


def evened_ratings(of_pair: list[Row]) -> np.ndarray:
    """Without each rater's leniency, which no model could learn."""
    ratings, standardised = numbers(of_pair, "da"), numbers(of_pair, "da_z")
    return ratings.mean() + ratings.std() * (standardised - standardised.mean()) / standardised.std()


def assumed_rating(row: Row) -> float:
    mean, deviation = EXTRA_SCALES[row["pair"]]
    return min(max(mean + deviation * float(row["da_z"]), 0), 100)


def direct_assessments(rows: list[Row], chance: random.Random) -> list[Group]:
    """Machine translations, many beside their post-edit."""
    groups: list[Group] = []
    for of_pair in grouped(rows, "pair").values():
        ratings, evened = numbers(of_pair, "da"), evened_ratings(of_pair)
        weight = min(24 / pstdev(ratings), 2) ** 1.5
        for row, rating in zip(of_pair, 0.3 * ratings + 0.7 * evened, strict=True):
            machine = Example(
                row["source"],
                row["target"],
                rating,
                weight,
                rated=True,
                hter=float(row["hter"]),
                edits=parse_spans(row["bad_spans"]),
            )
            paired = machine.hter > EDITED_ENOUGH and row["post_edit"] and chance.random() < POST_EDITS_SHARE
            groups.append((machine, _post_edit(machine, row["post_edit"])) if paired else (machine,))
    return groups


def _post_edit(machine: Example, text: str) -> Example:
    rating = machine.rating + max(FAULTLESS - machine.rating, 5) * min(0.6 + machine.hter, 0.9)
    return Example(machine.source, text, rating, weight=0.3, hter=0.0, edits=())


def standardised_assessments(rows: list[Row]) -> list[Group]:
    groups: list[Group] = []
    for row in rows:
        rating = assumed_rating(row)
        hter = float(row["hter"] or "nan")
        groups.append((Example(row["source"], row["target"], rating, rated=True, hter=hter),))
    return groups


def critical_errors(rows: list[Row]) -> list[Group]:
    return [
        (Example(row["source"], row["target"], 80 - 32 * critical, weight=0.4, critical=critical),)
        for row, critical in zip(rows, numbers(rows, "critical"), strict=True)
    ]


def error_annotations(rows: list[Row], chance: random.Random) -> list[Group]:
    groups = []
    for of_source in grouped(rows, "pair", "source").values():
        examples = [annotated(same) for same in grouped(of_source, "target").values()]
        groups.append(tuple(chance.sample(examples, min(len(examples), TRANSLATIONS_PER_SOURCE))))
    return groups


def annotated(same: list[Row]) -> Example:
    source, target = same[0]["source"], same[0]["target"]
    penalty = -fmean(numbers(same, "mqm"))
    spans = parse_spans(same[0]["bad_spans"])
    return Example(source, target, _penalised(penalty, source), weight=0.5, penalty=penalty, errors=spans)


def _penalised(penalty: float, source: str) -> float:
    """One major error in a sentence of 20 words gives 71; in longer text it counts for less."""
    dilution = math.sqrt(min(max(count_words(source), 8), 80) / 20)
    return FAULTLESS - 65 * (1 - math.exp(-penalty / dilution / 12))


def paragraph(sentences: Iterable[Example]) -> Example:
    """Sentences joined into one segment, rated between their mean and their worst."""
    parts = list(sentences)
    ratings = [part.rating for part in parts]
    joined = Example("", "", 0.65 * fmean(ratings) + 0.35 * min(ratings), 0.7, errors=(), omitted=())
    for part in parts:
        source, target = _continued(joined.source), _continued(joined.target)
        joined = replace(
            joined,
            source=source + part.source,
            target=target + part.target,
            errors=_appended(joined.errors, part.errors, len(target)),
            omitted=_appended(joined.omitted, part.omitted, len(source)),
            kind=joined.kind or part.kind,
        )
    return joined


def _continued(text: str) -> str:
    return text if text[-1:] in "。！？" else text + " "


def _appended(
    earlier: tuple[Span, ...] | None, later: tuple[Span, ...] | None, shift: int
) -> tuple[Span, ...] | None:
    if earlier is None or later is None:
        return None
    return (*earlier, *(Span(span.start + shift, span.end + shift, span.severity) for span in later))
