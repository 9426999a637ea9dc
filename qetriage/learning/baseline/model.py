"""The system that Moreau and Vogel studied in 2014, with their two remedies for its timid predictions."""

import gzip
import json
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load, save
from scipy.spatial.distance import cdist

from qetriage.errors import ModelError
from qetriage.estimator.label_head import UNREADABLE, read_description
from qetriage.learning.baseline.choices import Learner, Remedy
from qetriage.learning.baseline.quest import LanguageModel, Resources
from qetriage.learning.labels import TIMES, Label, named

FORMAT = 1
DESCRIPTION = "baseline.json"
_WEIGHTS = "baseline.safetensors"
_COUNTS = "baseline-counts.json.gz"
_GAMMA = 0.01  # Weka's default, which the paper kept
_DEPTH = 16
_ROWS_AT_ONCE = 1000


@dataclass(frozen=True)
class SupportVectors:
    mean: np.ndarray
    scale: np.ndarray
    vectors: np.ndarray
    heights: np.ndarray
    intercept: np.ndarray

    def predict(self, features: np.ndarray) -> np.ndarray:
        parts = np.array_split((features - self.mean) * self.scale, len(features) // _ROWS_AT_ONCE + 1)
        sums = [np.exp(-cdist(part, self.vectors, "sqeuclidean")) @ self.heights for part in parts]
        return np.concatenate(sums) + self.intercept


@dataclass(frozen=True)
class Forest:
    """The nodes of all trees, end to end. A leaf leads to itself."""

    roots: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    left: np.ndarray
    right: np.ndarray
    value: np.ndarray

    def predict(self, features: np.ndarray) -> np.ndarray:
        rows, nodes = np.arange(len(features))[:, None], np.tile(self.roots, (len(features), 1))
        for _ in range(_DEPTH):
            goes_left = features[rows, self.feature[nodes]] <= self.threshold[nodes]
            nodes = np.where(goes_left, self.left[nodes], self.right[nodes])
        return self.value[nodes].mean(1)


def _fit_forest(features: np.ndarray, labels: np.ndarray) -> Forest:
    from sklearn.ensemble import RandomForestRegressor

    forest = RandomForestRegressor(
        100, max_depth=_DEPTH, min_samples_leaf=10, max_features=0.33, random_state=0
    )
    trees = [member.tree_ for member in forest.fit(features, labels).estimators_]
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    feature, threshold, left, right, value = (
        np.concatenate([getattr(tree, field).ravel() for tree in trees])
        for field in ("feature", "threshold", "children_left", "children_right", "value")
    )
    left, right = (np.where(to < 0, np.arange(len(to)), to + np.repeat(roots, sizes)) for to in (left, right))
    return Forest(roots, np.maximum(feature, 0), threshold, left, right, value)


def _fit_svr(features: np.ndarray, labels: np.ndarray) -> SupportVectors:
    from sklearn.svm import SVR

    mean, deviation = features.mean(0), features.std(0)
    scale = np.sqrt(_GAMMA) / np.where(deviation > 1e-9, deviation, np.inf)
    centre, spread = labels.mean(), labels.std() or 1.0
    svr = SVR(C=1, gamma=1, epsilon=0.001).fit((features - mean) * scale, (labels - centre) / spread)
    heights, intercept = svr.dual_coef_[0] * spread, svr.intercept_ * spread + centre
    return SupportVectors(mean, scale, np.ascontiguousarray(svr.support_vectors_), heights, intercept)


def balanced_rows(labels: np.ndarray) -> np.ndarray:
    """Draw labels evenly over their range, and for each take a row with the nearest real label."""
    random = np.random.default_rng(0)
    order = np.argsort(labels, kind="stable")
    levels, starts, sizes = np.unique(labels[order], return_index=True, return_counts=True)
    nearest = np.searchsorted(
        (levels[1:] + levels[:-1]) / 2, random.uniform(levels[0], levels[-1], len(labels))
    )
    return order[starts[nearest] + random.integers(sizes[nearest])]


def perfect_label(label: Label, labels: np.ndarray, unedited: np.ndarray) -> float:
    """The label of a post-edit. Even a perfect translation takes time to read."""
    if named(label.name, TIMES) and unedited.any():
        return float(labels[unedited].mean())
    return float(labels.min() if label.lower_is_better else labels.max())


@dataclass(frozen=True)
class Examples:
    features: np.ndarray
    labels: np.ndarray
    post_edits: np.ndarray | None = None  # the features with each target's post-edit in its place
    perfect: float = 0.0

    def only(self, rows: np.ndarray) -> "Examples":
        post_edits = None if self.post_edits is None else self.post_edits[rows]
        return Examples(self.features[rows], self.labels[rows], post_edits, self.perfect)


def fit_learner(
    examples: Examples, learner: Learner = Learner.SVR, remedy: Remedy | None = None
) -> SupportVectors | Forest:
    if remedy is Remedy.BALANCED:
        examples = examples.only(balanced_rows(examples.labels))
    features, labels = examples.features, examples.labels
    if remedy is Remedy.POST_EDITS:
        assert examples.post_edits is not None
        added = examples.post_edits[::2]  # with all of them, the median label is the perfect one
        features = np.vstack([features, added])
        labels = np.r_[labels, np.full(len(added), examples.perfect)]
    return (_fit_svr if learner is Learner.SVR else _fit_forest)(features, labels)


@dataclass(frozen=True)
class Baseline:
    label: str
    lower_is_better: bool
    resources: Resources
    learner: SupportVectors | Forest

    def save(self, folder: Path) -> None:
        description = {
            "format": FORMAT,
            "label": self.label,
            "lower_is_better": self.lower_is_better,
            "learner": Learner.TREES if isinstance(self.learner, Forest) else Learner.SVR,
        }
        counts = [self.resources.source.counts, self.resources.target.counts, self.resources.translations]
        (folder / _COUNTS).write_bytes(gzip.compress(json.dumps(counts).encode(), 6, mtime=0))
        (folder / _WEIGHTS).write_bytes(save(asdict(self.learner)))
        (folder / DESCRIPTION).write_bytes(json.dumps(description, indent=1).encode())


def load_baseline(folder: Path) -> Baseline | None:
    if not (folder / DESCRIPTION).is_file():
        return None
    try:
        description = read_description(folder / DESCRIPTION, FORMAT)
        source, target, translations = json.loads(gzip.decompress((folder / _COUNTS).read_bytes()))
        kind = Forest if Learner(description["learner"]) is Learner.TREES else SupportVectors
        return Baseline(
            description["label"],
            description["lower_is_better"],
            Resources(LanguageModel(source), LanguageModel(target), translations),
            kind(**load((folder / _WEIGHTS).read_bytes())),
        )
    except (*UNREADABLE, EOFError, zlib.error) as error:
        raise ModelError(f"{folder}: the baseline is damaged ({error}). Train it again.") from error
