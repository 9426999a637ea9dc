"""Examples as padded tensors."""

import random
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import torch
from torch import Tensor

from models.recipe.examples import Example, Group
from models.recipe.states import StateStore
from qetriage.estimator.alignment import Aligned, EncodedText, align
from qetriage.estimator.network import ERROR_KINDS, SEVERITIES
from qetriage.estimator.tokens import Tokens
from qetriage.segment import Span

BATCH_TOKENS = 3000
UNKNOWN = -100


class Batcher:
    def __init__(
        self, store: StateStore, tokenise: Callable[[str], Tokens], centre: np.ndarray, spread: np.ndarray
    ) -> None:
        self._store, self._tokenise, self._centre, self._spread = store, cache(tokenise), centre, spread

    def aligned(self, source: str, target: str) -> Aligned:
        return align(self.side(source), self.side(target))

    def side(self, text: str) -> EncodedText:
        return EncodedText.of(self._tokenise(text), self._store[text], self._centre, self._spread)

    def plan(self, groups: Sequence[Group], chance: random.Random) -> list[list[Group]]:
        """Batches of groups of about one length, in random order."""
        lengths = [max(map(self._length, group)) for group in groups]
        order = sorted(range(len(groups)), key=lambda index: lengths[index] * chance.uniform(0.95, 1.05))
        batches: list[list[Group]] = []
        used = BATCH_TOKENS
        for index in order:
            if used >= BATCH_TOKENS:
                batches.append([])
                used = 0
            batches[-1].append(groups[index])
            used += lengths[index] * len(groups[index])
        chance.shuffle(batches)
        return batches

    def _length(self, example: Example) -> int:
        return len(self._tokenise(example.source).ids) + len(self._tokenise(example.target).ids)

    def inputs(self, examples: Sequence[Example]) -> dict[str, Tensor]:
        pairs = [self.aligned(example.source, example.target) for example in examples]
        tensors = {name: _padded([getattr(pair, name) for pair in pairs]) for name in Aligned.__slots__}
        return tensors | {"pair_features": tensors["pair_features"][:, 0]}

    def labels(self, groups: Sequence[Group]) -> dict[str, Tensor]:
        examples = [example for group in groups for example in group]
        names = ("rating", "weight", "rated", "hter", "penalty", "critical")
        labels = {name: torch.tensor([float(getattr(each, name)) for each in examples]) for name in names}
        kinds = [ERROR_KINDS.index(each.kind) if each.kind else UNKNOWN for each in examples]
        words = np.full((3, len(examples), max(map(self._length, examples))), UNKNOWN)
        for row, example in enumerate(examples):
            source, target = self._tokenise(example.source), self._tokenise(example.target)
            split, end = len(source.ids), len(source.ids) + len(target.ids)
            words[0, row, split + 1 : end - 1] = severities(target, example.errors)
            words[1, row, split + 1 : end - 1] = severities(target, example.edits)
            words[2, row, 1 : split - 1] = severities(source, example.omitted)
        labels |= dict(zip(("errors", "edits", "omitted"), torch.from_numpy(words), strict=True))
        membership = [index for index, group in enumerate(groups) for _ in group]
        return labels | {"kind": torch.tensor(kinds), "group": torch.tensor(membership)}


def _padded(arrays: list[np.ndarray]) -> Tensor:
    shape = np.max([array.shape for array in arrays], axis=0)
    padded = torch.zeros(len(arrays), *shape, dtype=torch.bfloat16)
    for row, array in enumerate(arrays):
        padded[row, : array.shape[0], : array.shape[1]] = torch.from_numpy(array)
    return padded


def severities(tokens: Tokens, spans: tuple[Span, ...] | None) -> np.ndarray:
    starts, ends = tokens.offsets[1:-1].T
    marks = np.full(len(starts), UNKNOWN if spans is None else 0)
    for span in spans or ():
        inside = (starts < span.end) & (ends > span.start)
        marks[inside] = np.maximum(marks[inside], SEVERITIES.index(span.severity) + 1)
    return marks
