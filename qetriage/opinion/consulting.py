"""Chooses the segments that need a second opinion, and adds it to their judgements."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from qetriage.judging.judge import Judge, JudgedJob
from qetriage.opinion.objections import flag
from qetriage.opinion.questions import write_question
from qetriage.opinion.settings import OpinionSettings
from qetriage.opinion.summary import Opinion, summarise
from qetriage.segment import Judgement, Verdict


def with_second_opinion(
    job: JudgedJob, judge: Judge, settings: OpinionSettings, *, in_order: bool
) -> JudgedJob:
    """A failure is told in the job's summary, and never raised.

    Segments that are not `in_order`, such as a table's rows, have no neighbours.
    """
    # The settings import this package, and need no HTTP.
    from qetriage.asking.rounds import Question, ask
    from qetriage.opinion.critic import MOST_ERRORS, Critic, objections

    before = job.judgements
    segments = dict(enumerate(each.segment for each in before))
    questions: dict[int, Question] = {}
    distinct: set[Question] = set()
    opinions: dict[int, Opinion] = {}
    for at in _riskiest_first(before, settings.all):
        segment = segments[at]
        neighbours = (segments.get(at - 1), segments.get(at + 1)) if in_order else ()
        lists = judge.lists_for(segment.pair).check_options
        question = Question(segment.pair, write_question(segment, neighbours, lists))
        # Kept answers count towards the cap, or each rerun would pay for the next segments.
        if question in distinct or len(distinct) != settings.cap:
            distinct.add(question)
            questions[at] = question
        else:
            opinions[at] = Opinion("over-the-cap")

    critic = Critic(settings)
    replies = ask(list(questions.values()), critic, settings)
    answers = {question: json.loads(answer) for question, answer in replies.answers.items()}
    revised = list(before)
    for at, question in questions.items():
        if question not in answers:
            opinions[at] = Opinion("no-answer", cause=replies.failures[question])
            continue
        errors = answers[question]["errors"]
        found = list(objections(errors, segments[at]))
        named = tuple(dict.fromkeys(found))[:MOST_ERRORS]
        if grave := tuple(each for each in named if each.span.severity != "minor"):
            revised[at] = flag(before[at], grave)
        result = ("confirmed" if before[at].verdict.flagged else "flagged") if grave else "no-major-error"
        opinions[at] = Opinion(result, named, dropped=len(errors) - len(found))

    tokens = sum((Counter(answer["tokens"]) for answer in answers.values()), critic.wasted_tokens)
    section = summarise(dict(sorted(opinions.items())), segments, tokens, settings)
    return replace(job, judgements=revised, sections=(*job.sections, section))


def _riskiest_first(judgements: Sequence[Judgement], everything: bool) -> list[int]:
    risks = {
        at: each.estimate.risk
        for at, each in enumerate(judgements)
        if each.estimate
        and not each.approved
        and (everything or not (each.verdict is Verdict.GOOD or each.has_sure_fault))
    }
    return sorted(risks, key=lambda at: -risks[at])
