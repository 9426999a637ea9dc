"""Errors made by rule on the English side. The other side, in any language, is left as it was written."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise

from models.recipe.meaning.wordnet import WordNet

WORD = re.compile(r"(?<![\w'’-])[A-Za-z]+(?![\w'’-])")
NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]+)*(?![\w-])")
_AUXILIARY = r"\b(is|are|was|were|will|would|should|must|could|has(?= been)|have(?= been))"
NEGATIONS = (
    (r"\b(?:do|Do)(?: not|n['’]t) ", ""),
    (r"\bcan(?:not|['’]t)\b", "can"),
    (r"\bwon['’]t\b", "will"),
    (r"\b(is|are|was|were|would|should|could|has|have|had|does|did)n['’]t\b", r"\1"),
    (r" (?:not(?! only)|never|no longer)\b", ""),
    (r"\bwithout(?! \w+ing)\b", "with"),
    (r"\bunless\b", "if"),
    (r"\bif(?= (?:you|the|it) )", "unless"),
    (r"\bcan\b(?!['’]| not)", "cannot"),
    (rf"{_AUXILIARY}(?= (?!not|no|never|also)[a-z])", r"\1 not"),
)
MODALS = (
    (r"\bmust(?! not)\b", "may"),
    (r"\bmust not\b", "need not"),
    (r"\b(?<=[Yy]ou )can(?!['’]| not)\b", "must"),
    (r"\b(?:need|have) to\b", "can"),
    (r"\bwill(?= be)\b", "might"),
    (r"\b(?:may|might)(?= be| cause| have)\b", "will certainly"),
    (r"\brequired\b", "optional"),
)
NUMBERS = (
    "two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty",
    "first second third fourth fifth sixth seventh eighth tenth",
    "hundreds thousands millions dozens",
    "thousand million billion",
    "seconds minutes hours days weeks months years",
    "minute hour week month year",
    "hourly daily weekly monthly yearly",
)
OPPOSITES = (
    "before after|above below|more less|most least|inside outside|top bottom|left right|always never|"
    "higher lower|increase decrease|increased decreased|maximum minimum|open close|show hide|shows hides|"
    "enable disable|enabled disabled|add remove|next previous|start stop|earlier later|larger smaller|"
    "longer shorter|better worse|won lost|upload download|import export|connect disconnect|lock unlock"
)
SIBLINGS = (
    "monday tuesday wednesday thursday friday saturday sunday",
    "january february april june july august september october november december",
    "red green blue yellow black white",
    "north south east west",
    "morning afternoon evening",
    "mother father sister brother daughter son",
    "yesterday today tomorrow",
)


class English:
    """Each of `KINDS` gives the changed versions of a text that it can make."""

    def __init__(self, wordnet: WordNet, sentences: Sequence[str], chance: random.Random) -> None:
        self._wordnet, self._chance = wordnet, chance
        self._known = Counter(word for text in sentences for word in WORD.findall(text))
        self._names = sorted({name for text in sentences for name in self._names_in(text)})
        self._siblings = cache(lambda word: wordnet.siblings(word, self._known))
        self.kinds: dict[str, Callable[[str], Iterator[str]]] = {
            "negation": lambda text: _rewritten(text, NEGATIONS),
            "modal": lambda text: _rewritten(text, MODALS),
            "number": lambda text: self._swapped(text, _among(NUMBERS)),
            "opposite": lambda text: self._swapped(text, self._opposites),
            "word": lambda text: self._swapped(text, self._related),
            "name": self._other_name,
            "roles": self._other_roles,
        }

    def _swapped(self, text: str, choices: Callable[[str], list[str]]) -> Iterator[str]:
        for word in WORD.finditer(text):
            if others := choices(word[0].lower()):
                other, before = self._chance.choice(others), text[: word.start()]
                before = re.sub(r"\b([Aa])n? $", r"\1n " if other[0] in "aeiou" else r"\1 ", before)
                yield before + (other.capitalize() if word[0][0].isupper() else other) + text[word.end() :]

    def _opposites(self, word: str) -> list[str]:
        return _among(tuple(OPPOSITES.split("|")))(word) or self._inflected(word, self._wordnet.opposites)

    def _related(self, word: str) -> list[str]:
        return _among(SIBLINGS)(word) or self._inflected(word, self._siblings)

    def _inflected(self, word: str, related: Callable[[str], list[str]]) -> list[str]:
        """Only forms that the clean text has, which leaves out the rare and the misspelt."""
        if len(word) < 4 or word in ("here", "there", "being", "know"):
            return []
        for ending in ("", "s", "ed", "ing"):
            stem = word.removesuffix(ending)
            for base in (stem, stem + "e") if len(ending) > 1 else (stem,):
                if word.endswith(ending) and self._wordnet.part_of_speech(base):
                    forms = [
                        (other.removesuffix("e") if len(ending) > 1 else other) + ending
                        for other in related(base)
                    ]
                    return [form for form in forms if form in self._known]
        return []

    def _names_in(self, text: str) -> list[str]:
        return [name for name in NAME.findall(text) if name.split()[-1].lower() not in self._known]

    def _other_name(self, text: str) -> Iterator[str]:
        for name in self._names_in(text):
            others = [
                each
                for each in self._chance.sample(self._names, 200)
                if each[:4] != name[:4] and each not in text
            ]
            alike = max(
                others, key=lambda each: (each.count(" ") == name.count(" ")) + (each[-2:] == name[-2:])
            )
            yield text.replace(name, alike)

    def _other_roles(self, text: str) -> Iterator[str]:
        """Two names or two nouns change places, unless they merely stand in a list."""
        nouns = [
            found
            for found in re.finditer(r"(?<=\b[Tt]he )[a-z]{4,}(?= [a-z]{2,4} |[.,])", text)
            if self._wordnet.part_of_speech(found[0]) == "n"
        ]
        names = [found for found in NAME.finditer(text) if found[0] in self._names_in(text)]
        for things in (names, nouns):
            for one, other in pairwise(things):
                between = text[one.end() : other.start()]
                if (
                    one[0] != other[0]
                    and 4 < len(between) < 50
                    and not re.search(r"[,(]|\b(?:and|or|with|of)\b", between)
                ):
                    yield text[: one.start()] + other[0] + between + one[0] + text[other.end() :]


def _rewritten(text: str, rules: Sequence[tuple[str, str]]) -> Iterator[str]:
    for pattern, replacement in rules:
        for found in re.finditer(pattern, text):
            changed = text[: found.start()] + found.expand(replacement) + text[found.end() :]
            yield changed[:1].upper() + changed[1:] if text[0].isupper() else changed


@cache
def _among(sets: tuple[str, ...]) -> Callable[[str], list[str]]:
    others = {
        word: [each for each in words.split() if each != word] for words in sets for word in words.split()
    }
    return lambda word: others.get(word, [])
