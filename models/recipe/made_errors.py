"""Faulty translations made from clean ones. Their ratings are our own guesses: model-labelled."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import regex

from models.recipe.examples import Example
from qetriage.estimator.encoder import Encoder
from qetriage.segment import ErrorKind, Severity, Span
from qetriage.text.prose import UNSPACED

WORD = regex.compile(rf"(?V1)[{UNSPACED}]{{1,2}}|[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+")
VOCABULARY_SIZE = 4000
NEGATORS = {
    "en": "not never no",
    "de": "nicht nie keine",
    "fr": "pas jamais",
    "es": "no nunca",
    "it": "non mai",
    "pt": "não nunca",
    "nl": "niet nooit geen",
    "sv": "inte aldrig",
    "pl": "nie",
    "ru": "не",
    "uk": "не",
    "id": "tidak bukan",
    "vi": "không",
    "hi": "नहीं",
    "fi": "ei",
    "ar": "لا لم",
}
AUXILIARIES = regex.compile(r"\b(?:is|are|was|were|has|have|had|will|would|could|should|can|did) ")


class Language:
    """Clean text of one language, to draw wrong words and sentences from."""

    def __init__(self, code: str, sentences: Sequence[str], encoder: Encoder) -> None:
        self.code, self.sentences, self._encoder = code, sentences, encoder
        words = dict.fromkeys(word for text in sentences for word in WORD.findall(text) if _is_content(word))
        self.words = list(words)[:VOCABULARY_SIZE]
        self.names = [word for word in self.words if word[0].isupper()]

    def vector(self, word: str) -> np.ndarray:
        summed = self._encoder.embed(self._encoder.tokenise(word).ids[1:-1]).sum(axis=0)
        return summed / max(float(np.linalg.norm(summed)), 1e-6)

    @cached_property
    def _vectors(self) -> np.ndarray:
        return np.array([self.vector(word) for word in self.words])

    def related(self, word: str) -> list[str]:
        """Near in meaning, which takes in opposites and siblings, but not another form of the word."""
        nearest = (self.words[index] for index in np.argsort(-self._vectors @ self.vector(word))[:12])
        return [other for other in nearest if other[:3].lower() != word[:3].lower()][:5]


def _is_content(word: str) -> bool:
    return not word.isdigit() and len(word.encode()) > 3


@dataclass(frozen=True)
class Spoiler:
    """Each public method makes one kind of error in the target, or gives None where it does not fit."""

    clean: Example
    language: Language
    chance: random.Random

    @cached_property
    def _words(self) -> list[regex.Match[str]]:
        return list(WORD.finditer(self.clean.target))

    @property
    def _gap(self) -> str:
        return "" if self.language.code in ("zh", "ja") else " "

    def _change(self, start: int, end: int, text: str, loss: float, kind: ErrorKind) -> Example:
        target = self.clean.target[:start] + text + self.clean.target[end:]
        rating = max(self.clean.rating - loss, 3)
        severity: Severity = "critical" if rating < 35 else "major"
        errors = (Span(start, start + len(text), severity),) if text else ()
        omitted = () if kind in ("addition", "fluency") else None
        return replace(self.clean, target=target, rating=rating, errors=errors, omitted=omitted, kind=kind)

    def _loss(self, words: int, least: float) -> float:
        """The more of the segment is touched, the nearer it comes to worthless."""
        return least + (90 - least) * min(words / len(self._words), 1)

    def _one(self, fits: Callable[[regex.Match[str]], object]) -> regex.Match[str] | None:
        fitting = [word for word in self._words if fits(word)]
        return self.chance.choice(fitting) if fitting else None

    def _stretch(self, low: float, high: float) -> tuple[int, int, int]:
        count = min(max(round(len(self._words) * self.chance.uniform(low, high)), 1), len(self._words))
        first = self.chance.randrange(len(self._words) - count + 1)
        return self._words[first].start(), self._words[first + count - 1].end(), count

    def _borrowed(self, text: str, count: int) -> str:
        words = list(WORD.finditer(text))
        first = self.chance.randrange(max(len(words) - count, 0) + 1)
        chosen = words[first : first + count]
        return text[chosen[0].start() : chosen[-1].end()] if chosen else text

    def _swap(self, word: regex.Match[str] | None, choices: Sequence[str], least: float) -> Example | None:
        if word is None or not choices:
            return None
        text = self.chance.choice(choices)
        text = text.capitalize() if word[0][0].isupper() else text.lower()
        return self._change(*word.span(), text, self._loss(1, least), "mistranslation")

    def wrong_word(self) -> Example | None:
        return self._swap(self._one(lambda word: _is_content(word[0])), self.language.words, 24)

    def near_word(self) -> Example | None:
        word = self._one(lambda word: _is_content(word[0]))
        return word and self._swap(word, self.language.related(word[0]), 14)

    def wrong_name(self) -> Example | None:
        word = self._one(lambda word: word.start() and word[0][0].isupper() and _is_content(word[0]))
        return self._swap(word, self.language.names, 26)

    def wrong_number(self) -> Example | None:
        word = self._one(lambda word: word[0].isdigit())
        return word and self._swap(word, [str(self.chance.randrange(10 ** len(word[0]) * 2))], 26)

    def negation(self) -> Example | None:
        negators = NEGATORS.get(self.language.code, "").split()
        if word := self._one(lambda word: word[0] in negators):
            return self._change(word.start(), word.end() + 1, "", 34, "mistranslation")
        places = [
            found.end() for found in AUXILIARIES.finditer(self.clean.target) if self.language.code == "en"
        ]
        places = places or [word.start() for word in self._words[1:6]]
        if not negators or not places:
            return None
        place = self.chance.choice(places)
        return self._change(place, place, negators[0] + " ", 34, "mistranslation")

    def dropped_word(self) -> Example | None:
        word = self._one(lambda word: _is_content(word[0]) and len(self._words) > 1)
        if word is None:
            return None
        end = word.end() + self.clean.target.startswith(" ", word.end())
        return self._change(word.start(), end, "", self._loss(1, 14), "omission")

    def dropped_clause(self) -> Example | None:
        if len(self._words) < 6:
            return None
        start, end, count = self._stretch(0.2, 0.55)
        end += self.clean.target.startswith(" ", end)
        return self._change(start, end, "", self._loss(count, 22), "omission")

    def cut_off(self) -> Example | None:
        if len(self._words) < 3:
            return None
        kept = max(int(len(self._words) * self.chance.uniform(0.15, 0.6)), 1)
        end = len(self.clean.target) - (self.chance.random() < 0.4 and self.clean.target[-1] in ".。")
        loss = self._loss(len(self._words) - kept, 30)
        return self._change(self._words[kept - 1].end(), end, "", loss, "omission")

    def added_words(self) -> Example:
        place, _, count = self._stretch(0, self.chance.choice([0.1, 0.6]))
        text = self._borrowed(self.chance.choice(self.language.sentences), count) + self._gap
        return self._change(place, place, text, self._loss(count, 16) * 0.85, "addition")

    def drifted(self) -> Example:
        start, end, count = self._stretch(0.3, 0.8)
        text = self._borrowed(self.chance.choice(self.language.sentences), count)
        return self._change(start, end, text, self._loss(count, 38), "mistranslation")

    def left_in_source(self) -> Example | None:
        if len(self._words) < 5:
            return None
        start, end, count = self._stretch(0.1, 0.5)
        text = self._borrowed(self.clean.source, count)
        return (
            None
            if text in self.clean.target
            else self._change(start, end, text, self._loss(count, 20), "untranslated")
        )

    def shuffled(self) -> Example | None:
        start, end, count = self._stretch(0.3, 1.2)
        words = WORD.findall(self.clean.target[start:end])
        self.chance.shuffle(words)
        if count < 4:
            return None
        return self._change(start, end, self._gap.join(words), self._loss(count, 14) * 0.8, "fluency")

    def loop(self) -> Example:
        start, end, _ = self._stretch(0, 0.2)
        text = (self._gap + self.clean.target[start:end]) * self.chance.randint(2, 8)
        return self._change(end, self.chance.choice([end, len(self.clean.target)]), text, 74, "addition")

    def unrelated(self) -> Example:
        others = self.chance.sample(self.language.sentences, self.chance.choice([1, 8]))
        text = min(others, key=lambda other: abs(len(other) - len(self.clean.target)))
        return self._change(0, len(self.clean.target), text, 86, "mistranslation")

    def copied(self) -> Example | None:
        if len(self._words) < 4:
            return None
        return self._change(0, len(self.clean.target), self.clean.source, 80, "untranslated")


SHARES: dict[str, int] = {
    "wrong_word": 10,
    "near_word": 12,
    "wrong_name": 6,
    "wrong_number": 8,
    "negation": 8,
    "dropped_word": 12,
    "dropped_clause": 6,
    "cut_off": 6,
    "added_words": 10,
    "drifted": 6,
    "left_in_source": 4,
    "shuffled": 4,
    "loop": 2,
    "unrelated": 10,
    "copied": 2,
}


def spoil(clean: Example, language: Language, chance: random.Random) -> Example:
    spoiler = Spoiler(clean, language, chance)
    while True:
        (kind,) = chance.choices(list(SHARES), list(SHARES.values()))
        made = getattr(spoiler, kind)()
        if made and made.target.strip() and made.target != clean.target:
            return replace(made, target=made.target.rstrip())


def mirrored(made: Example) -> Example | None:
    """The spoilt text as the source: words added to it become a known omission from a fluent target."""
    opposites: dict[ErrorKind | None, ErrorKind] = {
        "addition": "omission",
        "omission": "addition",
        "mistranslation": "mistranslation",
    }
    if made.kind not in opposites:
        return None
    omitted = {"addition": made.errors, "omission": ()}.get(str(made.kind))
    errors = () if made.kind == "addition" else None
    kind = opposites[made.kind]
    return replace(made, source=made.target, target=made.source, errors=errors, omitted=omitted, kind=kind)
