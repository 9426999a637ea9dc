"""The one path from a file's bytes to its flagged copy and its reports. Nothing here prints or writes."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from qetriage import engines, prose
from qetriage.documents import Document, Edit, open_document
from qetriage.guessing import guessed_languages
from qetriage.judge import Advance, Judge
from qetriage.report import Report, build_report, side_files
from qetriage.section import Section
from qetriage.segment import TAG_MARK, Judgement, Replacement, Segment, Tag, Verdict

Targets = Mapping[int, Sequence[str | Tag]]


@dataclass(frozen=True, slots=True)
class Result:
    data: bytes
    judgements: Sequence[Judgement]
    report: Report
    side_files: Mapping[str, bytes]  # by suffix


class Triager(Judge):
    def open(self, data: bytes) -> Document:
        return open_document(data, self.settings.pair)

    def triage(self, data: bytes, name: str, advance: Advance | None = None) -> Result:
        document = self.open(data)
        return self.finish(document, name, self.judge_file(document.segments, advance))

    def finish(
        self,
        document: Document,
        name: str,
        judgements: Sequence[Judgement],
        targets: Targets | None = None,
        *,
        sections: Sequence[Section] = (),
        doubts: Sequence[str] = (),
        flattery: Sequence[float] = (),
    ) -> Result:
        """All that follows `judge_file`.

        `targets` are new texts by position, which the judgements describe. The keywords go to the report.
        """
        settings = self.settings
        cleared = (at for at in document.replacements if not document.segments[at].target.raw)
        judgements, cutoff = self.ration(judgements, cleared)
        judgements = list(map(_telling_of_replacement, judgements))
        targets = dict(targets or {})
        if settings.engine:
            outcome = engines.second_chance(
                judgements,
                settings.engine,
                lambda answers: self._judge_answers(answers, cutoff),
                document.can_replace,
                document.adopt,
            )
            judgements, sections = outcome.judgements, (*sections, outcome.section)
            targets |= outcome.targets
        if settings.clear_scratch:
            for position, judgement in enumerate(judgements):
                if judgement.verdict is Verdict.SCRATCH and document.can_replace(position):
                    judgements[position], targets[position] = _cleared(judgement), []

        edits = {
            position: Edit(judgement.verdict, judgement.note, targets.get(position))
            for position, judgement in enumerate(judgements)
            if position in targets or judgement.verdict.flagged
        }
        data = document.write(edits, settings.states, keep_replacements=True)
        report = build_report(
            name,
            judgements,
            signature=self.signature,
            output_hash=hashlib.sha256(data).hexdigest(),
            model_folder=self.estimator.folder,
            options=settings.report,
            recall=settings.recall,
            sections=(*sections, *guessed_languages(document.segments, judgements)),
            doubts=doubts,
            flattery=flattery,
        )
        return Result(data, judgements, report, side_files(report, settings.report))

    def _judge_answers(self, answers: Sequence[Segment], cutoff: float | None) -> list[Judgement]:
        """By the standard that the whole file was held to, and not by a new budget over these few."""
        judgements = self.judge(answers)
        if cutoff is None:
            return judgements
        return [self.choose(j, j.estimate is not None and j.estimate.risk >= cutoff) for j in judgements]


def _telling_of_replacement(judgement: Judgement) -> Judgement:
    if judgement.note or not judgement.replacement:
        return judgement
    return replace(judgement, note=f"Check: taken from the version of {judgement.replacement.engine}")


def _cleared(judgement: Judgement) -> Judgement:
    segment = judgement.segment
    old_target = judgement.replacement.old_target if judgement.replacement else segment.target.raw
    return replace(
        judgement,
        segment=replace(segment, target=prose.extract("")),
        spans=(),
        note=f"{judgement.note}; the machine translation was removed",
        replacement=Replacement(old_target.replace(TAG_MARK, ""), engine=""),
    )
