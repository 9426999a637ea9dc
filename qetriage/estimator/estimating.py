"""The estimator of a model folder: remembers results, and spreads the rest over threads or a cluster."""

import copy
import hashlib
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from qetriage import __version__
from qetriage.errors import ModelError
from qetriage.estimator import label_head
from qetriage.estimator.manifest import (
    MANIFEST_FILE,
    MEANING_FILE,
    NETWORK_FILE,
    EncoderSpec,
    read_manifest,
    write_manifest,
)
from qetriage.estimator.score_cache import ScoreCache
from qetriage.estimator.shipped import local_encoder
from qetriage.estimator.word_links import WordLinks, remembered
from qetriage.segment import Estimate, Translation
from qetriage.system.cpu import allowed_cores
from qetriage.system.terminal import Advance
from qetriage.text import languages

if TYPE_CHECKING:
    from qetriage.estimator.scorer import Scorer

BATCH_CHARACTERS = 24_000
DECIDING_FILES = (MANIFEST_FILE, NETWORK_FILE, MEANING_FILE, label_head.DESCRIPTION, label_head.WEIGHTS)

Batch = Sequence[Translation]
Run = Callable[[Sequence[Batch]], Iterator[list[Estimate]]]
Link = Callable[[Sequence[Batch]], Iterator[list[WordLinks]]]
Output = TypeVar("Output")


@dataclass
class _Loaded:
    """Shared by an estimator's copies."""

    scorer: "Scorer | None" = None
    lock: threading.Lock = field(default_factory=threading.Lock)


class ModelEstimator:
    def __init__(self, folder: Path, encoder: Path | None, workers: int | None, cache: bool) -> None:
        self.folder = folder
        self._manifest = read_manifest(folder)
        self.name = self._manifest.name
        self.reads_meaning = self._manifest.meaning is not None
        self._network_files = [NETWORK_FILE, MEANING_FILE] if self.reads_meaning else [NETWORK_FILE]
        self.label_head = label_head.load_label_head(folder)
        self._weights = _read_deciding_files(folder, self._network_files)
        self.identity = _identity(self._weights)
        self._encoder = encoder
        self._workers = workers
        self._cache = ScoreCache(f"{__version__} {self.identity}") if cache else None
        self._loaded = _Loaded()
        self._run: Run | None = None
        self._link: Link | None = None

    @cached_property
    def workers(self) -> int:
        return self._workers or allowed_cores()

    def covers(self, language: str) -> bool:
        return languages.primary(language) in self._manifest.languages

    def using(self, run: Run, link: Link | None = None) -> "ModelEstimator":
        """The same model and cache, with batches done by `run` and `link`, which yield results in order."""
        other = copy.copy(self)
        other._run, other._link = run, link
        return other

    def estimate(self, translations: Sequence[Translation], advance: Advance | None = None) -> list[Estimate]:
        known = self._cache.fetch(set(translations)) if self._cache else {}
        missing = set(translations) - known.keys()
        if advance:
            advance(len(translations) - len(missing))
        if missing:
            batches = in_batches(missing, self.workers)
            results = self._run(batches) if self._run else self._on_threads(self.estimate_batch, batches)
            for batch, estimates in zip(batches, results, strict=True):
                fresh = dict(zip(batch, estimates, strict=True))
                known |= fresh
                if self._cache:
                    self._cache.store(fresh)
                if advance:
                    advance(len(batch))
        return [known[translation] for translation in translations]

    def estimate_batch(self, batch: Batch) -> list[Estimate]:
        """On the calling thread, without the cache."""
        scored = self.load().score(batch)
        estimates = [each.estimate for each in scored]
        if self.label_head:
            return self.label_head.apply(np.array([each.features() for each in scored]), estimates)
        return estimates

    def link_words(self, translations: Sequence[Translation]) -> list[WordLinks]:
        if self._cache:
            return remembered(self._cache.model, translations, self._link_words)
        return self._link_words(translations) if translations else []

    def _link_words(self, translations: Sequence[Translation]) -> list[WordLinks]:
        batches = in_batches(set(translations), self.workers)
        results = self._link(batches) if self._link else self._on_threads(self.load().link_words, batches)
        known: dict[Translation, WordLinks] = {}
        for batch, links in zip(batches, results, strict=True):
            known.update(zip(batch, links, strict=True))
        return [known[translation] for translation in translations]

    def features(self, translations: Sequence[Translation], advance: Advance | None = None) -> np.ndarray:
        """What `train` learns from. The first columns are the score and the logit of the risk."""
        scorer, batches = self.load(), in_batches(set(translations), self.workers)
        known: dict[Translation, np.ndarray] = {}
        if advance:
            advance(len(translations) - sum(map(len, batches)))
        for batch, scored in zip(batches, self._on_threads(scorer.score, batches), strict=True):
            known.update(zip(batch, (each.features() for each in scored), strict=True))
            if advance:
                advance(len(batch))
        return np.array([known[translation] for translation in translations])

    def load(self) -> "Scorer":
        """Fetches and prepares the encoders if need be."""
        from qetriage.estimator.scorer import Scorer

        with self._loaded.lock:
            if self._loaded.scorer is None:
                self._loaded.scorer = Scorer(self._manifest, self._weights, self._local_encoder)
            return self._loaded.scorer

    def copy_to(self, folder: Path) -> None:
        """A model folder that goes on working whatever later releases ship."""
        folder.mkdir(parents=True, exist_ok=True)
        for name in self._network_files:
            (folder / name).write_bytes(self._weights[name])
        manifest = self._manifest.model_copy(deep=True)
        for part in (manifest, manifest.meaning):
            if part and (local := local_encoder(self.folder, part.encoder)):
                part.encoder = part.encoder.model_copy(update={"source": str(local.resolve())})
        write_manifest(manifest, folder)

    def _local_encoder(self, spec: EncoderSpec) -> Path | None:
        return self._encoder or local_encoder(self.folder, spec)

    def _on_threads(self, work: Callable[[Batch], Output], batches: Sequence[Batch]) -> Iterator[Output]:
        self.load()
        with ThreadPoolExecutor(self.workers) as pool:
            yield from pool.map(work, batches)


def _read_deciding_files(folder: Path, needed: Sequence[str]) -> dict[str, bytes]:
    """Read at once, so that the identity stays true if the folder changes while we run."""
    names = [name for name in DECIDING_FILES if name in needed or (folder / name).exists()]
    try:
        return {name: (folder / name).read_bytes() for name in names}
    except OSError as error:
        raise ModelError(f"{error.filename}: {error.strerror}; copy the model's folder again") from error


def _identity(files: dict[str, bytes]) -> str:
    digest = hashlib.sha256()
    for content in files.values():
        digest.update(content)
    return digest.hexdigest()[:16]


def in_batches(translations: Iterable[Translation], workers: int) -> list[Batch]:
    """Sorted, so that like lengths meet and a source with many targets is encoded once."""
    ordered = sorted(translations, key=lambda each: (-len(each.source), each))
    sizes = [len(each.source) + len(each.target) + 10 for each in ordered]
    limit = min(BATCH_CHARACTERS, sum(sizes) / workers)
    batches: list[list[Translation]] = []
    used = limit
    for translation, size in zip(ordered, sizes, strict=True):
        if used >= limit:
            batches.append([])
            used = 0
        batches[-1].append(translation)
        used += size
    return list(batches)
