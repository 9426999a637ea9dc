"""The tiny model with a second witness, whose weights are random too."""

import numpy as np
from safetensors.numpy import save_file

from qetriage.estimator.manifest import (
    FORMAT,
    MEANING_FILE,
    Combination,
    EncoderSpec,
    MeaningSpec,
    read_manifest,
    write_manifest,
)
from qetriage.estimator.meaning import outputs
from qetriage.estimator.meaning.graph import ADAPTED
from tests.helpers.tiny_model import PIECES, WIDTH, RandomWeights, save_encoder, write_tiny_model


def line(**slopes):
    names = ("first_score", "first_risk", "changed", *"abcdefg", "intercept")
    return tuple(slopes.get(name, 0) for name in names)


def write_deberta(folder):
    weights = RandomWeights(3)
    weights.table("deberta.embeddings.word_embeddings.weight", len(PIECES), WIDTH)
    weights.table("deberta.encoder.rel_embeddings.weight", 512, WIDTH)
    weights.norm("deberta.embeddings.LayerNorm")
    weights.norm("deberta.encoder.LayerNorm")
    for name in ("deberta.encoder.layer.0", "deberta.encoder.layer.1"):
        weights.bert_layer(name)
        for part in ADAPTED["attend"]:
            weights.linear(f"{name}.{part}", WIDTH)
    return save_encoder(weights, folder)


def write_tiny_meaning_model(folder, seed=1, **combination):
    write_tiny_model(folder)
    weights = RandomWeights(seed)
    for adapter, parts in ADAPTED.items():
        weights.table(f"adapters.1.{adapter}_down", 2, WIDTH, scale=0.2)
        weights.table(f"adapters.1.{adapter}_up", len(parts) * WIDTH, 2, scale=0.2)
    weights.table("target_side", WIDTH)
    weights.linear("describe_token", WIDTH)
    weights.linear("judge_token", WIDTH, 1)
    weights.linear("summarise", 3 * WIDTH + 1)
    weights.linear("judge_pair", WIDTH, outputs.PAIR_OUTPUTS)
    weights["worst_token"] = np.zeros(outputs.PAIR_OUTPUTS, "f")
    save_file(weights, folder / MEANING_FILE)
    defaults = {
        "rating": line(first_score=100, changed=-5),
        "bad": line(first_risk=1),
        "worthless": line(intercept=-5),
        "major": line(intercept=-7),
        "changed": line(changed=1, intercept=-5),
        "loss_by_change": 0.5,
        "first_doubts_from": 1,
        "sure_of_change": {},
    }
    meaning = MeaningSpec(
        encoder=EncoderSpec(source="deberta", sha256=write_deberta(folder / "deberta"), layers=(2,)),
        combination=Combination(**defaults | combination),
    )
    write_manifest(read_manifest(folder).model_copy(update={"format": FORMAT, "meaning": meaning}), folder)
    return folder
