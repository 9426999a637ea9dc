"""Scores translations. Importing this package loads no numerical library."""

from pathlib import Path
from typing import TYPE_CHECKING

from qetriage.estimator.shipped import SHIPPED, foreign_encoders, model_folder

if TYPE_CHECKING:
    from qetriage.estimator.estimating import ModelEstimator

__all__ = ["SHIPPED", "foreign_encoders", "load_estimator", "model_folder"]


def load_estimator(
    model: str = SHIPPED[0], *, encoder: Path | None = None, workers: int | None = None, cache: bool = True
) -> "ModelEstimator":
    """`encoder` holds local copies of the model's encoders. Weights are loaded when first needed."""
    from qetriage.estimator.estimating import ModelEstimator

    return ModelEstimator(model_folder(model), encoder, workers, cache)
