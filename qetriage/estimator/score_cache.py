"""One model's estimates in the cache."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass

from qetriage.segment import Estimate, Span, Translation
from qetriage.system import cache


@dataclass(frozen=True)
class ScoreCache:
    model: str

    def fetch(self, translations: Iterable[Translation]) -> dict[Translation, Estimate]:
        wanted = {cache.key(self.model, *translation): translation for translation in translations}
        return {wanted[key]: _decoded(value) for key, value in cache.fetch(wanted).items()}

    def store(self, estimates: Mapping[Translation, Estimate]) -> None:
        cache.store(
            {cache.key(self.model, *pair): json.dumps(astuple(each)) for pair, each in estimates.items()}
        )


def _decoded(value: str) -> Estimate:
    score, risk, worthless_risk, spans, omitted, *rest = json.loads(value)
    spans, omitted = (tuple(Span(*span) for span in side) for side in (spans, omitted))
    return Estimate(score, risk, worthless_risk, spans, omitted, *rest)
