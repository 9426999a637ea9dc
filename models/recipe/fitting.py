"""Trains one member, on one core."""

import random
import sys
from collections.abc import Sequence

import torch
from rich.console import Console
from rich.progress import track
from torch.optim.lr_scheduler import LambdaLR

from models.recipe.batches import Batcher
from models.recipe.examples import Group
from models.recipe.losses import total_loss
from models.recipe.member import Member

WEIGHT_DECAY = 0.1
WARM_UP_STEPS = 100
DROPPED_CHANNELS = 0.15


def fit(
    member: Member, batcher: Batcher, epochs: Sequence[Sequence[Group]], rate: float, seed: int
) -> Member:
    chance = random.Random(seed)
    batches = [batch for groups in epochs for batch in batcher.plan(groups, chance)]
    optimisers = _optimisers(member, rate)
    schedules = [
        LambdaLR(optimiser, lambda step: min((step + 1) / WARM_UP_STEPS, 1 - step / len(batches)))
        for optimiser in optimisers
    ]
    for groups in track(batches, "Training", console=Console(file=sys.stderr)):
        inputs = batcher.inputs([example for group in groups for example in group])
        states = inputs["states"]
        states *= torch.dropout(torch.ones_like(states[:, :1]), DROPPED_CHANNELS, train=True)
        with torch.autocast("cpu", torch.bfloat16):
            pair, tokens = member(**inputs)
        total_loss(pair, tokens, batcher.labels(groups)).backward()
        torch.nn.utils.clip_grad_norm_(member.parameters(), 2)
        for stepper in (*optimisers, *schedules):
            stepper.step()
        member.zero_grad()
    return member


def _optimisers(member: Member, rate: float) -> list[torch.optim.Optimizer]:
    matrices = [weight for weight in member.parameters() if weight.ndim == 2 and min(weight.shape) >= 64]
    others = [weight for weight in member.parameters() if weight.ndim < 2 or min(weight.shape) < 64]
    return [
        torch.optim.Muon(matrices, rate, WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, rate, betas=(0.9, 0.98), weight_decay=0),
    ]
