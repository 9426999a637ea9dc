"""Decides which flagged segments go to the engine, and which of its answers take a target's place."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from qetriage import languages
from qetriage.engines.marks import Marked, Parts, is_plain_line, mark
from qetriage.engines.settings import EngineSettings
from qetriage.engines.summary import Attempt, summarise
from qetriage.section import Section
from qetriage.segment import Judgement, Pair, Replacement, Segment, Verdict

Judge = Callable[[Sequence[Segment]], list[Judgement]]

LONGEST_GROWTH = 10  # beyond it an answer is not worth the time of scoring
FOREIGN_LEAD = 15  # in log likelihood
# A file names its own languages, and they reach a command line or a prompt.
_LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{1,8}){0,4}")


@dataclass(frozen=True, slots=True)
class Outcome:
    judgements: list[Judgement]
    targets: dict[int, Parts]  # the new ones, by position
    section: Section


def second_chance(
    judgements: Sequence[Judgement],
    settings: EngineSettings,
    judge: Judge,
    can_replace: Callable[[int], bool],
    adopt: Callable[[int, Parts], object],
) -> Outcome:
    """An engine's failure is told in the outcome's section, and never raised."""
    attempts: dict[int, Attempt] = {}
    marked: dict[int, Marked] = {}
    for position, judgement in enumerate(judgements):
        segment = judgement.segment
        if not judgement.verdict.flagged or segment.origin not in ("mt", "unknown"):
            continue
        if not (all(map(_LANGUAGE_TAG.fullmatch, segment.pair)) and settings.serves(segment.pair)):
            attempts[position] = Attempt("other-pair")
        elif can_replace(position) and (source := mark(segment.source)):
            marked[position] = source
        else:
            attempts[position] = Attempt("not-replaceable")
    offers = _collect(marked, judgements, settings, attempts)

    final, targets = list(judgements), {}
    offered = [segment for segment, _ in offers.values()]
    misdirected = _pairs_in_another_language(offered)
    for (position, (segment, parts)), new in zip(
        offers.items(), judge(offered) if offers else (), strict=True
    ):
        old = judgements[position]
        attempt = _weigh(old, new, settings.margin, segment.pair in misdirected)
        if attempt.result == "replaced" and adopt(position, parts) is None:
            attempt = Attempt("unwritable", attempt.scores)
        attempts[position] = replace(attempt, kept=attempts[position].kept)
        if attempt.result == "replaced":
            final[position], targets[position] = _replaced(old, new, settings.label), parts
    return Outcome(final, targets, summarise(dict(sorted(attempts.items())), settings))


def _collect(
    marked: dict[int, Marked],
    judgements: Sequence[Judgement],
    settings: EngineSettings,
    attempts: dict[int, Attempt],
) -> dict[int, tuple[Segment, Parts]]:
    """The answers that could be written into the file. What became of each question goes into `attempts`."""
    from qetriage.engines.asking import Question, ask  # settings import this package, and need no HTTP

    questions = {at: Question(judgements[at].segment.pair, source.line) for at, source in marked.items()}
    replies = ask(list(questions.values()), settings)
    offers = {}
    for position, question in questions.items():
        answer, kept = replies.answers.get(question), question in replies.kept
        if answer is None:
            attempts[position] = Attempt("no-answer", cause=replies.failures[question])
        elif not is_plain_line(answer) or len(answer) > LONGEST_GROWTH * max(len(question.line), 20):
            attempts[position] = Attempt("not-a-translation", kept=kept)
        elif restored := marked[position].restore(answer):
            parts, target = restored
            segment = replace(
                judgements[position].segment,
                target=target,
                origin="mt",
                engine=settings.label,
                marked_as_copy=False,
            )
            offers[position] = segment, parts
            attempts[position] = Attempt("not-better", kept=kept)
        else:
            attempts[position] = Attempt("codes-lost", kept=kept)
    return offers


def _pairs_in_another_language(offered: Sequence[Segment]) -> set[Pair]:
    """A short answer does not show that a command translates into the wrong language, but all of them do."""
    by_pair: dict[Pair, list[Segment]] = {}
    for segment in offered:
        by_pair.setdefault(segment.pair, []).append(segment)
    return {pair for pair, answers in by_pair.items() if _is_foreign(answers, pair.target)}


def _is_foreign(answers: Sequence[Segment], language: str) -> bool:
    """Words that were taken over from the source say nothing of the language."""
    own: list[str] = []
    for answer in answers:
        copied = set(answer.source.prose.casefold().split())
        own += (word for word in answer.target.prose.split() if word.casefold() not in copied)
    guess = languages.identify(" ".join(dict.fromkeys(own)))
    needed = FOREIGN_LEAD * (2 if languages.are_close(guess.language, language) else 1)
    return bool(own) and guess.lead_over(language) >= needed


def _weigh(old: Judgement, new: Judgement, margin: float, misdirected: bool) -> Attempt:
    if misdirected:
        return Attempt("wrong-language")
    if not (old.estimate and new.estimate):
        return Attempt("not-a-translation")
    scores = old.estimate.score, new.estimate.score
    if faults := {finding.id for finding in new.findings if finding.weight != "doubtful"}:
        return Attempt("failed-checks", scores, ", ".join(sorted(faults)))
    is_useful = new.verdict is not Verdict.SCRATCH and new.segment.target.raw != old.segment.target.raw
    return Attempt("replaced" if is_useful and scores[1] - scores[0] >= margin else "not-better", scores)


def _replaced(old: Judgement, new: Judgement, engine: str) -> Judgement:
    told = f"the flagged target was replaced by this one from {engine}, which scores higher"
    note = f"Check or retranslate: {told} but may be wrong too" if new.verdict.flagged else f"Check: {told}"
    return replace(new, note=note, replacement=Replacement(old.segment.target.prose, engine))
