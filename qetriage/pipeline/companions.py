"""The files of one command that are checked against each other: those under the same settings."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress

from qetriage.consistency import Line, Survey
from qetriage.errors import InputError
from qetriage.pipeline.inputs import Input, read_input
from qetriage.pipeline.triage import Triage

MOST_SEGMENTS = 100_000


class Companions:
    """Surveys the files in order, as many at a time as it takes to reach MOST_SEGMENTS."""

    def __init__(self, triage: Triage, inputs: Sequence[Input]) -> None:
        self.triage = triage
        self._waiting = deque(inputs)
        self._surveyed: set[Input] = set()
        self._survey: Survey | None = None

    def survey_for(self, item: Input) -> Survey | None:
        """None for a file that is alone, which `Triage` surveys itself."""
        while item not in self._surveyed and self._waiting:
            self._survey_next()
        return self._survey

    def _survey_next(self) -> None:
        self._surveyed, self._survey = set(), None
        if len(self._waiting) == 1:
            self._surveyed.add(self._waiting.pop())
            return
        lines: list[Line] = []
        while self._waiting and len(lines) < MOST_SEGMENTS:
            self._surveyed.add(item := self._waiting.popleft())
            with suppress(InputError, OSError):  # it is reported when its own turn comes
                lines += self.triage.judge.lines(self.triage.open(read_input(item.path)).segments)
        self._survey = self.triage.judge.survey(lines)
