"""Each step keeps its result in the work folder, so a stopped run goes on where it was."""

import random
import shutil
from copy import deepcopy
from functools import lru_cache
from pathlib import Path

import torch
from safetensors.torch import save

from models.recipe.encoders import ENTAILMENT
from models.recipe.meaning import debian, finishing, mixture
from models.recipe.meaning.batches import planned
from models.recipe.meaning.fitting import fit
from models.recipe.meaning.reader import Reader
from qetriage.estimator.encoder_files import TOKENIZER_FILE
from qetriage.estimator.fetching import published_files
from qetriage.estimator.manifest import (
    FORMAT,
    MEANING_FILE,
    NETWORK_FILE,
    MeaningSpec,
    read_manifest,
    write_manifest,
)
from qetriage.estimator.tokens import LibraryTokeniser


def build(data: Path, work: Path, first_witness: Path, folder: Path) -> None:
    packages = debian.unpacked(work / "debian")
    finish(train(data, packages, work), data, packages, first_witness, folder)


def train(data: Path, packages: Path, work: Path) -> bytes:
    encoder = published_files(ENTAILMENT, None)
    tokenise = lru_cache(50_000)(LibraryTokeniser(encoder / TOKENIZER_FILE))
    torch.manual_seed(0)
    reader = Reader(encoder)
    results: list[dict[str, torch.Tensor]] = []
    for number, round_ in enumerate(mixture.ROUNDS):
        chance = random.Random(number)
        plans = planned(mixture.groups_of(number, data, packages, chance), tokenise, chance)
        if earlier := results[-round_.mean_of :]:
            reader.load_state_dict(
                {name: sum(each[name] for each in earlier) / len(earlier) for name in earlier[0]}
            )
        fit(reader, plans, tokenise, round_.rate, work / f"round-{number}.pt")
        results.append(deepcopy(reader.state_dict()))
    return save({name: weights.half() for name, weights in reader.state_dict().items()})


def finish(weights: bytes, data: Path, packages: Path, first_witness: Path, folder: Path) -> None:
    witnesses = finishing.Witnesses(first_witness, weights)
    meaning = MeaningSpec(encoder=ENTAILMENT, combination=finishing.combination(witnesses, data, packages))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MEANING_FILE).write_bytes(weights)
    shutil.copyfile(first_witness / NETWORK_FILE, folder / NETWORK_FILE)
    changes = {"format": FORMAT, "name": folder.name, "meaning": meaning}
    write_manifest(read_manifest(first_witness).model_copy(update=changes), folder)
