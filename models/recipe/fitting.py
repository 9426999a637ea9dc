"""Trains one member, on one core."""

import random
import sys
from collections.abc import Sequence

import torch
from rich.console import Console
from rich.progress import track

from models.recipe.batches import Batcher
from models.recipe.examples import Group
from models.recipe.losses import total_loss
from models.recipe.member import Member

LEARNING_RATE = 1e-3
WEIGHT_DECAY = 0.1
WARM_UP_STEPS = 100
DROPPED_CHANNELS = 0.15


def fit(member: Member, batcher: Batcher, epochs: Sequence[Sequence[Group]], seed: int) -> Member:
    chance = random.Random(seed)
    batches = [batch for groups in epochs for batch in batcher.plan(groups, chance)]
    optimiser = torch.optim.AdamW(
        member.parameters(), LEARNING_RATE, betas=(0.9, 0.98), weight_decay=WEIGHT_DECAY, fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / WARM_UP_STEPS, 1 - step / len(batches))
    )
    for groups in track(batches, "Training", console=Console(file=sys.stderr)):
        inputs = batcher.inputs([example for group in groups for example in group])
        states = inputs["states"]
        states *= torch.dropout(torch.ones_like(states[:, :1]), DROPPED_CHANNELS, train=True)
        with torch.autocast("cpu", torch.bfloat16):
            pair, tokens = member(**inputs)
        total_loss(pair, tokens, batcher.labels(groups)).backward()
        torch.nn.utils.clip_grad_norm_(member.parameters(), 2)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    return member
