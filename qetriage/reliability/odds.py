"""From log-odds to a chance."""

import numpy as np


def logistic(log_odds: np.ndarray | float) -> np.ndarray:
    return (1 + np.tanh(log_odds / 2)) / 2
