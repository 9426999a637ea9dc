"""Runs the meaning model on one pair at a time, so that nothing depends on a batch."""

import hashlib
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load

from qetriage.errors import ModelError
from qetriage.estimator.encoder import open_session
from qetriage.estimator.encoder_files import GRAPH_FILE
from qetriage.estimator.graph import Weights
from qetriage.estimator.manifest import MEANING_FILE, EncoderSpec
from qetriage.estimator.meaning.cutting import halves
from qetriage.estimator.meaning.graph import meaning_graph, places_by_distance
from qetriage.estimator.meaning.outputs import CHANGED
from qetriage.estimator.tokens import Tokens
from qetriage.estimator.vocabulary import Vocabulary
from qetriage.segment import Translation
from qetriage.system.paths import cache_folder

BUILD_VERSION = 1
TOKENS_AT_ONCE = 256


@dataclass(frozen=True, slots=True)
class MeaningReading:
    """Raw outputs. Those of tokens are log-odds that the other side does not say this."""

    pair: np.ndarray
    summary: np.ndarray
    source: Tokens
    target: Tokens
    of_source: np.ndarray
    of_target: np.ndarray


class MeaningReader:
    def __init__(self, spec: EncoderSpec, weights: bytes, local_encoder: Path | None) -> None:
        ours = hashlib.sha256(weights).hexdigest()
        folder = cache_folder() / "encoders" / f"{spec.sha256[:16]}-{ours[:16]}-v{BUILD_VERSION}"
        if not folder.is_dir():
            from qetriage.estimator.encoder_build import build_encoder

            build_encoder(
                spec, local_encoder, folder, partial(meaning_graph, _loaded(weights), max(spec.layers))
            )
        self._vocabulary, self._session = Vocabulary(folder), open_session(folder / GRAPH_FILE)

    def read(self, translation: Translation) -> MeaningReading:
        source, target = map(self._vocabulary.tokenise, translation)
        if len(source.ids) + len(target.ids) > TOKENS_AT_ONCE:
            return _joined(*map(self.read, halves(translation)))
        ids, split = np.concatenate([source.ids, target.ids[1:]]), len(source.ids)
        in_target = (np.arange(len(ids))[:, None] >= split).astype(np.float32)
        inputs = {
            "words": self._vocabulary.embed(ids),
            "in_target": in_target,
            "places": places_by_distance(len(ids)),
        }
        (pair,), (of_tokens,), (summary,) = self._session.run(None, inputs)
        return MeaningReading(pair, summary, source, target, of_tokens[:split], of_tokens[split - 1 :])


def _loaded(weights: bytes) -> Weights:
    try:
        return {name: array.astype(np.float32) for name, array in load(weights).items()}
    except SafetensorError as error:
        raise ModelError(f"{MEANING_FILE} is damaged ({error}); copy the model's folder again") from error


def _joined(first: MeaningReading, second: MeaningReading) -> MeaningReading:
    """The more doubtful half speaks for the whole, with the words of both."""
    worse = max(first, second, key=lambda half: half.pair[CHANGED])
    return MeaningReading(
        worse.pair,
        worse.summary,
        _joined_tokens(first.source, second.source),
        _joined_tokens(first.target, second.target),
        _without_seam(first.of_source, second.of_source),
        _without_seam(first.of_target, second.of_target),
    )


def _joined_tokens(first: Tokens, second: Tokens) -> Tokens:
    offsets = _without_seam(first.offsets, second.offsets + len(first.text))
    return Tokens(first.text + second.text, _without_seam(first.ids, second.ids), offsets)


def _without_seam(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.concatenate([first[:-1], second[1:]])
