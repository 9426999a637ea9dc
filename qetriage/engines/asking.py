"""Gets as many answers from an engine as it gives within the time limit."""

import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from qetriage.engines.answers import KeptAnswers
from qetriage.engines.chat import ChatEngine
from qetriage.engines.command import CommandEngine
from qetriage.engines.engine import Engine, EngineError
from qetriage.engines.settings import EngineSettings
from qetriage.segment import Pair
from qetriage.system.paths import cache_folder

FAILURES_IN_A_ROW = 3
SHORTEST_REAL_KEY = 12  # local servers take a word such as "ollama" as the key


class Question(NamedTuple):
    pair: Pair
    line: str


@dataclass(slots=True)
class Replies:
    answers: dict[Question, str] = field(default_factory=dict)
    failures: dict[Question, str] = field(default_factory=dict)
    kept: set[Question] = field(default_factory=set)  # answered in an earlier run


def ask(questions: Sequence[Question], settings: EngineSettings) -> Replies:
    """Every question ends up among the answers or the failures. Equal questions are asked once."""
    return _Round(settings).run(list(dict.fromkeys(questions)))


class _Round:
    def __init__(self, settings: EngineSettings) -> None:
        self._engine: Engine = CommandEngine(settings) if settings.command else ChatEngine(settings)
        path = cache_folder() / "answers" / "answers.sqlite" if settings.keep_answers else None
        self._kept = KeptAnswers(path, self._engine.identity)
        self._key = settings.key if len(settings.key) >= SHORTEST_REAL_KEY else ""
        self._deadline = time.monotonic() + settings.time_limit
        self._replies = Replies()
        self._lock = threading.Lock()
        self._failed_in_a_row = 0
        self._given_up = ""

    def run(self, questions: Sequence[Question]) -> Replies:
        try:
            batches = iter(list(self._unanswered_batches(questions)))
        except EngineError as error:
            return Replies(failures=dict.fromkeys(questions, str(error)))
        # Daemon threads, and this thread among the workers, let Ctrl-C end a wait at once.
        helpers = [
            threading.Thread(target=self._work, args=[batches], daemon=True)
            for _ in range(self._engine.parallel - 1)
        ]
        for helper in helpers:
            helper.start()
        self._work(batches)
        for helper in helpers:
            helper.join()
        for question in questions:
            if question not in self._replies.answers:
                self._replies.failures.setdefault(question, self._given_up or "the time limit ran out")
        return self._replies

    def _unanswered_batches(self, questions: Sequence[Question]) -> Iterator[tuple[Pair, list[str]]]:
        lines_by_pair: dict[Pair, list[str]] = {}
        for pair, line in questions:
            lines_by_pair.setdefault(pair, []).append(line)
        for pair, lines in lines_by_pair.items():
            kept = self._kept.find(lines, pair)
            self._replies.answers |= {Question(pair, line): answer for line, answer in kept.items()}
            self._replies.kept |= {Question(pair, line) for line in kept}
            rest = [line for line in lines if line not in kept]
            for start in range(0, len(rest), self._engine.batch_size):
                yield pair, rest[start : start + self._engine.batch_size]

    def _work(self, batches: Iterator[tuple[Pair, list[str]]]) -> None:
        while not self._given_up and time.monotonic() < self._deadline:
            with self._lock:
                pair, lines = next(batches, (None, []))
            if pair is None:
                return
            try:
                self._succeed(pair, lines, self._engine.translate(lines, pair, self._deadline))
            except EngineError as error:
                self._fail(pair, lines, error)

    def _succeed(self, pair: Pair, lines: Sequence[str], answers: Sequence[str]) -> None:
        if self._key and any(self._key in answer for answer in answers):
            raise EngineError("its answer held the key", lasting=True)
        by_line = dict(zip(lines, answers, strict=True))
        with self._lock:
            self._failed_in_a_row = 0
            self._replies.answers |= {Question(pair, line): answer for line, answer in by_line.items()}
            self._kept.keep({line: answer for line, answer in by_line.items() if answer}, pair)

    def _fail(self, pair: Pair, lines: Sequence[str], error: EngineError) -> None:
        with self._lock:
            self._replies.failures |= {Question(pair, line): str(error) for line in lines}
            self._failed_in_a_row += not error.own
            if error.lasting or self._failed_in_a_row >= FAILURES_IN_A_ROW:
                self._given_up = str(error)
