"""One round of training, which goes on from its last checkpoint.

A process for each core takes the next step and changes the shared weights without waiting for the others.
"""

import multiprocessing
import time
from collections import Counter
from collections.abc import Callable, Sequence
from multiprocessing.sharedctypes import Synchronized
from pathlib import Path

import torch

from models.recipe.meaning.batches import batch_of
from models.recipe.meaning.examples import Group
from models.recipe.meaning.losses import losses
from models.recipe.meaning.reader import Reader
from qetriage.estimator.tokens import Tokens
from qetriage.system.cpu import allowed_cores

BATCHES_A_STEP, ROWS_A_STEP = 2, 24
WARM_UP_STEPS, STEPS_A_CHECKPOINT = 60, 100
DECAYING_SHARE = 0.6
# Each works on weights that the others have changed meanwhile, which more would make worse.
MOST_PROCESSES = 2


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
    reader.share_memory()
    forking = multiprocessing.get_context("fork")
    taken = forking.Value("i", done)

    def keep(step: int) -> None:
        partial = checkpoint.with_suffix(".partial")
        torch.save((step, reader.state_dict(), optimiser.state_dict()), partial)
        partial.replace(checkpoint)

    def work() -> None:
        torch.set_num_threads(1)
        totals = Counter[str]()
        while (step := _next(taken)) <= steps:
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
            if step % STEPS_A_CHECKPOINT == 0:
                keep(step)
                rows = totals.pop("rows")
                means = ", ".join(f"{name} {total / rows:.3f}" for name, total in totals.items())
                print(f"{time.strftime('%X')} {step}/{steps}: {means}", flush=True)
                totals.clear()

    processes = [forking.Process(target=work) for _ in range(min(allowed_cores(), MOST_PROCESSES))]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    if any(process.exitcode for process in processes):
        raise SystemExit(f"Training stopped; run the command again to go on from {checkpoint}")
    keep(steps)


def _next(taken: "Synchronized[int]") -> int:
    with taken.get_lock():
        taken.value += 1
        return taken.value
