"""How far the network's outputs are from the labels."""

import torch
from torch import Tensor
from torch.nn import functional

from models.recipe.batches import UNKNOWN
from models.recipe.member import RATED_ONLY
from qetriage.estimator import network
from qetriage.segment import BAD_RATING, WORTHLESS_RATING

EXAMPLES_PER_BATCH = 50
TOKENS_PER_BATCH = 1000
WEIGHTS = {"rated": 1.0, "difference": 1.0, "tails": 0.3, "other labels": 0.3, "kind": 0.1, "words": 1.0}


def total_loss(pair: Tensor, tokens: Tensor, labels: dict[str, Tensor]) -> Tensor:
    """Sums over fixed counts, so that an example weighs the same in a batch of any length."""
    rating = (labels["rating"] - network.RATING_CENTRE) / network.RATING_SPREAD
    error = pair[:, network.RATING] - rating
    kind = functional.cross_entropy(pair[:, network.KINDS], labels["kind"], reduction="sum")
    by_pair = (
        (labels["weight"].clamp(max=0.6) * _huber(error)).sum()
        + WEIGHTS["rated"] * (labels["weight"] * labels["rated"] * _huber(pair[:, RATED_ONLY] - rating)).sum()
        + WEIGHTS["difference"] * _difference_loss(error, labels)
        + WEIGHTS["tails"] * _tails_loss(pair, labels)
        + WEIGHTS["other labels"] * _other_labels_loss(pair, labels)
        + WEIGHTS["kind"] * kind
    )
    return by_pair / EXAMPLES_PER_BATCH + WEIGHTS["words"] * _words_loss(tokens, labels) / TOKENS_PER_BATCH


def _huber(error: Tensor) -> Tensor:
    return 2 * functional.huber_loss(error, torch.zeros_like(error), reduction="none", delta=1.5)


def _binary(logits: Tensor, truth: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, truth.float(), reduction="none")


def _difference_loss(error: Tensor, labels: dict[str, Tensor]) -> Tensor:
    together = (labels["group"][:, None] == labels["group"]).float()
    return _huber(error - together @ error / together.sum(dim=1)).sum()


def _tails_loss(pair: Tensor, labels: dict[str, Tensor]) -> Tensor:
    softness = torch.where(labels["rated"] > 0, 2.0, 9.0)
    tails = ((network.BAD, BAD_RATING), (network.WORTHLESS, WORTHLESS_RATING))
    losses = [
        _binary(pair[:, out], ((limit - labels["rating"]) / softness).sigmoid()) for out, limit in tails
    ]
    return (labels["weight"].clamp(max=1) * sum(losses)).sum()


def _other_labels_loss(pair: Tensor, labels: dict[str, Tensor]) -> Tensor:
    hter = pair[:, network.HTER] - (labels["hter"].clamp(max=1) - 0.3) * 4
    penalty = pair[:, network.MQM] - labels["penalty"].log1p()
    known = ~labels["critical"].isnan()
    critical = _binary(pair[known, network.CRITICAL], labels["critical"][known])
    return _huber(hter[~hter.isnan()]).sum() + _huber(penalty[~penalty.isnan()]).sum() + 2 * critical.sum()


def _words_loss(tokens: Tensor, labels: dict[str, Tensor]) -> Tensor:
    severities = tokens[:, :, network.SEVERITY].flatten(0, 1)
    loss = functional.cross_entropy(severities, labels["errors"].flatten(), reduction="sum")
    for output, name in ((network.EDITED, "edits"), (network.OMITTED, "omitted")):
        known = labels[name] != UNKNOWN
        loss = loss + _binary(tokens[:, :, output][known], labels[name][known] > 0).sum()
    return loss
