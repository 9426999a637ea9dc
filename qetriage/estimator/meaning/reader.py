"""Runs the meaning model. Pairs share its matrix products, but none depends on the others."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, islice
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load

from qetriage.errors import ModelError
from qetriage.estimator.encoder import open_session
from qetriage.estimator.encoder_files import GRAPH_FILE
from qetriage.estimator.graph import Weights
from qetriage.estimator.manifest import MEANING_FILE, EncoderSpec
from qetriage.estimator.meaning.cutting import Piece, pieces
from qetriage.estimator.meaning.graph import PAIRS_AT_ONCE, layout, meaning_graph
from qetriage.estimator.meaning.outputs import CHANGED, PENALTY
from qetriage.estimator.tokens import Tokens
from qetriage.estimator.vocabulary import Vocabulary
from qetriage.segment import Translation
from qetriage.system.paths import cache_folder

BUILD_VERSION = 2
TOKENS_AT_ONCE = 512  # memory grows with their square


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
        (self._nothing,) = pieces(Translation("", ""), self._vocabulary.tokenise)

    def read(self, translations: Sequence[Translation]) -> list[MeaningReading]:
        cut = [pieces(translation, self._vocabulary.tokenise) for translation in translations]
        every = [piece for of_pair in cut for piece in of_pair]
        readings: dict[int, MeaningReading] = {}
        for places in _batches([len(source.ids) + len(target.ids) for source, target in every]):
            readings.update(zip(places, self._read([every[place] for place in places]), strict=True))
        in_order = (readings[place] for place in range(len(every)))
        return [_joined(list(islice(in_order, len(of_pair)))) for of_pair in cut]

    def _read(self, batch: list[Piece]) -> list[MeaningReading]:
        filled = [self._nothing] * (PAIRS_AT_ONCE - len(batch)) + batch
        sides = [ids for source, target in filled for ids in (source.ids, target.ids[1:])]
        sizes = np.array(list(map(len, sides)))
        inputs = {
            "words": self._vocabulary.embed(np.concatenate(sides)),
            "in_target": np.repeat(np.array([[0], [1]] * PAIRS_AT_ONCE, np.float32), sizes, axis=0),
        }
        results = iter(self._session.run(None, inputs | layout(sizes[::2] + sizes[1::2])))
        readings = []
        for source, target in filled:
            (pair,), (of_tokens,), (summary,) = islice(results, 3)
            split = len(source.ids)
            readings.append(
                MeaningReading(pair, summary, source, target, of_tokens[:split], of_tokens[split - 1 :])
            )
        return readings[-len(batch) :]


def _batches(lengths: Sequence[int]) -> list[list[int]]:
    """Places, from the shortest to the longest."""
    batches: list[list[int]] = []
    for place in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or len(batches[-1]) >= min(PAIRS_AT_ONCE, TOKENS_AT_ONCE // lengths[place]):
            batches.append([])
        batches[-1].append(place)
    return batches


def _loaded(weights: bytes) -> Weights:
    try:
        return {name: array.astype(np.float32) for name, array in load(weights).items()}
    except SafetensorError as error:
        raise ModelError(f"{MEANING_FILE} is damaged ({error}); copy the model's folder again") from error


def _joined(parts: Sequence[MeaningReading]) -> MeaningReading:
    """The most doubtful piece speaks for the whole, but a change or an error in any of them counts."""
    worst = max(parts, key=lambda part: part.pair[CHANGED])
    if len(parts) == 1:
        return worst
    pair, of_parts = worst.pair.copy(), np.array([part.pair for part in parts])
    pair[CHANGED] = np.logaddexp.reduce(of_parts[:, CHANGED])
    pair[PENALTY] = np.log1p(np.expm1(of_parts[:, PENALTY]).clip(0).sum())
    return MeaningReading(
        pair,
        worst.summary,
        _joined_tokens([part.source for part in parts]),
        _joined_tokens([part.target for part in parts]),
        _without_seams([part.of_source for part in parts]),
        _without_seams([part.of_target for part in parts]),
    )


def _joined_tokens(parts: Sequence[Tokens]) -> Tokens:
    starts = accumulate((len(part.text) for part in parts), initial=0)
    offsets = _without_seams([part.offsets + start for part, start in zip(parts, starts, strict=False)])
    return Tokens("".join(part.text for part in parts), _without_seams([part.ids for part in parts]), offsets)


def _without_seams(parts: Sequence[np.ndarray]) -> np.ndarray:
    """Each part begins and ends with a token that stands for no text."""
    return np.concatenate([parts[0][:1], *(part[1:-1] for part in parts), parts[-1][-1:]])
