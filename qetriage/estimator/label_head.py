"""What `train` adds to a model folder: the user's own label, and their own risk, from the features."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from qetriage.errors import ModelError
from qetriage.reliability.odds import logistic
from qetriage.segment import Estimate

FORMAT = 1
DESCRIPTION = "label.json"
WEIGHTS = "label.safetensors"
SCORE_COLUMN, RISK_COLUMN = 0, 1


@dataclass(frozen=True)
class Regression:
    slopes: np.ndarray
    intercept: np.ndarray  # one number

    def predict(self, features: np.ndarray) -> np.ndarray:
        return features.astype(float) @ self.slopes + self.intercept


@dataclass(frozen=True)
class LabelScale:
    """Between the label and the values that the regression is fitted to."""

    low: float
    high: float
    log_offset: float | None = None  # set for a label with a long upper tail, such as time
    centre: float = 0.0
    stretch: float = 1.0

    def from_label(self, labels: np.ndarray) -> np.ndarray:
        return labels if self.log_offset is None else np.log(labels + self.log_offset)

    def to_label(self, values: np.ndarray) -> np.ndarray:
        values = self.centre + self.stretch * (values - self.centre)
        if self.log_offset is not None:
            values = np.exp(values) - self.log_offset
        return np.clip(values, self.low, self.high)


@dataclass(frozen=True)
class RiskCalibration:
    intercept: float
    of_logit: float
    of_value: float

    def risk(self, logits: np.ndarray, values: np.ndarray) -> np.ndarray:
        return logistic(self.intercept + self.of_logit * logits + self.of_value * values)


@dataclass(frozen=True)
class LabelHead:
    label: str
    lower_is_better: bool
    regression: Regression
    scale: LabelScale
    calibration: RiskCalibration | None = None
    bad_limit: float | None = None  # the label that the calibration counts as bad, inclusive

    def apply(self, features: np.ndarray, estimates: list[Estimate]) -> list[Estimate]:
        if not estimates:
            return []
        if features.shape[1] != len(self.regression.slopes):
            raise ModelError(f"{WEIGHTS} was trained with another model than the one beside it. Train again")
        values = self.regression.predict(features)
        risks = np.array([estimate.risk for estimate in estimates])
        if self.calibration:
            risks = self.calibration.risk(features[:, RISK_COLUMN], values)
        return [
            replace(estimate, predicted=label, risk=risk, worthless_risk=min(estimate.worthless_risk, risk))
            for estimate, label, risk in zip(
                estimates, self.scale.to_label(values).round(6).tolist(), risks.tolist(), strict=True
            )
        ]

    def save(self, folder: Path) -> None:
        description = {
            "format": FORMAT,
            "label": self.label,
            "lower_is_better": self.lower_is_better,
            "scale": asdict(self.scale),
            "calibration": asdict(self.calibration) if self.calibration else None,
            "bad_limit": self.bad_limit,
        }
        (folder / WEIGHTS).write_bytes(save(asdict(self.regression)))
        (folder / DESCRIPTION).write_bytes(json.dumps(description, indent=1).encode())


def read_description(path: Path, newest: int) -> dict[str, Any]:
    description: dict[str, Any] = json.loads(path.read_bytes())
    if description["format"] > newest:
        raise ModelError(f"{path} was written by a newer qetriage. Upgrade qetriage to use this model")
    return description


UNREADABLE = (OSError, ValueError, KeyError, TypeError, SafetensorError)


def load_label_head(folder: Path) -> LabelHead | None:
    if not (folder / DESCRIPTION).exists():
        return None
    try:
        description = read_description(folder / DESCRIPTION, FORMAT)
        calibration = description["calibration"]
        return LabelHead(
            description["label"],
            description["lower_is_better"],
            Regression(**load((folder / WEIGHTS).read_bytes())),
            LabelScale(**description["scale"]),
            RiskCalibration(**calibration) if calibration else None,
            description["bad_limit"],
        )
    except UNREADABLE as error:
        raise ModelError(
            f"{folder}: {DESCRIPTION} or {WEIGHTS} is damaged ({error}). Copy or train it again"
        ) from error
