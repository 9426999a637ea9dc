"""Groups of examples as tensors."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from models.recipe.meaning.examples import Example, Group, Places
from qetriage.estimator.tokens import Tokens

BATCH_TOKENS, LONGEST = 560, 280
SORTED_AT_ONCE = 3000
UNKNOWN = -1


@dataclass(frozen=True)
class Batch:
    examples: list[Example]
    groups: Tensor
    ids: Tensor
    in_target: Tensor
    wrong: Tensor  # for each token 0, 1 or UNKNOWN

    def column(self, name: str) -> Tensor:
        return torch.tensor([getattr(example, name) for example in self.examples], dtype=torch.float32)


def planned(
    groups: Sequence[Group], tokenise: Callable[[str], Tokens], chance: random.Random
) -> list[list[Group]]:
    """Like lengths meet, so that little is padding."""
    plans: list[list[Group]] = []
    for start in range(0, len(groups), SORTED_AT_ONCE):
        sized = [
            (max(len(tokenise(each.source).ids) + len(tokenise(each.target).ids) for each in group), group)
            for group in groups[start : start + SORTED_AT_ONCE]
        ]
        plans += _filled(sorted((each for each in sized if each[0] <= LONGEST), key=lambda each: each[0]))
    chance.shuffle(plans)
    return plans


def _filled(sized: list[tuple[int, Group]]) -> Iterator[list[Group]]:
    plan: list[Group] = []
    for length, group in sized:
        plan.append(group)
        if sum(map(len, plan)) * length >= BATCH_TOKENS:
            yield plan
            plan = []
    if sum(map(len, plan)) > 1:
        yield plan


def batch_of(groups: Sequence[Group], tokenise: Callable[[str], Tokens]) -> Batch:
    examples = [example for group in groups for example in group]
    rows = []
    for example in examples:
        source, target = tokenise(example.source), tokenise(example.target)
        ids = np.concatenate([source.ids, target.ids[1:]])
        wrong = np.concatenate(
            [_labels(source, example.source_words), _labels(target, example.target_words)[1:]]
        )
        rows.append(torch.from_numpy(np.stack([ids, np.arange(len(ids)) >= len(source.ids), wrong], axis=1)))
    ids, in_target, wrong = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True).unbind(dim=2)
    numbers = torch.tensor([number for number, group in enumerate(groups) for _ in group])
    return Batch(examples, numbers, ids, in_target, wrong.masked_fill(ids == 0, UNKNOWN))


def _labels(tokens: Tokens, places: Places | None) -> np.ndarray:
    labels = np.full(len(tokens.ids), UNKNOWN if places is None else 0)
    for start, end in places or ():
        labels[(tokens.offsets[:, 0] < end) & (tokens.offsets[:, 1] > start)] = 1
    return labels
