"""What the meaning model is asked to get right. Each loss is a sum over the batch's rows."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, smooth_l1_loss, softplus

from models.recipe.meaning.batches import UNKNOWN, Batch
from qetriage.estimator.meaning import outputs
from qetriage.estimator.network import RATING_CENTRE, RATING_SPREAD
from qetriage.segment import BAD_RATING, WORTHLESS_RATING

RATERS_SCATTER = 4


def losses(batch: Batch, of_pairs: Tensor, of_tokens: Tensor) -> dict[str, Tensor]:
    changed, weight, rating = map(batch.column, ("changed", "weight", "rating"))
    penalty = batch.column("penalty").log1p()
    kinds = torch.tensor(
        [outputs.CHANGES.index(each.kind) if each.kind else UNKNOWN for each in batch.examples]
    )

    def chance(output: int, truth: Tensor) -> Tensor:
        return (
            binary_cross_entropy_with_logits(of_pairs[:, output], truth.nan_to_num(), reduction="none")
            * truth.isfinite()
        )

    def amount(output: int, truth: Tensor) -> Tensor:
        return smooth_l1_loss(of_pairs[:, output], truth.nan_to_num(), reduction="none") * truth.isfinite()

    def tail(output: int, limit: float) -> Tensor:
        return chance(output, ((limit - rating) / RATERS_SCATTER).sigmoid())

    return {
        "changed": (chance(outputs.CHANGED, changed) * weight).sum(),
        "order": 0.5 * _order(batch.groups, of_pairs[:, outputs.CHANGED], changed, weight),
        "words": _words(of_tokens, batch.wrong, weight),
        "kind": 0.25
        * cross_entropy(of_pairs[:, outputs.KINDS], kinds, ignore_index=UNKNOWN, reduction="sum"),
        "rating": 2 * amount(outputs.RATING, (rating - RATING_CENTRE) / RATING_SPREAD).sum(),
        "tail": 0.4 * (tail(outputs.BAD, BAD_RATING) + tail(outputs.WORTHLESS, WORTHLESS_RATING)).sum(),
        "hter": 0.4 * amount(outputs.HTER, batch.column("hter") * 4 - 1).sum(),
        "penalty": 0.5 * amount(outputs.PENALTY, penalty).sum(),
    }


def _order(groups: Tensor, logits: Tensor, changed: Tensor, weight: Tensor) -> Tensor:
    """Within a group the wrong version must come out worse, however hard the source is."""
    worse = (groups[:, None] == groups) & (changed[:, None] - changed > 0.5)
    return (softplus(logits - logits[:, None]) * worse * weight).sum()


def _words(logits: Tensor, wrong: Tensor, weight: Tensor) -> Tensor:
    """A long wrong stretch counts for little more than one wrong word."""
    each = binary_cross_entropy_with_logits(logits, wrong.clamp_min(0).float(), reduction="none")
    count = (wrong == 1).sum(dim=1, keepdim=True).clamp_min(1)
    shares = torch.where(wrong == 1, 0.5 / count.sqrt(), 0.2) * (wrong != UNKNOWN)
    return (each * shares * weight[:, None]).sum()
