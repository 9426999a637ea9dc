"""What the network is told about a pair besides its token states: how well the two sides match."""

import re
from dataclasses import dataclass

import numpy as np

from qetriage.estimator.tokens import Tokens

SHARPNESS = 20
TOKEN_FEATURES_PER_LAYER, OTHER_TOKEN_FEATURES = 3, 11
PAIR_FEATURES_PER_LAYER, OTHER_PAIR_FEATURES = 8, 16
DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class EncodedText:
    """One text, ready to be paired with any other."""

    tokens: Tokens
    states: np.ndarray  # (tokens, layers, width), standardised
    lengths: np.ndarray  # (layers, tokens), of those vectors

    @classmethod
    def of(cls, tokens: Tokens, states: np.ndarray, centre: np.ndarray, spread: np.ndarray) -> "EncodedText":
        standardised = states - centre
        standardised /= spread
        return cls(tokens, standardised, np.sqrt(np.einsum("tlw,tlw->lt", standardised, standardised)))


@dataclass(frozen=True, slots=True)
class Aligned:
    """The network's inputs. Rows are the source's tokens, then the target's."""

    states: np.ndarray
    links: np.ndarray  # each row's soft choice among the other side's rows
    token_features: np.ndarray
    pair_features: np.ndarray
    pooling: np.ndarray  # (2, rows): takes the mean of each side


def align(source: EncodedText, target: EncodedText) -> Aligned:
    products = source.states.transpose(1, 0, 2) @ target.states.transpose(1, 2, 0)
    similarity = products / (source.lengths[:, :, None] * target.lengths[:, None, :])
    blended = np.exp(similarity.mean(axis=0) * SHARPNESS)
    forward, backward = blended / blended.sum(axis=1, keepdims=True), (blended / blended.sum(axis=0)).T
    same = source.tokens.ids[:, None] == target.tokens.ids
    of_source = _token_features(source.tokens, similarity, forward, backward, same, is_target=False)
    of_target = _token_features(target.tokens, similarity.mT, backward, forward, same.T, is_target=True)

    split, rows = len(forward), len(forward) + len(backward)
    links, pooling = np.zeros((rows, rows), np.float32), np.zeros((2, rows), np.float32)
    links[:split, split:], links[split:, :split] = forward, backward
    pooling[0, :split], pooling[1, split:] = 1 / split, 1 / (rows - split)
    pair_features = [
        *similarity[:, 0, 0] * 4 - 2,
        *similarity.mean(axis=(1, 2)) * 8,
        *_summary(of_source, len(similarity)),
        *_summary(of_target, len(similarity)),
        *_surface(source.tokens, target.tokens),
    ]
    return Aligned(
        np.concatenate([source.states, target.states]).reshape(rows, -1),
        links,
        np.concatenate([of_source, of_target], axis=1).T.copy(),
        np.array([pair_features], np.float32),
        pooling,
    )


def _token_features(
    tokens: Tokens,
    similarity: np.ndarray,
    links: np.ndarray,
    links_back: np.ndarray,
    same: np.ndarray,
    is_target: bool,
) -> np.ndarray:
    """One row a feature, each scaled to vary by about one. `_summary` relies on their order."""
    count, other_count = links.shape
    places = np.arange(count)
    ranked = np.sort(similarity, axis=2)
    partner = links.argmax(axis=1)
    bigrams = tokens.ids.astype(np.int64) << 32
    bigrams[1:] += tokens.ids[:-1]
    repeated = np.ones(count)
    repeated[np.unique(bigrams, return_index=True)[1]] = 0
    step, joined = np.zeros(count), np.zeros(count)
    step[1:] = np.minimum(np.abs(partner[1:] - partner[:-1] - 1), 6) / 3
    joined[1:] = tokens.offsets[1:, 0] == tokens.offsets[:-1, 1]
    features = [
        *ranked[:, :, -1] * 6 - 3,
        *(ranked[:, :, -1] - ranked[:, :, -2]) * 6 - 1,
        *similarity.mean(axis=2) * 10,
        (links_back.argmax(axis=1)[partner] == places) * 2 - 1,
        same.any(axis=1) * 2,
        repeated * 3,
        step,
        np.minimum(links_back.sum(axis=0), 3) * 1.5 - 1.5,
        links.max(axis=1) * 3 - 2,
        np.abs(places / (count - 1) - partner / (other_count - 1)) * 4,
        joined,
        np.log1p(tokens.ids) / 2 - 5,
        (places % (count - 1) == 0) * 2,
        np.full(count, 1 if is_target else -1),
    ]
    return np.array(features, np.float32)


def _summary(token_features: np.ndarray, layers: int) -> np.ndarray:
    inner = token_features[:, 1:-1] if token_features.shape[1] > 2 else token_features
    best = np.sort(inner[:layers], axis=1)
    first_other = layers * TOKEN_FEATURES_PER_LAYER
    shares = inner[first_other : first_other + 4].mean(axis=1)
    return np.concatenate([best.mean(axis=1) * 2, best[:, 0], best[:, best.shape[1] // 4], shares * 2])


def _surface(source: Tokens, target: Tokens) -> list[float]:
    token_ratio = np.log(len(target.ids) / len(source.ids))
    source_numbers, target_numbers = set(DIGITS.findall(source.text)), set(DIGITS.findall(target.text))
    return [
        np.log(min(len(source.ids), 100)) - 3,
        np.log(min(len(target.ids), 100)) - 3,
        np.clip(token_ratio * 3, -5, 5),
        min(abs(token_ratio) * 3, 5),
        np.clip(np.log((len(target.text) + 3) / (len(source.text) + 3)) * 2, -5, 5),
        min(len(source_numbers - target_numbers), 2),
        min(len(target_numbers - source_numbers), 2),
        source.text[-1:].isalnum() != target.text[-1:].isalnum(),
    ]
