"""Decides which flagged segments go to the engine, and which of its answers take a target's place."""

from collections.abc import Sequence
from dataclasses import replace

from qetriage.engines.marks import Marked, is_plain_line, mark
from qetriage.engines.settings import EngineSettings
from qetriage.engines.summary import Attempt, summarise
from qetriage.formats import Document
from qetriage.judging.evidence import Evidence
from qetriage.judging.judge import Judge, JudgedJob
from qetriage.judging.replacing import replace_target
from qetriage.segment import Judgement, Pair, Parts, Reason, Segment, Verdict
from qetriage.text import languages
from qetriage.text.identification import identify

LONGEST_GROWTH = 10  # beyond it an answer is not worth the time of scoring
FOREIGN_LEAD = 15  # in log likelihood
SCORE_NOISE = 5  # points that an answer may lose and still be no worse


def retranslate(job: JudgedJob, document: Document, judge: Judge, settings: EngineSettings) -> JudgedJob:
    """An engine's failure is told in the job's summary, and never raised."""
    attempts: dict[int, Attempt] = {}
    marked: dict[int, Marked] = {}
    for position, judgement in enumerate(job.judgements):
        segment = judgement.segment
        if not judgement.verdict.flagged or segment.origin not in ("mt", "unknown"):
            continue
        if not judgement.estimate:
            attempts[position] = Attempt("no-score")
        elif not (all(map(languages.is_plain_tag, segment.pair)) and settings.serves(segment.pair)):
            attempts[position] = Attempt("other-pair")
        elif document.can_replace(position) and (source := mark(segment.source)):
            marked[position] = source
        else:
            attempts[position] = Attempt("not-replaceable")
    answers = _collect(marked, job.judgements, settings, attempts)

    offers = [
        replace_target(Evidence(job.judgements[position].segment), parts, "retranslated", settings.label)
        for position, parts in answers.items()
    ]
    offered = [offer.segment for offer in offers]
    evidence = (
        replace(found, replacement=offer.replacement)
        for offer, found in zip(offers, judge.assess(offered), strict=True)
    )
    judgements, misdirected = list(job.judgements), _pairs_in_another_language(offered)
    # By the standard that the whole file was held to, and not by a new budget over these few.
    for (position, parts), new in zip(answers.items(), judge.decide(evidence, job.cutoff), strict=True):
        attempt = _weigh(judgements[position], new, settings.margin, new.segment.pair in misdirected)
        if attempt.result == "replaced" and document.adopt(position, parts) is None:
            attempt = Attempt("unwritable", attempt.scores)
        attempts[position] = replace(attempt, kept=attempts[position].kept)
        if attempt.result == "replaced":
            judgements[position] = new
    section = summarise(dict(sorted(attempts.items())), settings)
    return replace(job, judgements=judgements, sections=(*job.sections, section))


def _collect(
    marked: dict[int, Marked],
    judgements: Sequence[Judgement],
    settings: EngineSettings,
    attempts: dict[int, Attempt],
) -> dict[int, Parts]:
    """The answers that could be written into the file. What became of each question goes into `attempts`."""
    # The settings import this package, and need no HTTP.
    from qetriage.asking.completions import without_thoughts
    from qetriage.asking.rounds import Question, ask
    from qetriage.engines.chat import ChatEngine
    from qetriage.engines.command import CommandEngine

    questions = {at: Question(judgements[at].segment.pair, source.line) for at, source in marked.items()}
    engine = CommandEngine(settings) if settings.command else ChatEngine(settings)
    replies = ask(list(questions.values()), engine, settings)
    offers = {}
    for position, question in questions.items():
        answer, kept = replies.answers.get(question), question in replies.kept
        # A command's answers, and those that 0.1.0 kept, may still have them.
        answer = answer and without_thoughts(answer, question.text)
        if answer is None:
            attempts[position] = Attempt("no-answer", cause=replies.failures[question])
        elif not is_plain_line(answer) or len(answer) > LONGEST_GROWTH * max(len(question.text), 20):
            attempts[position] = Attempt("not-a-translation", kept=kept)
        elif parts := marked[position].restore(answer):
            offers[position] = parts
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
    guess = identify(" ".join(dict.fromkeys(own)))
    needed = FOREIGN_LEAD * (2 if languages.are_close(guess.language, language) else 1)
    return bool(own) and guess.lead_over(language) >= needed


def _weigh(old: Judgement, new: Judgement, margin: float, misdirected: bool) -> Attempt:
    if misdirected:
        return Attempt("wrong-language")
    if not (old.estimate and new.estimate):
        return Attempt("not-a-translation")
    scores = old.estimate.score, new.estimate.score
    before, after = _faults(old), _faults(new)
    is_useful = new.verdict is not Verdict.SCRATCH and new.segment.target.raw != old.segment.target.raw
    if is_useful and after < before and _is_no_worse(old, new, scores):
        return Attempt("replaced", scores)
    if faults := after if new.has_sure_fault else after - before:
        return Attempt("failed-checks", scores, ", ".join(sorted({fault.id for fault in faults})))
    return Attempt("replaced" if is_useful and scores[1] - scores[0] >= margin else "not-better", scores)


def _faults(judgement: Judgement) -> set[Reason]:
    """The sure ones, and a changed meaning however it is worded."""
    sure = {Reason(each.id, each.message) for each in judgement.findings if each.weight != "doubtful"}
    return sure | {Reason("meaning-changed", "")} if judgement.has_changed_meaning else sure


def _is_no_worse(old: Judgement, new: Judgement, scores: tuple[float, float]) -> bool:
    """No rule has a new doubt, and the model thinks about as well of it."""
    if not {each.id for each in new.findings} <= {each.id for each in old.findings}:
        return False
    # A meaning is not mended by slipping just under the threshold.
    before, after = (each.estimate.change_risk if each.estimate else 0 for each in (old, new))
    if old.has_changed_meaning and not new.has_changed_meaning and after > before / 2:
        return False
    return scores[1] >= scores[0] - (0 if new.verdict.flagged else SCORE_NOISE)
