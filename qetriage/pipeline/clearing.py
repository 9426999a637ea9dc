"""`--clear-scratch`: empties the targets that are not worth editing."""

from dataclasses import replace

from qetriage.formats import Document
from qetriage.judging import notes
from qetriage.judging.judge import JudgedJob
from qetriage.judging.replacing import replace_target
from qetriage.segment import Judgement, Verdict


def clear_scratch(job: JudgedJob, document: Document) -> JudgedJob:
    judgements = [
        _cleared(each) if each.verdict is Verdict.SCRATCH and document.can_replace(position) else each
        for position, each in enumerate(job.judgements)
    ]
    return replace(job, judgements=judgements)


def cleared_earlier(document: Document) -> list[int]:
    return [position for position in document.replacements if not document.segments[position].target.raw]


def _cleared(judgement: Judgement) -> Judgement:
    cleared = replace_target(judgement, (), "cleared")
    return replace(cleared, spans=(), note=notes.with_replacement(cleared))
