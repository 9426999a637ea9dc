"""How unlike the training text a pair is."""

from dataclasses import dataclass

import numpy as np

from qetriage.estimator.alignment import EncodedText


def pair_embedding(source: EncodedText, target: EncodedText) -> np.ndarray:
    """A unit vector that reflects the pair's languages and subject."""
    means = np.concatenate([side.states[:, -1].mean(axis=0) for side in (source, target)])
    return means / np.linalg.norm(means)


@dataclass(frozen=True)
class TrainingClusters:
    centres: np.ndarray  # of clusters of the training pairs' embeddings
    distances: np.ndarray  # ascending quantiles of held-out pairs' distance to the nearest centre

    def novelty(self, source: EncodedText, target: EncodedText) -> float:
        distance = 1 - (self.centres @ pair_embedding(source, target)).max()
        return float(np.searchsorted(self.distances, distance) / len(self.distances))
