"""A model folder's `reliability.json`: how far that model's estimates held on unseen jobs."""

from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, Field, ValidationError

from qetriage.errors import ModelError
from qetriage.reliability.counts import JobModel, logit
from qetriage.reliability.odds import logistic

FILE_NAME = "reliability.json"
GOOD_RATING = 70
_TYPICAL_MEAN_RISK = 0.25


class TailRow(BaseModel, frozen=True):
    side: Literal["bottom", "top"]
    share: float
    limit: float
    precision: float | None
    recall: float | None
    f1: float | None
    lmae_gold: float | None
    lmae_pred: float | None


class PairRecord(BaseModel, frozen=True):
    """How the model did on held-out ratings of one language pair."""

    data: str
    segments: int
    bad_share: float
    caught_in_riskiest_fifth: float | None
    tails: list[TailRow]


class Shrinkage(BaseModel, frozen=True):
    """What a whole job's risks say about each of them."""

    floor: float = Field(default=0, ge=0, lt=1)  # raters fail some segments in which the model sees nothing
    job_weight: float = Field(default=0, ge=0, le=1)  # a high risk is less often right in a good job

    def evidence(self, risks: ArrayLike) -> np.ndarray:
        own = logit(risks)
        level = logit(logistic(own).mean()) - logit(_TYPICAL_MEAN_RISK)
        return logit(self.floor + (1 - self.floor) * logistic(own + self.job_weight * level))


class Profile(BaseModel, frozen=True):
    version: Literal[1] = 1
    model_identity: str = ""
    rests_on: str = ""  # the rated jobs behind the fit, in words; empty when nothing was fitted
    shrinkage: Shrinkage = Shrinkage()
    bad: JobModel
    not_good: JobModel
    pairs: dict[str, PairRecord] = {}

    def bad_chances(self, risks: ArrayLike, widening: float = 1.0) -> np.ndarray:
        """`risks` are those of the whole job."""
        return self.bad.chances(self.shrinkage.evidence(risks), widening)

    def not_good_chances(self, scores: ArrayLike, widening: float = 1.0) -> np.ndarray:
        return self.not_good.chances(shortfall(scores), widening)


def shortfall(scores: ArrayLike) -> np.ndarray:
    """Evidence that a rating is under GOOD_RATING, as log-odds for ratings that scatter by 18 points."""
    return (GOOD_RATING - np.asarray(scores, dtype=float)) / 10


# A model that was never measured is taken at its word, with a wide spread.
_AT_ITS_WORD = JobModel(intercept=0, slope=1, spread=1.2)
UNMEASURED = Profile(bad=_AT_ITS_WORD, not_good=_AT_ITS_WORD)


def load_profile(model_folder: Path | None) -> Profile:
    if model_folder is None or not (path := model_folder / FILE_NAME).exists():
        return UNMEASURED
    try:
        return Profile.model_validate_json(path.read_bytes())
    except OSError as error:
        raise ModelError(f"{path}: {error.strerror}") from error
    except ValidationError as error:
        if any(fault["loc"] == ("version",) for fault in error.errors()):
            raise ModelError(f"{path} was written by a newer qetriage; upgrade to use this model") from error
        raise ModelError(f"{path} is damaged; get the model folder again") from error
