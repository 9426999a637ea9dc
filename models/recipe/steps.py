"""Each step keeps its result in the work folder, so a stopped run goes on where it was."""

import random
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save, save_file
from threadpoolctl import threadpool_limits

from benchmarks.data import Row, read_set
from benchmarks.held_out import wmt21_rows
from models.recipe import corpus, finishing
from models.recipe.batches import Batcher
from models.recipe.encoders import MANIFESTS
from models.recipe.fitting import fit
from models.recipe.member import Member
from models.recipe.states import StateStore
from qetriage.estimator.encoder import Encoder, prepared_encoder
from qetriage.estimator.manifest import NETWORK_FILE, write_manifest


@dataclass(frozen=True)
class Size:
    members: int
    width: int
    depth: int
    epochs: int


SIZES = {"labse": Size(2, 192, 2, 2), "minilm": Size(1, 128, 2, 1)}
LEARNING_RATE, LAST_STAGE_RATE = 1e-3, 2e-4
STANDARDISING_TEXTS = 3000


@dataclass
class Recipe:
    name: str
    data: Path
    work: Path

    def __post_init__(self) -> None:
        self.manifest, self.size = MANIFESTS[self.name], SIZES[self.name]
        self.encoder = Encoder(prepared_encoder(self.manifest.encoder, None))
        self.store = StateStore(self.work / "states", self.manifest.encoder.layers)

    @cached_property
    def corpus(self) -> dict[str, corpus.Part]:
        return corpus.build_corpus(self.data, self.manifest, self.encoder)

    @cached_property
    def development(self) -> tuple[list[Row], list[Row]]:
        rated = corpus.covered(read_set(self.data, "mlqe-pe", "dev"), self.manifest)
        return rated, wmt21_rows(self.data, held_out=True)

    @cached_property
    def standard(self) -> dict[str, np.ndarray]:
        texts = random.Random(0).sample(sorted(corpus.texts(self.corpus)), STANDARDISING_TEXTS)
        states = np.concatenate([self.store[text] for text in texts])
        return {"states.centre": states.mean(axis=0), "states.spread": states.std(axis=0)}

    @cached_property
    def batcher(self) -> Batcher:
        return Batcher(self.store, self.encoder.tokenise, *self.standard.values())

    def encode(self) -> None:
        development = {
            row[side] for rows in self.development for row in rows for side in ("source", "target")
        }
        self.store.fill(corpus.texts(self.corpus) | development, self.encoder)

    def member_file(self, seed: int) -> Path:
        return self.work / f"member-{seed}.safetensors"

    def train(self, seed: int) -> None:
        if self.member_file(seed).exists():
            return
        torch.manual_seed(seed)
        chance = random.Random(seed)
        member = Member(*self.standard["states.centre"].shape, self.size.width, self.size.depth)
        epochs = [corpus.epoch(self.corpus, chance) for _ in range(self.size.epochs)]
        fit(member, self.batcher, epochs, LEARNING_RATE, seed)
        fit(member, self.batcher, [corpus.last_stage(self.corpus, chance)], LAST_STAGE_RATE, seed)
        weights = {f"members.{seed}.{name}": value.numpy() for name, value in member.state_dict().items()}
        save_file(weights, self.member_file(seed))

    def finish(self, folder: Path) -> None:
        members: dict[str, np.ndarray] = {}
        for seed in range(self.size.members):
            members |= load_file(self.member_file(seed))
        members, calibration = finishing.calibrate(members, self.batcher, *self.development)
        familiar = finishing.familiar_text(self.batcher, corpus.epoch(self.corpus, random.Random(0)))
        weights = members | self.standard | familiar
        folder.mkdir(parents=True, exist_ok=True)
        halved = {name: array.astype(np.float16) for name, array in weights.items()}
        (folder / NETWORK_FILE).write_bytes(save(halved))
        write_manifest(self.manifest.model_copy(update={"calibration": calibration}), folder)


def train_member(name: str, data: Path, work: Path, seed: int) -> None:
    torch.set_num_threads(1)
    threadpool_limits(1)
    Recipe(name, data, work).train(seed)
