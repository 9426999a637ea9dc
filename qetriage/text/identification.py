"""Tells the language of a text, with py3langid's model."""

from dataclasses import dataclass
from functools import lru_cache

import py3langid

from qetriage.errors import ModelError
from qetriage.text.languages import primary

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


def identify(text: str) -> Guess:
    try:
        ranking = py3langid.rank(text[:_SAMPLE])
    except OSError as error:  # on first use, py3langid unpacks its model into a temporary file
        raise ModelError(
            f"the language identifier cannot be unpacked ({error.strerror}); "
            "make room for 70 MB in the folder for temporary files"
        ) from error
    return Guess([entry for entry in ranking if entry[0] != _NOT_A_LANGUAGE])


@lru_cache(maxsize=1024)
def _group(tag: str) -> str:
    return _ONE_LANGUAGE.get(primary(tag), primary(tag))
