"""Gets as many answers as a respondent gives within the time limit."""

from collections.abc import Iterator, Sequence
from concurrent.futures import wait
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import NamedTuple

import anyio
from anyio.from_thread import start_blocking_portal

from qetriage.asking.answers import KeptAnswers
from qetriage.asking.respondent import NoAnswer, Respondent
from qetriage.asking.settings import AskingSettings
from qetriage.segment import Pair
from qetriage.system.paths import cache_folder

SHORTEST_REAL_KEY = 12  # local servers take a word such as "ollama" as the key

Batch = tuple[Pair, list[str]]


class Question(NamedTuple):
    pair: Pair
    text: str


@dataclass(slots=True)
class Replies:
    answers: dict[Question, str] = field(default_factory=dict)
    failures: dict[Question, str] = field(default_factory=dict)
    kept: set[Question] = field(default_factory=set)  # answered in an earlier run


def ask(questions: Sequence[Question], respondent: Respondent, settings: AskingSettings) -> Replies:
    """Every question ends up among the answers or the failures. Equal questions are asked once."""
    # In a thread of its own, since the caller may be inside an event loop, as in a notebook.
    with start_blocking_portal() as portal:
        replies = portal.start_task_soon(_Round(respondent, settings).run, list(dict.fromkeys(questions)))
        while not replies.done():
            wait([replies], timeout=0.2)  # on Windows, Ctrl-C does not end a wait
        return replies.result()


class _Round:
    def __init__(self, respondent: Respondent, settings: AskingSettings) -> None:
        self._respondent = respondent
        path = cache_folder() / "answers" / "answers.sqlite" if settings.keep_answers else None
        self._kept = KeptAnswers(path, respondent.identity)
        self._key = settings.key if len(settings.key) >= SHORTEST_REAL_KEY else ""
        self._time_limit = settings.time_limit
        self._replies = Replies()
        self._failed_in_a_row = 0
        self._why_ended = "the time limit ran out"

    async def run(self, questions: Sequence[Question]) -> Replies:
        try:
            batches = iter(list(self._unanswered_batches(questions)))
        except NoAnswer as error:
            return Replies(failures=dict.fromkeys(questions, str(error)))
        async with aclosing(self._respondent), anyio.create_task_group() as workers:
            workers.cancel_scope.deadline = anyio.current_time() + self._time_limit
            for _ in range(self._respondent.parallel):
                workers.start_soon(self._work, batches, workers.cancel_scope)
        for question in questions:
            if question not in self._replies.answers:
                self._replies.failures.setdefault(question, self._why_ended)
        return self._replies

    def _unanswered_batches(self, questions: Sequence[Question]) -> Iterator[Batch]:
        texts_by_pair: dict[Pair, list[str]] = {}
        for pair, text in questions:
            texts_by_pair.setdefault(pair, []).append(text)
        for pair, texts in texts_by_pair.items():
            kept = self._kept.find(texts, pair)
            self._replies.answers |= {Question(pair, text): answer for text, answer in kept.items()}
            self._replies.kept |= {Question(pair, text) for text in kept}
            rest = [text for text in texts if text not in kept]
            for start in range(0, len(rest), self._respondent.batch_size):
                yield pair, rest[start : start + self._respondent.batch_size]

    async def _work(self, batches: Iterator[Batch], everyone: anyio.CancelScope) -> None:
        for pair, texts in batches:
            await anyio.lowlevel.checkpoint()
            try:
                self._succeed(pair, texts, await self._respondent.answer(texts, pair))
            except NoAnswer as error:
                self._replies.failures |= {Question(pair, text): str(error) for text in texts}
                self._failed_in_a_row = 0 if error.own else self._failed_in_a_row + 1
                if error.lasting or self._failed_in_a_row >= self._respondent.patience:
                    self._why_ended = str(error)
                    everyone.cancel()

    def _succeed(self, pair: Pair, texts: Sequence[str], answers: Sequence[str]) -> None:
        if self._key and any(self._key in answer for answer in answers):
            raise NoAnswer("its answer held the key", lasting=True)
        by_text = dict(zip(texts, answers, strict=True))
        self._failed_in_a_row = 0
        self._replies.answers |= {Question(pair, text): answer for text, answer in by_text.items()}
        self._kept.keep({text: answer for text, answer in by_text.items() if answer}, pair)
