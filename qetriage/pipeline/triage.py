"""The one path from a file's bytes to its flagged copy and its reports. Nothing here prints or writes."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from qetriage.consistency import Survey
from qetriage.engines import retranslate
from qetriage.formats import Document, Edit, open_document
from qetriage.judging.evidence import Evidence
from qetriage.judging.file_languages import guessed_languages
from qetriage.judging.judge import Judge, JudgedJob
from qetriage.judging.lists_summary import lists_read
from qetriage.opinion import with_second_opinion
from qetriage.pipeline.clearing import clear_scratch, cleared_earlier
from qetriage.pipeline.signature import signature
from qetriage.report import Report, build_report, side_files
from qetriage.report.wording import plural
from qetriage.section import Section
from qetriage.segment import Judgement, Segment, Verdict
from qetriage.settings import Settings
from qetriage.system.terminal import Advance, Progress, no_progress

# Changes the evidence before anything is decided, as `pick` does, and says so in a section of the summary.
Revise = Callable[[Document, list[Evidence]], tuple[list[Evidence], Section]]


@dataclass(frozen=True, slots=True)
class TriageResult:
    data: bytes
    judgements: Sequence[Judgement]
    report: Report
    side_files: Mapping[str, bytes]  # by suffix


@dataclass(frozen=True, slots=True)
class Triage:
    """Made by `factory.make_triage`."""

    settings: Settings
    judge: Judge

    def run(
        self,
        data: bytes,
        name: str,
        progress: Progress = no_progress,
        revise: Revise | None = None,
        survey: Survey | None = None,
    ) -> TriageResult:
        """`survey` is that of all the files with which this one is checked."""
        document = self.open(data)
        evidence = self.judge.assess_job(document.segments, progress(len(document.segments)))
        sections = []
        if revise:
            evidence, section = revise(document, evidence)
            sections.append(section)
        job = self._decide(evidence, document)
        if self.settings.engine:
            job = retranslate(job, document, self.judge, self.settings.engine)
        if self.settings.clear_scratch:
            job = clear_scratch(job, document)
        job = self.judge.across(job, evidence, survey)
        edits = _edits(job, self.settings.annotate)
        flagged = document.write(edits, self.settings.states, keep_replacements=True)
        sections += (*job.sections, *guessed_languages(document.segments, job.judgements))
        sections += _left_the_build(document.withdrawn(edits, self.settings.states))
        sections += lists_read(self.judge, (each.segment for each in job.judgements))
        report = self._report(name, job, flagged, sections)
        return TriageResult(flagged, job.judgements, report, side_files(report, self.settings.report))

    def check(self, data: bytes, progress: Progress = no_progress, survey: Survey | None = None) -> JudgedJob:
        """`run` as far as the verdicts."""
        document = self.open(data)
        evidence = self.judge.assess_job(document.segments, progress(len(document.segments)))
        return self.judge.across(self._decide(evidence, document), evidence, survey)

    def score(self, segments: Sequence[Segment], advance: Advance | None = None) -> JudgedJob:
        """`check` for segments that come in no file, and have nothing to do with each other."""
        return self._decide(self.judge.assess(segments, advance))

    def open(self, data: bytes) -> Document:
        return open_document(data, self.settings.pair)

    def _decide(self, evidence: Sequence[Evidence], document: Document | None = None) -> JudgedJob:
        job = self.judge.decide_job(evidence, cleared_earlier(document) if document else ())
        if self.settings.opinion:
            return with_second_opinion(job, self.judge, self.settings.opinion, in_order=document is not None)
        return job

    def _report(self, name: str, job: JudgedJob, flagged: bytes, sections: Sequence[Section]) -> Report:
        return build_report(
            name,
            job.judgements,
            signature=signature(self.settings, self.judge.estimator),
            output_hash=hashlib.sha256(flagged).hexdigest(),
            model_folder=self.judge.estimator.folder,
            options=self.settings.report,
            recall=self.settings.recall,
            sections=sections,
        )


def _edits(job: JudgedJob, annotate: bool) -> dict[int, Edit]:
    edits = {}
    for position, each in enumerate(job.judgements):
        is_approved_work = each.segment.origin in ("human", "memory-match")
        if each.replacement or (each.verdict.flagged and not is_approved_work):
            target = each.replacement.parts if each.replacement else None
            edits[position] = Edit(each.verdict, each.note, target, only_a_doubt=not each.has_sure_fault)
        elif each.note and (annotate or not is_approved_work):
            edits[position] = Edit(Verdict.POST_EDIT, each.note, is_advice=True)
    return edits


def _left_the_build(count: int | None) -> list[Section]:
    if count is None:
        return []
    sentence = (
        f"{plural(count, 'string')} left the build: msgfmt leaves out entries that are fuzzy or empty."
        if count
        else "No string left the build: no live entry was made fuzzy."
    )
    return [Section("catalogue", "Catalogue", (sentence,), {"left_the_build": count})]
