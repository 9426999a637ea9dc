"""What runs on a Dask worker."""

import asyncio
import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from qetriage import __version__
from qetriage.errors import ModelError
from qetriage.estimator import load_estimator
from qetriage.estimator.estimating import Batch, ModelEstimator
from qetriage.estimator.word_links import WordLinks
from qetriage.segment import Estimate
from qetriage.system.libraries import explaining_missing_runtime


@dataclass(frozen=True, slots=True)
class ModelRequirement:
    version: str
    identity: str
    model: str

    @property
    def resource(self) -> str:
        return f"qetriage-{self.version}-{self.identity}"


async def admit(required: ModelRequirement, dask_worker: Any) -> str:
    """Why not, or nothing."""
    if required.version != __version__:
        return f"it has qetriage {__version__}, not {required.version}; install the same version on both"
    try:
        with explaining_missing_runtime():
            await asyncio.to_thread(_own_estimator, required)
    except (ModelError, OSError) as error:
        return str(error)
    await dask_worker.set_resources(**{required.resource: dask_worker.state.nthreads})
    return ""


@lru_cache(maxsize=3)
def _own_estimator(required: ModelRequirement) -> ModelEstimator:
    model, encoder = os.environ.get("QETRIAGE_MODEL", required.model), os.environ.get("QETRIAGE_ENCODER")
    estimator = load_estimator(model, encoder=Path(encoder) if encoder else None, cache=False)
    if estimator.identity != required.identity:
        raise ModelError(
            f"its model is {estimator.identity}, not {required.identity}; "
            "copy the model's folder there and name it in QETRIAGE_MODEL"
        )
    estimator.load()
    return estimator


def estimate(required: ModelRequirement, batch: Batch) -> list[Estimate]:
    return _own_estimator(required).estimate_batch(batch)


def link_words(required: ModelRequirement, batch: Batch) -> list[WordLinks]:
    return _own_estimator(required).load().link_words(batch)
