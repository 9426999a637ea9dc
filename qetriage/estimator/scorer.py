"""From a batch of translations to their estimates, on one thread."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load
from threadpoolctl import threadpool_limits

from qetriage.errors import ModelError
from qetriage.estimator.alignment import EncodedText, align
from qetriage.estimator.encoder import Encoder, prepared_encoder
from qetriage.estimator.interpretation import Scored, interpret
from qetriage.estimator.manifest import MEANING_FILE, NETWORK_FILE, EncoderSpec, Manifest
from qetriage.estimator.meaning.capitals import without_capitals
from qetriage.estimator.meaning.combining import combined
from qetriage.estimator.meaning.reader import MeaningReader
from qetriage.estimator.network import Network
from qetriage.estimator.novelty import TrainingClusters
from qetriage.estimator.pieces import MOST_CHARACTERS, joined, split
from qetriage.estimator.word_links import WordLinks, link_words
from qetriage.segment import Translation


class Scorer:
    def __init__(
        self,
        manifest: Manifest,
        files: Mapping[str, bytes],
        local_encoder: Callable[[EncoderSpec], Path | None],
    ) -> None:
        # The work is spread over our own threads; numpy's would exceed the allowed cores.
        threadpool_limits(1, "blas")
        try:
            weights = {name: array.astype(np.float32) for name, array in load(files[NETWORK_FILE]).items()}
            self._centre, self._spread = weights["states.centre"], weights["states.spread"]
            self._clusters = TrainingClusters(weights["familiar.centres"], weights["familiar.distances"])
            self._network = Network(weights)
        except (SafetensorError, KeyError) as error:
            raise ModelError(f"{NETWORK_FILE} is damaged ({error}); copy the model's folder again") from error
        self._calibration = manifest.calibration
        self.encoder = Encoder(prepared_encoder(manifest.encoder, local_encoder(manifest.encoder)))
        self._meaning = meaning = manifest.meaning
        if meaning:
            self.reader = MeaningReader(meaning.encoder, files[MEANING_FILE], local_encoder(meaning.encoder))

    def score(self, batch: Sequence[Translation]) -> list[Scored]:
        if not self._meaning:
            return self._score_apart(batch)
        batch = [Translation(*map(without_capitals, pair)) for pair in batch]
        first, combination = self._score_apart(batch), self._meaning.combination
        return [
            combined(each, reading, combination)
            for each, reading in zip(first, self.reader.read(batch), strict=True)
        ]

    def _score_apart(self, batch: Sequence[Translation]) -> list[Scored]:
        sides = self._sides([text for pair in batch if not _is_long(pair) for text in pair])
        return [
            self._score_long(pair)
            if _is_long(pair)
            else self._score_pair(sides[pair.source], sides[pair.target])
            for pair in batch
        ]

    def link_words(self, batch: Sequence[Translation]) -> list[WordLinks]:
        sides = self._sides([text for pair in batch if not _is_long(pair) for text in pair])
        return [
            WordLinks((), ()) if _is_long(pair) else link_words(sides[pair.source], sides[pair.target])
            for pair in batch
        ]

    def _score_pair(self, source: EncodedText, target: EncodedText) -> Scored:
        reading = self._network.read(align(source, target))
        novelty = self._clusters.novelty(source, target)
        return interpret(reading, source.tokens, target.tokens, novelty, self._calibration)

    def _score_long(self, translation: Translation) -> Scored:
        pieces, scored = split(translation), []
        for piece in pieces:
            sides = self._sides(piece)
            scored.append(self._score_pair(sides[piece.source], sides[piece.target]))
        return joined(pieces, scored)

    def _sides(self, texts: Sequence[str]) -> dict[str, EncodedText]:
        tokens = [self.encoder.tokenise(text) for text in dict.fromkeys(texts)]
        encoded = zip(tokens, self.encoder.states(tokens), strict=True)
        return {
            each.text: EncodedText.of(each, states, self._centre, self._spread) for each, states in encoded
        }


def _is_long(translation: Translation) -> bool:
    return max(map(len, translation)) > MOST_CHARACTERS
