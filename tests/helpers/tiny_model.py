"""A model with random weights, small enough to build in a moment."""

import hashlib
import json
import string

import numpy as np
from safetensors.numpy import save_file

from qetriage.estimator import alignment, model_folder, network
from qetriage.estimator.encoder_build import CASED_BERT
from qetriage.estimator.manifest import NETWORK_FILE, EncoderSpec, Manifest, read_manifest, write_manifest

WIDTH = 32
LAYERS = (1, 2)
LETTERS = string.ascii_letters + string.digits + "äöüßÄÖÜéèêàçñáíóú" + "".join(map(chr, range(0x410, 0x450)))
PIECES = ["[UNK]", "[CLS]", "[SEP]", *string.punctuation, *LETTERS, *(f"##{letter}" for letter in LETTERS)]
PIECES += [f"{mark}{a}{b}" for mark in ("", "##") for a in string.ascii_lowercase for b in "aeinorstu"]


class RandomWeights(dict):
    def __init__(self, seed):
        self.random = np.random.default_rng(seed)

    def table(self, name, *shape, scale=1.0):
        self[name] = (self.random.normal(size=shape) * scale).astype(np.float32)

    def linear(self, name, inputs, outputs=WIDTH):
        self.table(f"{name}.weight", outputs, inputs, scale=inputs**-0.5)
        self.table(f"{name}.bias", outputs, scale=0.1)

    def norm(self, name):
        self[f"{name}.weight"], self[f"{name}.bias"] = np.ones(WIDTH, "f"), np.zeros(WIDTH, "f")

    def bert_layer(self, name):
        for role in ("query", "key", "value"):
            self.linear(f"{name}.attention.self.{role}", WIDTH)
        for part in ("attention.output", "intermediate", "output"):
            self.linear(f"{name}.{part}.dense", WIDTH)
        self.norm(f"{name}.attention.output.LayerNorm")
        self.norm(f"{name}.output.LayerNorm")


def write_encoder(folder):
    weights = RandomWeights(0)
    weights.table("embeddings.word_embeddings.weight", len(PIECES), WIDTH)
    weights.table("embeddings.position_embeddings.weight", 512, WIDTH, scale=0.3)
    weights.table("embeddings.token_type_embeddings.weight", 2, WIDTH, scale=0.3)
    weights.norm("embeddings.LayerNorm")
    for index in range(max(LAYERS)):
        weights.bert_layer(f"encoder.layer.{index}")
    return save_encoder(weights, folder)


def save_encoder(weights, folder):
    folder.mkdir(parents=True)
    save_file(weights, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps({"num_attention_heads": 2}))
    model = {"type": "WordPiece", "vocab": {piece: index for index, piece in enumerate(PIECES)}}
    (folder / "tokenizer.json").write_text(json.dumps({"normalizer": CASED_BERT, "model": model}))
    return hashlib.sha256((folder / "model.safetensors").read_bytes()).hexdigest()


def write_network(folder, seed):
    weights, layers = RandomWeights(seed), len(LAYERS)
    token_features = layers * alignment.TOKEN_FEATURES_PER_LAYER + alignment.OTHER_TOKEN_FEATURES
    pair_features = layers * alignment.PAIR_FEATURES_PER_LAYER + alignment.OTHER_PAIR_FEATURES
    weights.linear("members.0.project", layers * WIDTH)
    weights.linear("members.0.compare", 3 * WIDTH)
    weights.linear("members.0.describe", token_features)
    weights.norm("members.0.norm")
    weights.bert_layer("members.0.layers.0")
    weights.linear("members.0.focus", WIDTH, 1)
    weights.linear("members.0.summarise", 3 * WIDTH + pair_features)
    weights.linear("members.0.judge_pair", WIDTH, network.PAIR_OUTPUTS)
    weights.linear("members.0.judge_token", WIDTH, network.TOKEN_OUTPUTS)
    # Risks stay low, so that a test's flags come from its own faults, thresholds or budget.
    weights["members.0.judge_pair.weight"] *= 0.4
    weights["members.0.judge_pair.bias"][[network.BAD, network.WORTHLESS]] = -2.5, -4
    weights["members.0.judge_token.bias"][[0, network.OMITTED]] = 3, -3
    weights.table("states.centre", layers, WIDTH, scale=0.1)
    weights["states.spread"] = np.ones((layers, WIDTH), "f")
    weights.table("familiar.centres", 4, 2 * WIDTH, scale=(2 * WIDTH) ** -0.5)
    weights["familiar.distances"] = np.linspace(0, 2, 100, dtype="f")
    save_file(weights, folder / NETWORK_FILE)


def write_tiny_model(folder, seed=1):
    encoder = EncoderSpec(source="encoder", sha256=write_encoder(folder / "encoder"), layers=LAYERS)
    write_network(folder, seed)
    languages = read_manifest(model_folder("labse")).languages
    write_manifest(Manifest(name="tiny", encoder=encoder, languages=languages), folder)
    return folder
