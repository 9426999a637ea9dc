"""The models that a worker keeps loaded between files."""

import time
from functools import lru_cache, partial
from pathlib import Path

from qetriage.daemon.cores import CoreShare
from qetriage.daemon.scan import stamp_of
from qetriage.errors import ModelError
from qetriage.estimator import load_estimator, model_folder
from qetriage.estimator.estimating import DECIDING_FILES, Estimator
from qetriage.settings import Settings

MODELS_KEPT = 3
SECONDS_BETWEEN_ATTEMPTS = 5  # or each waiting file would start the same failing download


class WarmModels:
    def __init__(self, share: CoreShare) -> None:
        self._share = share
        self._loaded = lru_cache(maxsize=MODELS_KEPT)(self._load)
        self._last_failure: tuple[object, float, str] = (None, 0.0, "")

    def estimator(self, settings: Settings) -> Estimator:
        files = [model_folder(settings.model) / name for name in DECIDING_FILES]
        stamps = tuple(stamp_of(path.stat()) for path in files if path.exists())
        key = (settings.model, settings.encoder, settings.cache, settings.cluster, stamps)
        failed, when, message = self._last_failure
        if failed == key and time.monotonic() - when < SECONDS_BETWEEN_ATTEMPTS:
            raise ModelError(message)
        try:
            return self._loaded(*key)
        except ModelError as error:
            self._last_failure = (key, time.monotonic(), str(error))
            raise

    def _load(
        self, model: str, encoder: Path | None, cache: bool, cluster: str | None, _stamps: object
    ) -> Estimator:
        estimator = load_estimator(model, encoder=encoder, workers=self._share.most, cache=cache)
        if cluster:
            from qetriage.cluster import connect

            return connect(cluster, estimator)
        estimator.load()
        return estimator.using(partial(self._share.map, estimator.estimate_batch))
