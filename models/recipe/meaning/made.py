"""Clean translations, each beside a version that says something else."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from benchmarks.data import Row, grouped
from models.recipe.meaning.english import English
from models.recipe.meaning.examples import Example, Group, new_words, right, wrong
from models.recipe.meaning.wordnet import WordNet

SHARES = {"word": 3, "roles": 10, "name": 4, "number": 6, "opposite": 4, "modal": 3, "negation": 1}
# WordNet's siblings are sometimes just another way to say it.
SIBLING_DIFFERS = 0.85
LOST_OR_ADDED = 0.16
INTO_ENGLISH = 0.35
_CLAUSE_END = re.compile(r"(?<=[,;.!?]) (?=\D)|(?<=[，、。；])(?=.)")
_SHORTEST_CLAUSE = 22  # in bytes, which evens out the scripts


def with_errors(rows: Sequence[Row], english: English, chance: random.Random) -> Iterator[Group]:
    """`rows` are out of English, and in their documents' order."""
    places = list(range(len(rows)))
    chance.shuffle(places)
    for place in places:
        row, beside = rows[place], rows[place - chance.randint(1, 3)]
        clean = right(row["source"], row["target"])
        if chance.random() < LOST_OR_ADDED:
            nearby = beside["pair"] == row["pair"] and beside["source"] != row["source"]
            made = _lost_or_added(clean, beside["target"], chance) if nearby else None
        else:
            made = _in_english(clean, english, chance)
        if made:
            yield (clean.mirrored(), made.mirrored()) if chance.random() < INTO_ENGLISH else (clean, made)


def _in_english(clean: Example, english: English, chance: random.Random) -> Example | None:
    versions = {kind: texts for kind in SHARES if (texts := list(english.kinds[kind](clean.source)))}
    weights = [SHARES[kind] for kind in versions]
    # Nearly any sentence can be negated, and the model soon knows that kind.
    if chance.random() * max(SHARES.values()) >= sum(weights):
        return None
    (kind,) = chance.choices(list(versions), weights)
    made = wrong(clean.mirrored(), chance.choice(versions[kind]), kind).mirrored()
    return replace(made, changed=SIBLING_DIFFERS) if kind == "word" else made


def _lost_or_added(clean: Example, beside: str, chance: random.Random) -> Example | None:
    if chance.random() < 0.5:
        clauses = _CLAUSE_END.split(clean.target)
        lost = chance.choice(clauses)
        if len(clauses) < 2 or len(lost.encode()) < _SHORTEST_CLAUSE:
            return None
        rest = " ".join(clean.target.replace(lost, "").split())
        return (
            wrong(clean, rest[:-1] + clean.target[-1] if lost == clauses[-1] else rest, "omission")
            if rest
            else None
        )
    added = _CLAUSE_END.split(beside)[-1]
    if (
        not _SHORTEST_CLAUSE <= len(added.encode()) < 120
        or clean.target[-1] not in ".。"
        or added in clean.target
    ):
        return None
    joint = "" if clean.target[-1] == "。" else " "
    start = clean.target[:-1] + "," if added[0].islower() else clean.target
    return wrong(clean, start + joint + added, "addition")


def unrelated(rows: Sequence[Row], chance: random.Random) -> Iterator[Group]:
    """Another string's translation, of like length. Close errors alone do not teach that this is wrong."""
    by_pair = grouped(rows, "pair")
    for row in chance.sample(rows, len(rows)):
        clean = right(row["source"], row["target"])
        drawn = (each["target"] for each in chance.choices(by_pair[row["pair"],], k=4) if each is not row)
        made = wrong(clean, min(drawn, key=lambda each: abs(len(each) - len(clean.target))), None, errors=2)
        yield (clean.mirrored(), made.mirrored()) if chance.random() < INTO_ENGLISH else (clean, made)


def crossed(rows: Sequence[Row], wordnet: WordNet, chance: random.Random) -> Iterator[Group]:
    """Two strings of a catalogue that differ in one word, each with the other's translation.

    People wrote all four texts, so nothing but the meaning gives the wrong pairs away.
    """
    frames: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for source in dict.fromkeys(row["source"] for row in rows):
        words = source.lower().rstrip(".:…").split()
        for place, word in enumerate(words):
            if len(words) > 2 and word.isalpha() and len(word) > 2:
                frames[*words[:place], "", *words[place + 1 :]][word] = source
    versions = grouped(rows, "source")
    usable = [frame for frame in frames.values() if len(frame) > 1] * 3
    chance.shuffle(usable)
    for frame in usable:
        one, other = chance.sample(sorted(frame), 2)
        row = chance.choice(versions[frame[one],])
        twins = [each["target"] for each in versions[frame[other],] if each["pair"] == row["pair"]]
        if twins and _differ(one, other, wordnet) and _differ_in_a_part(row["target"], twins[0]):
            clean = right(row["source"], row["target"])
            kind = "opposite" if other in wordnet.opposites(one) else "word"
            made = replace(wrong(clean, twins[0], kind), source_words=new_words(frame[other], frame[one]))
            yield (clean.mirrored(), made.mirrored()) if chance.random() < INTO_ENGLISH / 2 else (clean, made)


def _differ(one: str, other: str, wordnet: WordNet) -> bool:
    stems = [word if wordnet.part_of_speech(word) else word.removesuffix("s") for word in (one, other)]
    return (
        one[:4] != other[:4]
        and all(map(wordnet.part_of_speech, stems))
        and not wordnet.may_mean_the_same(*stems)
    )


def _differ_in_a_part(one: str, other: str) -> bool:
    return one.lower() != other.lower() and SequenceMatcher(None, one, other).ratio() > 0.5
