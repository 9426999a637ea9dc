"""The judged candidates, as arrays with a row for each segment and a column for each engine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from qetriage.pick import choosing
from qetriage.pick.ranking import Standing, rank
from qetriage.pick.versions import lost_a_code
from qetriage.segment import Estimate, Judgement

SOUND, CHANGED_MEANING, SURE_FAULT, WORTHLESS = range(4)


@dataclass(frozen=True)
class Contest:
    rows: Sequence[Sequence[Judgement | None]]  # None where a file holds no work of its engine

    @cached_property
    def scores(self) -> np.ndarray:
        return self._estimated(lambda estimate: estimate.score)

    @cached_property
    def risks(self) -> np.ndarray:
        return self._estimated(lambda estimate: estimate.risk)

    @cached_property
    def faults(self) -> np.ndarray:
        return np.array([[_fault(one) if one else SOUND for one in row] for row in self.rows])

    @cached_property
    def untranslated(self) -> np.ndarray:
        return np.array([[bool(one and is_untranslated(one)) for one in row] for row in self.rows])

    @cached_property
    def signals(self) -> np.ndarray:
        texts = [
            [one.segment.target.prose if one and one.estimate else None for one in row] for row in self.rows
        ]
        return choosing.signals(self.scores, choosing.similarities(texts))

    @cached_property
    def comparable(self) -> np.ndarray:
        """The rows in which every engine was judged or left a gap, and one at least was judged."""
        judged = ~np.isnan(self.scores)
        return (judged | self.untranslated).all(axis=1) & judged.any(axis=1)

    def winners(
        self, allowed: np.ndarray | bool = True, weights: Sequence[float] = choosing.WEIGHTS
    ) -> np.ndarray:
        """The first engine where no allowed candidate was judged."""
        return choosing.choose(np.where(allowed, self.signals @ np.array(weights), np.nan), self.faults)

    def ranking(self) -> list[Standing]:
        """A gap or a sure fault counts as a bad segment, since each needs a person."""
        if not self.comparable.any():
            return []
        risks = np.where(self.untranslated | (self.faults >= SURE_FAULT), 1.0, self.risks)
        return rank(risks[self.comparable], np.nan_to_num(self.scores)[self.comparable])

    def _estimated(self, value: Callable[[Estimate], float]) -> np.ndarray:
        return np.array(
            [[value(one.estimate) if one and one.estimate else np.nan for one in row] for row in self.rows]
        )


def is_untranslated(judgement: Judgement) -> bool:
    return judgement.estimate is None and judgement.reasons[0].id == "not-translated"


def _fault(judgement: Judgement) -> int:
    weights = {finding.weight for finding in judgement.findings}
    if "worthless" in weights:
        return WORTHLESS
    if judgement.estimate and ("serious" in weights or lost_a_code(judgement.segment)):
        return SURE_FAULT
    return CHANGED_MEANING if judgement.has_changed_meaning else SOUND
