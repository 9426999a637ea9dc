"""One member of the network, for training. `qetriage.estimator.network` runs the same steps."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from qetriage.estimator import alignment, network

SUMMARY_WIDTH = 128
# An extra output that learns people's ratings alone. It teaches the layers below, and is not shipped.
RATED_ONLY = network.PAIR_OUTPUTS


def _output_block(inputs: int, width: int) -> nn.ModuleDict:
    return nn.ModuleDict({"dense": nn.Linear(inputs, width), "LayerNorm": nn.LayerNorm(width)})


class BertLayer(nn.Module):
    """Named as in BERT's checkpoints, so that one graph writer serves the encoder and the network."""

    def __init__(self, width: int, expanded: int, head_width: int = network.HEAD_WIDTH) -> None:
        super().__init__()
        self.head_width = head_width
        roles = nn.ModuleDict({role: nn.Linear(width, width) for role in ("query", "key", "value")})
        self.attention = nn.ModuleDict({"self": roles, "output": _output_block(width, width)})
        self.intermediate = nn.ModuleDict({"dense": nn.Linear(width, expanded)})
        self.output = _output_block(expanded, width)

    def forward(self, rows: Tensor, padding: Tensor) -> Tensor:
        query, key, value = (
            role(rows).unflatten(2, (-1, self.head_width)).transpose(1, 2)
            for role in self.attention["self"].values()
        )
        # Spelled out, because the fused kernel's backward pass is several times slower in bfloat16.
        attended = (query * self.head_width**-0.5 @ key.mT + padding).softmax(dim=3) @ value
        merge = self.attention["output"]
        rows = merge["LayerNorm"](rows + merge["dense"](attended.transpose(1, 2).flatten(2)))
        expanded = functional.gelu(self.intermediate["dense"](rows))
        return self.output["LayerNorm"](rows + self.output["dense"](expanded))


class Member(nn.Module):
    def __init__(self, encoder_layers: int, encoder_width: int, width: int, depth: int) -> None:
        super().__init__()
        token_features = encoder_layers * alignment.TOKEN_FEATURES_PER_LAYER + alignment.OTHER_TOKEN_FEATURES
        pair_features = encoder_layers * alignment.PAIR_FEATURES_PER_LAYER + alignment.OTHER_PAIR_FEATURES
        self.project = nn.Linear(encoder_layers * encoder_width, width)
        self.compare = nn.Linear(3 * width, width, bias=False)
        self.describe = nn.Linear(token_features, width)
        self.norm = nn.LayerNorm(width)
        self.layers = nn.ModuleList(BertLayer(width, 2 * width) for _ in range(depth))
        self.focus = nn.Linear(width, 1)
        self.summarise = nn.Linear(3 * width + pair_features, SUMMARY_WIDTH)
        self.judge_pair = nn.Linear(SUMMARY_WIDTH, network.PAIR_OUTPUTS + 1)
        self.judge_token = nn.Linear(width, network.TOKEN_OUTPUTS)

    def forward(
        self, states: Tensor, links: Tensor, token_features: Tensor, pair_features: Tensor, pooling: Tensor
    ) -> tuple[Tensor, Tensor]:
        padding = torch.where(pooling.sum(dim=1, keepdim=True) > 0, 0, -torch.inf).to(states.dtype)
        own = self.project(states)
        linked = links @ own
        comparison = self.compare(torch.cat([linked, (own - linked).abs(), own * linked], dim=2))
        rows = self.norm(own + comparison + self.describe(token_features))
        for layer in self.layers:
            rows = layer(rows, padding[:, None])
        focus = (self.focus(rows).mT + padding).softmax(dim=2)
        pooled = torch.cat([(pooling @ rows).flatten(1), (focus @ rows).flatten(1), pair_features], dim=1)
        token_outputs = self.judge_token(rows).float()
        with torch.autocast("cpu", enabled=False):
            return self.judge_pair(functional.gelu(self.summarise(pooled.float()))), token_outputs
