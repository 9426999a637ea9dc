"""The models that a worker keeps loaded between files."""

import time
from functools import lru_cache, partial

from qetriage.daemon.cores import CoreShare
from qetriage.daemon.scan import stamp_of
from qetriage.errors import ModelError
from qetriage.estimator import model_folder
from qetriage.estimator.estimating import DECIDING_FILES
from qetriage.estimator.protocol import Estimator
from qetriage.pipeline.factory import ModelChoice, load_model

MODELS_KEPT = 3
SECONDS_BETWEEN_ATTEMPTS = 5  # or each waiting file would start the same failing download


class WarmModels:
    def __init__(self, share: CoreShare) -> None:
        self._share = share
        self._loaded = lru_cache(maxsize=MODELS_KEPT)(self._load)
        self._last_failure: tuple[object, float, str] = (None, 0.0, "")

    def get(self, choice: ModelChoice) -> Estimator:
        files = [model_folder(choice.model) / name for name in DECIDING_FILES]
        key = (choice, tuple(stamp_of(path.stat()) for path in files if path.exists()))
        failed, when, message = self._last_failure
        if failed == key and time.monotonic() - when < SECONDS_BETWEEN_ATTEMPTS:
            raise ModelError(message)
        try:
            return self._loaded(*key)
        except ModelError as error:
            self._last_failure = (key, time.monotonic(), str(error))
            raise

    def _load(self, choice: ModelChoice, _stamps: object) -> Estimator:
        estimator = load_model(choice._replace(workers=self._share.most))
        if choice.cluster:
            return estimator
        link = partial(self._share.map, estimator.load().link_words)
        return estimator.using(partial(self._share.map, estimator.estimate_batch), link)
