"""The training mixture."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.data import Row, grouped, read_set
from benchmarks.held_out import django_rows, wmt21_rows
from models.recipe import rated
from models.recipe.examples import Example, Group
from models.recipe.made_errors import WORD, Language, mirrored, spoil
from qetriage.estimator.encoder import Encoder
from qetriage.estimator.manifest import Manifest
from qetriage.text import languages, prose

CLEAN_RATING = 91
LARGEST_GROUP = 3
CRITICAL_ROWS, INTERFACE_ROWS, PARAGRAPHS = 12_000, 14_000, 700
LONGEST_PARAGRAPH = 700


@dataclass(frozen=True)
class Part:
    groups: list[Group]
    share: float  # of its groups in each epoch


def build_corpus(data: Path, manifest: Manifest, encoder: Encoder) -> dict[str, Part]:
    def train(name: str) -> list[Row]:
        return covered(read_set(data, name, "train"), manifest)

    chance = random.Random(0)
    annotations = train("bio-mqm") + wmt21_rows(data, held_out=False)
    interface = [_as_prose(row) for row in covered(django_rows(), manifest) if row["split"] == "train"]
    news = train("ntrex")
    pools = _pools(news, encoder)
    return {
        "ratings": Part(rated.direct_assessments(train("mlqe-pe"), chance), 1),
        "more ratings": Part(rated.standardised_assessments(train("mlqe-pe-extra")), 1),
        "critical": Part(rated.critical_errors(chance.sample(train("critical-errors"), CRITICAL_ROWS)), 0.6),
        "annotations": Part(rated.error_annotations(annotations, chance), 1),
        "news": Part(list(_news(news, pools, chance)), 0.4),
        "interface": Part(list(_interface(interface, encoder, chance)), 0.7),
        "paragraphs": Part(list(_paragraphs(news, annotations, pools, chance)), 1),
        "clean interface": Part([(_clean(row["source"], row["target"]),) for row in interface], 0),
    }


def covered(rows: list[Row], manifest: Manifest) -> list[Row]:
    pairs = {pair: languages.parse_pair(pair) for pair in {row["pair"] for row in rows}}
    known = {
        name for name, pair in pairs.items() if set(map(languages.primary, pair)) <= {*manifest.languages}
    }
    return [row for row in rows if row["pair"] in known]


def epoch(corpus: dict[str, Part], chance: random.Random) -> list[Group]:
    return [
        tuple(chance.sample(group, min(len(group), LARGEST_GROUP)))
        for part in corpus.values()
        for group in chance.sample(part.groups, round(len(part.groups) * part.share))
    ]


def last_stage(corpus: dict[str, Part], chance: random.Random) -> list[Group]:
    """Made errors are far commoner than real ones, and short strings give little else to go by.

    So training ends on interface strings that are mostly right, with enough of the rest to keep it.
    """
    shares = {"interface": 0.6, "clean interface": 1}
    parts = {name: replace(part, share=shares.get(name, part.share * 0.15)) for name, part in corpus.items()}
    return epoch(parts, chance)


def texts(corpus: dict[str, Part]) -> set[str]:
    examples = (example for part in corpus.values() for group in part.groups for example in group)
    return {text for example in examples for text in (example.source, example.target)}


def _as_prose(row: Row) -> Row:
    return row | {side: prose.extract(row[side]).prose for side in ("source", "target")}


def _clean(source: str, target: str) -> Example:
    return Example(source, target, CLEAN_RATING, weight=0.5, errors=(), omitted=())


def _pools(rows: list[Row], encoder: Encoder) -> dict[str, Language]:
    sentences = {
        pair: [row["target"] for row in of_pair] for (pair,), of_pair in grouped(rows, "pair").items()
    }
    sentences["en-en"] = list(dict.fromkeys(row["source"] for row in rows))
    return {pair: Language(pair.removeprefix("en-"), texts, encoder) for pair, texts in sentences.items()}


def _with_error(clean: Example, language: Language, chance: random.Random) -> Iterator[Group]:
    if WORD.search(clean.target) and WORD.search(clean.source):
        made = spoil(clean, language, chance)
        yield clean, made
        if chance.random() < 0.3 and (other_way := mirrored(made)):
            yield _clean(clean.target, clean.source), other_way


def _news(rows: list[Row], pools: dict[str, Language], chance: random.Random) -> Iterator[Group]:
    """Out of English, into it, and between two other languages."""
    for versions in grouped(rows, "source").values():
        for row in versions:
            draw = chance.random()
            if draw < 0.25:
                yield from _with_error(_clean(row["target"], row["source"]), pools["en-en"], chance)
            else:
                source = row["source"] if draw < 0.88 else chance.choice(versions)["target"]
                if source != row["target"]:
                    yield from _with_error(_clean(source, row["target"]), pools[row["pair"]], chance)


def _interface(rows: list[Row], encoder: Encoder, chance: random.Random) -> Iterator[Group]:
    pools = _pools(rows, encoder)
    for row in chance.sample(rows, min(len(rows), INTERFACE_ROWS)):
        clean = _clean(row["source"], row["target"])
        if len(pools[row["pair"]].sentences) < 50:
            continue
        if chance.random() < 0.5:
            yield (clean,)
        else:
            yield from _with_error(clean, pools[row["pair"]], chance)


def _paragraphs(
    news: list[Row], annotations: list[Row], pools: dict[str, Language], chance: random.Random
) -> Iterator[Group]:
    for rows in _runs(list(grouped(news, "pair", "doc").values()), chance):
        sentences = [_clean(row["source"], row["target"]) for row in rows]
        place = chance.randrange(len(rows))
        spoilt = [*sentences]
        if chance.random() < 0.25:
            omitted = rated.parse_spans(f"0-{len(rows[place]['source'])}:major")
            spoilt[place] = replace(sentences[place], target="", rating=0, omitted=omitted, kind="omission")
        elif WORD.search(sentences[place].target):
            spoilt[place] = spoil(sentences[place], pools[rows[0]["pair"]], chance)
        yield rated.paragraph(sentences), rated.paragraph(spoilt)
    for rows in _runs(list(grouped(annotations, "pair", "doc", "system").values()), chance):
        yield (rated.paragraph(rated.annotated([row]) for row in rows),)


def _runs(documents: list[list[Row]], chance: random.Random) -> Iterator[list[Row]]:
    for rows in chance.choices([rows for rows in documents if len(rows) > 2], k=PARAGRAPHS):
        run = rows[chance.randrange(len(rows) - 1) :][: chance.randint(2, 5)]
        while len(run) > 2 and sum(len(row["source"]) for row in run) > LONGEST_PARAGRAPH:
            run.pop()
        yield run
