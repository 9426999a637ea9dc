"""One round of training, which goes on from its last checkpoint."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from models.recipe.meaning.batches import batch_of
from models.recipe.meaning.examples import Group
from models.recipe.meaning.losses import losses
from models.recipe.meaning.reader import Reader
from qetriage.estimator.tokens import Tokens

BATCHES_A_STEP, ROWS_A_STEP = 2, 24
WARM_UP_STEPS, STEPS_A_CHECKPOINT = 60, 100
DECAYING_SHARE = 0.6


def fit(
    reader: Reader,
    plans: Sequence[list[Group]],
    tokenise: Callable[[str], Tokens],
    rate: float,
    checkpoint: Path,
) -> None:
    optimiser = torch.optim.AdamW(reader.parameters(), rate, betas=(0.9, 0.99), weight_decay=0.01, fused=True)
    steps, done = len(plans) // BATCHES_A_STEP, 0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint)
        reader.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    totals, started = Counter[str](), time.monotonic()
    for step in range(done + 1, steps + 1):
        optimiser.param_groups[0]["lr"] = rate * min(
            step / WARM_UP_STEPS, 1, (1 - step / (steps + 1)) / DECAYING_SHARE
        )
        for plan in plans[(step - 1) * BATCHES_A_STEP : step * BATCHES_A_STEP]:
            batch = batch_of(plan, tokenise)
            parts = losses(batch, *reader(batch.ids, batch.in_target)[:2])
            (torch.stack(list(parts.values())).sum() / ROWS_A_STEP).backward()
            totals.update({name: loss.item() for name, loss in parts.items()}, rows=len(batch.examples))
        torch.nn.utils.clip_grad_norm_(reader.parameters(), 2)
        optimiser.step()
        optimiser.zero_grad()
        if step % STEPS_A_CHECKPOINT == 0 or step == steps:
            torch.save(
                (step, reader.state_dict(), optimiser.state_dict()), checkpoint.with_suffix(".partial")
            )
            checkpoint.with_suffix(".partial").replace(checkpoint)
            rows = totals.pop("rows")
            means = ", ".join(f"{name} {total / rows:.3f}" for name, total in totals.items())
            print(
                f"{step}/{steps}, {rows / (time.monotonic() - started):.0f} rows a second: {means}",
                flush=True,
            )
            totals, started = Counter(), time.monotonic()
