"""The meaning model in PyTorch: the frozen encoder, adapters on its upper layers, and our outputs."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from models.recipe.meaning.layers import HEADS, NORM_EPSILON, frozen_layer, new_adapters, run_layer
from qetriage.estimator.meaning import outputs
from qetriage.estimator.meaning.positions import MOST_TOKENS, position_tables

LAYERS, FIRST_ADAPTED, WIDTH, SUMMARY_WIDTH = 12, 4, 768, 192
PADDING = -1e4


class Reader(nn.Module):
    def __init__(self, encoder: Path) -> None:
        super().__init__()
        stored = load_file(encoder / "model.safetensors")
        self._words = stored.pop("deberta.embeddings.word_embeddings.weight")
        weights = {name: tensor.float() for name, tensor in stored.items()}
        arrays = {name: tensor.numpy() for name, tensor in weights.items()}
        names = [f"deberta.encoder.layer.{index}" for index in range(LAYERS)]
        self._norm = [weights[f"deberta.embeddings.LayerNorm.{part}"] for part in ("weight", "bias")]
        self._layers = [frozen_layer(weights, name) for name in names]
        self._positions = [
            list(map(torch.from_numpy, position_tables(arrays, name, HEADS))) for name in names
        ]

        self.adapters = nn.ModuleDict(
            {
                str(index): nn.ParameterDict(new_adapters(self._layers[index]))
                for index in range(FIRST_ADAPTED, LAYERS)
            }
        )
        self.target_side = nn.Parameter(torch.zeros(WIDTH))
        self.describe_token = nn.Linear(WIDTH, SUMMARY_WIDTH)
        self.judge_token = nn.Linear(SUMMARY_WIDTH, 1)
        self.summarise = nn.Linear(2 * WIDTH + SUMMARY_WIDTH + 1, SUMMARY_WIDTH)
        self.judge_pair = nn.Linear(SUMMARY_WIDTH, outputs.PAIR_OUTPUTS)
        self.worst_token = nn.Parameter(torch.eye(outputs.PAIR_OUTPUTS)[outputs.CHANGED] / 2)
        nn.init.constant_(self.judge_token.bias, -4)

    def forward(self, ids: Tensor, in_target: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The pairs' outputs, the tokens' outputs and the pairs' summaries. An id of 0 is padding."""
        present, tokens = ids != 0, ids.shape[1]
        mask = ~present * PADDING
        states = functional.layer_norm(self._words[ids].float(), (WIDTH,), *self._norm, NORM_EPSILON)
        for index, layer in enumerate(self._layers):
            if index == FIRST_ADAPTED:
                states = states + in_target[..., None] * self.target_side
            tables = [
                table[..., MOST_TOKENS - tokens : MOST_TOKENS + tokens].bfloat16()
                for table in self._positions[index]
            ]
            adapters = dict(self.adapters[str(index)]) if index >= FIRST_ADAPTED else {}
            states = run_layer(states, mask, *tables, layer, adapters)
        described = functional.gelu(self.describe_token(states))
        of_tokens = self.judge_token(described)[..., 0]
        worst = (of_tokens + mask).logsumexp(dim=1, keepdim=True)
        focus = (of_tokens + mask).softmax(dim=1)[:, None] @ described
        mean = (states * present[..., None]).sum(dim=1) / present.sum(dim=1, keepdim=True)
        summary = functional.gelu(self.summarise(torch.cat([states[:, 0], mean, focus[:, 0], worst], dim=1)))
        return self.judge_pair(summary) + worst * self.worst_token, of_tokens, summary
