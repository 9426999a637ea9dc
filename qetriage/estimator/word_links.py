"""Which word of a target stands for which word of its source, for the checks across a job."""

import json
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import regex

from qetriage.segment import Translation
from qetriage.system import cache
from qetriage.text.prose import UNSPACED

if TYPE_CHECKING:
    from qetriage.estimator.alignment import EncodedText

_WORD = regex.compile(rf"(?V1)[{UNSPACED}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+")


class Link(NamedTuple):
    """A word, and the word of the other side that is most like it."""

    start: int
    end: int
    partner: int  # its place among the other side's links
    similarity: float  # a cosine


class WordLinks(NamedTuple):
    """Both are empty when one side has no word."""

    source: Sequence[Link]
    target: Sequence[Link]


def link_words(source: "EncodedText", target: "EncodedText") -> WordLinks:
    (source_words, source_vectors), (target_words, target_vectors) = _words(source), _words(target)
    if not (source_words and target_words):
        return WordLinks((), ())
    similarity = source_vectors @ target_vectors.T
    return WordLinks(_links(source_words, similarity), _links(target_words, similarity.T))


def remembered(
    model: str, translations: Sequence[Translation], link: Callable[[Sequence[Translation]], list[WordLinks]]
) -> list[WordLinks]:
    """Asks `link` only about those that the cache lacks."""
    keys = {each: cache.key("word links", model, *each) for each in translations}
    known = cache.fetch(keys.values())
    if missing := [each for each, key in keys.items() if key not in known]:
        fresh = {keys[each]: json.dumps(links) for each, links in zip(missing, link(missing), strict=True)}
        cache.store(fresh)
        known |= fresh
    return [
        WordLinks(*([Link(*each) for each in side] for side in json.loads(known[keys[translation]])))
        for translation in translations
    ]


def _words(text: "EncodedText") -> tuple[list[tuple[int, int]], np.ndarray]:
    """A word's vector is the mean of its tokens' states, over all layers."""
    places = np.array([word.span() for word in _WORD.finditer(text.tokens.text)]).reshape(-1, 2)
    starts, ends = text.tokens.offsets.T
    overlaps = (starts < places[:, 1:]) & (ends > places[:, :1])
    directions = text.states / text.lengths.T[:, :, None]
    vectors = overlaps.astype(np.float32) @ directions.reshape(len(starts), -1)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return places.tolist(), vectors


def _links(words: Sequence[tuple[int, int]], similarity: np.ndarray) -> list[Link]:
    return [
        Link(start, end, int(row.argmax()), round(float(row.max()), 3))
        for (start, end), row in zip(words, similarity, strict=True)
    ]
