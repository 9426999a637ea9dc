"""Tells the language of a text, with py3langid's model."""

import os
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import py3langid
from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier
from py3langid.modelio import load_model

from qetriage.folders import cache_folder
from qetriage.languages import primary

# Text cannot tell these from the language that they map to.
_ONE_LANGUAGE = {
    **dict.fromkeys(("wuu", "yue"), "zh"),
    **dict.fromkeys(("ary", "arz"), "ar"),
    **dict.fromkeys(("bs", "hr"), "sr"),
    **{"ms": "id", "nn": "no", "grc": "el", "hbo": "he", "pcm": "en", "ltg": "lv", "uzs": "uz"},
}
_NOT_A_LANGUAGE = "zxx"
_SAMPLE = 1000


@dataclass(frozen=True, slots=True)
class Guess:
    ranking: list[tuple[str, float]]  # log likelihoods, best first

    @property
    def language(self) -> str:
        return _group(self.ranking[0][0])

    def knows(self, tag: str) -> bool:
        return self._score(tag) is not None

    def lead_over(self, tag: str) -> float:
        """How much likelier the best language is than this one; 0 for a language that the model lacks."""
        score = self._score(tag)
        return 0 if score is None else self.ranking[0][1] - score

    def _score(self, tag: str) -> float | None:
        group = _group(tag)
        return next((score for language, score in self.ranking if _group(language) == group), None)


def guess(text: str) -> Guess:
    return Guess([entry for entry in _identifier().rank(text[:_SAMPLE]) if entry[0] != _NOT_A_LANGUAGE])


def _group(tag: str) -> str:
    return _ONE_LANGUAGE.get(primary(tag), primary(tag))


@cache
def _identifier() -> LanguageIdentifier:
    """The packed model takes most of a second to open. A mapped copy opens at once and workers share it."""
    folder = cache_folder() / f"py3langid-{py3langid.__version__}"
    try:
        arrays = [np.asarray(np.load(folder / f"{part}.npy", mmap_mode="r")) for part in range(6)]
    except (OSError, ValueError, EOFError):
        arrays = [np.asarray(part) for part in load_model(MODEL_DIR / MODEL_FILE)]
        with suppress(OSError):
            _store(arrays, folder)
    weights, priors, classes, moves, rows, outputs = arrays
    return LanguageIdentifier(
        weights, priors, classes.tolist(), moves.data, outputs.data, tk_row=rows.tolist()
    )


def _store(arrays: list[np.ndarray], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        for part, array in enumerate(arrays):
            partial = Path(scratch, f"{part}.npy")
            with partial.open("wb") as file:
                np.save(file, array)
                os.fsync(file.fileno())
            partial.replace(folder / partial.name)
