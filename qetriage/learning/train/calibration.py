"""Fit the chance that a segment is bad by a client's own standard."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from qetriage.estimator.label_head import RiskCalibration
from qetriage.learning.train.regression import held_out_rows
from qetriage.reliability.odds import logistic

FEWEST_OF_EACH = 15
_PULL = np.array([0.1, 2.0, 2.0])  # towards the shipped risk, so that a few labels move it only a little


@dataclass(frozen=True)
class CalibrationFit:
    calibration: RiskCalibration
    held_out: np.ndarray


def _fit(logits: np.ndarray, values: np.ndarray, bad: np.ndarray) -> RiskCalibration:
    centre, spread, usual = values.mean(), values.std() or 1.0, logits.mean()
    design = np.column_stack([np.ones(len(bad)), logits - usual, (values - centre) / spread])

    def loss(change: np.ndarray) -> tuple[float, np.ndarray]:
        new = logits + design @ change
        value = np.sum(np.logaddexp(0, new) - bad * new) + _PULL @ change**2 / 2
        return value, design.T @ (logistic(new) - bad) + _PULL * change

    shift, of_logit, of_value = minimize(loss, np.zeros(3), jac=True).x
    intercept = shift - of_logit * usual - of_value * centre / spread
    return RiskCalibration(float(intercept), float(1 + of_logit), float(of_value / spread))


def fit_calibration(
    logits: np.ndarray, values: np.ndarray, bad: np.ndarray, folds: np.ndarray
) -> CalibrationFit:
    """`values` are the regression's held-out predictions: its fitted ones would look too sure."""
    held_out = np.empty(len(bad))
    for rows in held_out_rows(folds):
        held_out[rows] = _fit(logits[~rows], values[~rows], bad[~rows]).risk(logits[rows], values[rows])
    return CalibrationFit(_fit(logits, values, bad), held_out)
