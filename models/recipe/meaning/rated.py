"""Examples from the sets that people labelled. `changed` is inferred from their labels: model-labelled."""

import random
from collections.abc import Iterator
from statistics import fmean

from benchmarks.data import Row, grouped, numbers
from benchmarks.held_out import parse_spans
from models.recipe.meaning.examples import MAJOR_PENALTY, Example, Group
from models.recipe.rated import EDITED_ENOUGH, assumed_rating, evened_ratings

POST_EDITS_SHARE = 0.15
# A major error is often one of terms or grammar, which leaves the meaning alone.
MAJOR_CHANGES_MEANING = 0.75


def direct_assessments(rows: list[Row], chance: random.Random) -> Iterator[Group]:
    for of_pair in grouped(rows, "pair").values():
        ratings, evened = numbers(of_pair, "da"), evened_ratings(of_pair)
        for row, rating in zip(of_pair, 0.5 * ratings + 0.5 * evened, strict=True):
            machine = _rated(row, float(rating))
            if machine.hter > EDITED_ENOUGH and row["post_edit"] and chance.random() < POST_EDITS_SHARE:
                yield machine, Example(row["source"], row["post_edit"], changed=0.05, weight=0.3, hter=0)
            else:
                yield (machine,)


def standardised_assessments(rows: list[Row]) -> Iterator[Group]:
    for row in rows:
        yield (_rated(row, assumed_rating(row)),)


def _rated(row: Row, rating: float) -> Example:
    """Between 50 and 85, a rating says nothing of the meaning."""
    changed = 0.95 if rating <= 50 else 0.05 if rating >= 85 else float("nan")
    return Example(
        row["source"], row["target"], changed, 0.3, rating=rating, hter=float(row["hter"] or "nan")
    )


def critical_errors(rows: list[Row]) -> Iterator[Group]:
    for same_source in grouped(rows, "source").values():
        yield tuple(
            Example(row["source"], row["target"], *((0.95, 0.8) if row["critical"] == "1" else (0.15, 0.3)))
            for row in same_source
        )


def error_annotations(rows: list[Row], chance: random.Random) -> Iterator[Group]:
    """In threes of one source."""
    for of_source in grouped(rows, "pair", "source").values():
        examples = [_annotated(same) for same in grouped(of_source, "target").values()]
        chance.shuffle(examples)
        yield from (tuple(examples[start : start + 3]) for start in range(0, len(examples), 3))


def _annotated(same: list[Row]) -> Example:
    penalties = -numbers(same, "mqm")
    spans = parse_spans(same[0]["bad_spans"])
    major = tuple((span.start, span.end) for span in spans or () if span.severity != "minor")
    return Example(
        same[0]["source"],
        same[0]["target"],
        changed=0.02 + MAJOR_CHANGES_MEANING * fmean(penalties >= MAJOR_PENALTY),
        weight=0.6,
        target_words=None if spans is None else major,
        penalty=fmean(penalties),
    )
