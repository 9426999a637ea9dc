"""The 17 baseline features of QuEst (Specia et al., 2013), from counts in a parallel corpus."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from qetriage.learning.words import is_punctuation, tokenise
from qetriage.segment import Translation

ORDER = 3
_START, _END = "<s>", "</s>"
_LIKELY, _POSSIBLE = 0.2, 0.01
_EM_ROUNDS = 5
_LONGEST_ALIGNED = 80  # tokens; the cost of aligning grows with the square of the length

Sentence = Sequence[str]


def _ngrams(words: Sentence, order: int) -> list[str]:
    return [" ".join(words[start : start + order]) for start in range(len(words) - order + 1)]


@dataclass(frozen=True)
class LanguageModel:
    """Trigrams with Witten-Bell smoothing."""

    counts: dict[str, int]  # of n-grams, with their words joined by spaces

    @classmethod
    def fit(cls, sentences: Iterable[Sentence]) -> "LanguageModel":
        counts: Counter[str] = Counter()
        for words in sentences:
            for order in range(1, ORDER + 1):
                counts.update(_ngrams([_START, *words, _END], order))
        del counts[_START]
        return cls(dict(counts))

    @cached_property
    def _followers(self) -> dict[str, tuple[int, int]]:
        """For each context, how many words followed it and how many different ones."""
        followers: dict[str, tuple[int, int]] = {}
        for ngram, count in self.counts.items():
            context = ngram.rpartition(" ")[0]
            total, kinds = followers.get(context, (0, 0))
            followers[context] = total + count, kinds + 1
        return followers

    def probability(self, context: Sentence, word: str) -> float:
        chance = 1 / (self._followers[""][1] + 1)
        for start in range(len(context), -1, -1):
            total, kinds = self._followers.get(" ".join(context[start:]), (0, 0))
            if total:
                seen = self.counts.get(" ".join([*context[start:], word]), 0)
                chance = (seen + kinds * chance) / (total + kinds)
        return chance

    def log_probability(self, words: Sentence) -> float:
        padded = [_START, *words, _END]
        return sum(
            math.log10(self.probability(padded[max(0, place - ORDER + 1) : place], padded[place]))
            for place in range(1, len(padded))
        )

    @cached_property
    def _quartiles(self) -> list[np.ndarray]:
        by_order = ([n for ngram, n in self.counts.items() if ngram.count(" ") == k] for k in range(ORDER))
        return [np.quantile(counts or [0], (0.25, 0.75)) for counts in by_order]

    def rare_and_common(self, words: Sentence, order: int) -> tuple[float, float]:
        """The shares of the n-grams that are in the lowest and in the highest quartile of frequency."""
        low, high = self._quartiles[order - 1]
        counts = [self.counts.get(ngram, 0) for ngram in _ngrams(words, order)]
        size = max(len(counts), 1)
        return sum(0 < count <= low for count in counts) / size, sum(count > high for count in counts) / size


def count_translations(sources: Sequence[Sentence], targets: Sequence[Sentence]) -> dict[str, list[int]]:
    """For each source word, how many likely and how many possible translations IBM Model 1 gives it."""
    source_ids: dict[str, int] = {"": 0}  # the empty word explains target words that have no source
    target_ids: dict[str, int] = {}
    links, widths = [], []
    for source, target in zip(sources, targets, strict=True):
        left = [source_ids.setdefault(word, len(source_ids)) for word in ["", *source[:_LONGEST_ALIGNED]]]
        right = [target_ids.setdefault(word, len(target_ids)) for word in target[:_LONGEST_ALIGNED]]
        links.append(np.add.outer(np.array(right, np.int64), np.array(left, np.int64) << 32).ravel())
        widths += [len(left)] * len(right)
    entries, entry = np.unique(np.concatenate(links), return_inverse=True)
    word, starts = entries >> 32, np.cumsum([0, *widths[:-1]])
    chance = np.ones(len(entries))
    for _ in range(_EM_ROUNDS):
        share = chance[entry]
        share /= np.repeat(np.add.reduceat(share, starts), widths)
        expected = np.bincount(entry, weights=share)
        chance = expected / np.bincount(word, weights=expected)[word]
    likely, possible = (
        np.bincount(word[chance > bar], minlength=len(source_ids)) for bar in (_LIKELY, _POSSIBLE)
    )
    return {text: [int(likely[place]), int(possible[place])] for text, place in source_ids.items() if text}


@dataclass(frozen=True)
class Resources:
    source: LanguageModel
    target: LanguageModel
    translations: dict[str, list[int]]

    @classmethod
    def fit(cls, corpus: Sequence[Translation]) -> "Resources":
        sources, targets = [tokenise(row.source) for row in corpus], [tokenise(row.target) for row in corpus]
        return cls(
            LanguageModel.fit(sources), LanguageModel.fit(targets), count_translations(sources, targets)
        )

    def features(self, translations: Sequence[Translation]) -> np.ndarray:
        """In the order of the shared task's feature files."""
        return np.array([self._features(tokenise(row.source), tokenise(row.target)) for row in translations])

    def _features(self, source: Sentence, target: Sentence) -> list[float]:
        size = max(len(source), 1)
        known = [word for word in source if word in self.translations]
        return [
            len(source),
            len(target),
            sum(map(len, source)) / size,
            self.source.log_probability(source),
            self.target.log_probability(target),
            len(target) / max(len(set(target)), 1),
            sum(self.translations[word][0] for word in known) / size,
            sum(self.translations[word][1] / self.source.counts[word] for word in known) / size,
            *(share for order in range(1, ORDER + 1) for share in self.source.rare_and_common(source, order)),
            sum(word in self.source.counts for word in source) / size,
            sum(map(is_punctuation, source)),
            sum(map(is_punctuation, target)),
        ]
