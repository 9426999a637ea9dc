"""Where qetriage keeps scores, prepared encoders and an engine's answers."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("QETRIAGE_CACHE") or user_cache_path("qetriage", appauthor=False))
