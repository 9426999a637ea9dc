"""After training: what is familiar, and the calibration. Both use development data only."""

import random
from collections.abc import Sequence

import numpy as np
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import matthews_corrcoef

from benchmarks.data import Row, numbers
from benchmarks.held_out import parse_spans
from models.recipe.batches import Batcher, severities
from models.recipe.examples import Group
from qetriage.estimator import network
from qetriage.estimator.interpretation import softmax
from qetriage.estimator.manifest import Calibration
from qetriage.estimator.novelty import pair_embedding
from qetriage.segment import BAD_RATING, WORTHLESS_RATING

CLUSTERS, CLUSTERED_PAIRS, QUANTILES = 200, 12_000, 100
# The chance of the lowest tail ranks translations better than the rating that is learnt directly.
SCORE_BLEND = {network.WORTHLESS: -0.8 / 3, network.MQM: -0.2}
# Today's good MT is bad less often than the curve fitted on mlqe-pe says. Chosen on half of wmt24.
LOW_RISK_STEEPENING = 0.2
# One or two words prove little, and training holds more wrong ones than real jobs do. Chosen on Django.
SHORT_TEXT_RELIEF = 1.5


def familiar_text(batcher: Batcher, groups: Sequence[Group]) -> dict[str, np.ndarray]:
    examples = [group[0] for group in random.Random(0).sample(groups, min(len(groups), CLUSTERED_PAIRS))]
    embeddings = np.array(
        [pair_embedding(batcher.side(each.source), batcher.side(each.target)) for each in examples]
    )
    held_out, clustered = np.split(embeddings, [len(embeddings) // 5])
    centres = KMeans(CLUSTERS, n_init=1, max_iter=15, random_state=0).fit(clustered).cluster_centers_
    centres /= np.linalg.norm(centres, axis=1, keepdims=True)
    distances = 1 - (held_out @ centres.T).max(axis=1)
    quantiles = np.quantile(distances, np.linspace(0, 1, QUANTILES + 1)[1:])
    return {"familiar.centres": centres, "familiar.distances": quantiles}


def calibrate(
    members: dict[str, np.ndarray], batcher: Batcher, rated: list[Row], annotated: list[Row]
) -> tuple[dict[str, np.ndarray], Calibration]:
    """The members with their outputs put on the rating scale, and the curves from outputs to risks."""
    trained = network.Network(members)
    outputs = np.array([trained.read(batcher.aligned(row["source"], row["target"])).pair for row in rated])
    ratings, tail = numbers(rated, "da"), outputs[:, network.WORTHLESS]
    calibration = Calibration(
        bad=_logistic_curve(tail, ratings <= BAD_RATING),
        worthless=_logistic_curve(tail, ratings <= WORTHLESS_RATING),
        low_risk_steepening=LOW_RISK_STEEPENING,
        short_text_relief=SHORT_TEXT_RELIEF,
        doubtful_word=_best_cut_off(trained, batcher, annotated),
    )
    return _blended(members, outputs, ratings), calibration


def _blended(
    members: dict[str, np.ndarray], outputs: np.ndarray, ratings: np.ndarray
) -> dict[str, np.ndarray]:
    blend = np.eye(network.PAIR_OUTPUTS, outputs.shape[1], dtype=np.float32)
    blend[network.BAD], blend[network.RATING] = blend[network.WORTHLESS], 0
    blend[network.RATING, list(SCORE_BLEND)] = list(SCORE_BLEND.values())
    scaled = (ratings - network.RATING_CENTRE) / network.RATING_SPREAD
    slope, intercept = np.polyfit(outputs @ blend[network.RATING], scaled, 1)
    blend[network.RATING] *= slope
    blended = {name: blend @ array for name, array in members.items() if ".judge_pair." in name}
    for name, array in blended.items():
        if name.endswith(".bias"):
            array[network.RATING] += intercept
    return members | blended


def _logistic_curve(logits: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    fitted = LogisticRegression().fit(logits[:, None], truth)
    return round(float(fitted.coef_[0, 0]), 3), round(float(fitted.intercept_[0]), 3)


def _best_cut_off(trained: network.Network, batcher: Batcher, rows: list[Row]) -> float:
    doubts, wrong, lengths = [], [], []
    for row in rows:
        tokens = batcher.side(row["target"]).tokens
        logits = trained.read(batcher.aligned(row["source"], row["target"])).target_tokens[1:-1]
        doubts.extend(1 - softmax(logits[:, network.SEVERITY])[:, 0])
        wrong.extend(severities(tokens, parse_spans(row["bad_spans"])) > 0)
        lengths.extend(np.diff(tokens.offsets[1:-1])[:, 0])
    chances, truth = np.array(doubts), np.array(wrong)
    cut_offs = np.arange(0.05, 0.6, 0.05).round(2).tolist()
    return max(cut_offs, key=lambda cut: matthews_corrcoef(truth, chances >= cut, sample_weight=lengths))
