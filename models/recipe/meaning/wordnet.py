"""Opposites and siblings of English words, by each word's commonest sense."""

from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path

PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_PART_OF_SENSE_KEY = dict(zip("12345", "nvara", strict=True))
# Animals, artefacts, the body, food, places, objects, people, plants, states, substances and times.
# Siblings of abstract nouns too often mean the same.
_CONCRETE = {"05", "06", "08", "13", "15", "17", "18", "20", "26", "27", "28"}
_MOSTLY = 0.7

Key = tuple[str, str]


@dataclass(frozen=True)
class Synset:
    topic: str
    words: list[str]
    links: list[tuple[str, Key, str]]  # the relation, the other synset, and the two words' numbers


class WordNet:
    def __init__(self, folder: Path) -> None:
        self._synsets: dict[Key, Synset] = {}
        self._senses: dict[str, dict[str, list[Key]]] = defaultdict(dict)
        for part, name in PARTS.items():
            for fields in _records(folder / f"data.{name}"):
                end = 4 + 2 * int(fields[3], 16)
                starts = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
                links = [
                    (fields[at], (fields[at + 2].replace("s", "a"), fields[at + 1]), fields[at + 3])
                    for at in starts
                ]
                words = [word.partition("(")[0] for word in fields[4:end:2]]
                self._synsets[part, fields[0]] = Synset(fields[1], words, links)
            for fields in _records(folder / f"index.{name}"):
                self._senses[fields[0]][part] = [(part, offset) for offset in fields[-int(fields[2]) :]]
        self._uses: dict[str, Counter[str]] = defaultdict(Counter)
        for key, _, count in _records(folder / "cntlist.rev"):
            word, _, sense = key.partition("%")
            self._uses[word][_PART_OF_SENSE_KEY[sense[0]]] += int(count)

    def part_of_speech(self, word: str) -> str | None:
        uses = self._uses.get(word) or Counter(list(self._senses.get(word, ())))
        likely = [part for part, count in uses.items() if count >= _MOSTLY * uses.total()]
        return likely[0] if likely and likely[0] in self._senses.get(word, ()) else None

    def opposites(self, word: str) -> list[str]:
        if not (part := self.part_of_speech(word)):
            return []
        synset = self._synsets[self._senses[word][part][0]]
        return [
            self._synsets[other].words[int(numbers[2:], 16) - 1].replace("_", " ")
            for relation, other, numbers in synset.links
            if relation == "!" and synset.words[int(numbers[:2], 16) - 1] == word
        ]

    def siblings(self, word: str, known: Container[str]) -> list[str]:
        if (
            self.part_of_speech(word) != "n"
            or self._synsets[own := self._senses[word]["n"][0]].topic not in _CONCRETE
        ):
            return []
        return [
            other
            for parent in self._linked(own, "@")
            for key in self._linked(parent, "~")
            for other in self._synsets[key].words[:2]
            if other in known
            and self.part_of_speech(other) == "n"
            and self._senses[other]["n"][0] == key
            and not self.may_mean_the_same(word, other)
        ]

    def may_mean_the_same(self, one: str, other: str) -> bool:
        near = {key for senses in self._senses.get(one, {}).values() for key in senses}
        near |= {linked for key in near for relation in "@~&$" for linked in self._linked(key, relation)}
        return any(key in near for senses in self._senses.get(other, {}).values() for key in senses)

    def _linked(self, key: Key, relation: str) -> list[Key]:
        return [other for kind, other, _ in self._synsets[key].links if kind == relation]


def _records(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text(encoding="utf-8").splitlines() if line[0] != " "]
