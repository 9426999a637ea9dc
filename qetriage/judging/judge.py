"""The checks, the model and the user's rules put together."""

import math
from collections.abc import Callable, Collection, Container, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from qetriage.checks import run_checks
from qetriage.checks.untranslated import translatable
from qetriage.consistency import Line, Survey, survey
from qetriage.estimator.protocol import Estimator
from qetriage.judging import notes, skips
from qetriage.judging.across import line_of, with_findings
from qetriage.judging.budget import apply_budget
from qetriage.judging.estimates import estimates_of
from qetriage.judging.evidence import Evidence
from qetriage.judging.file_languages import with_languages
from qetriage.judging.lists import Lists
from qetriage.judging.remembering import with_memory
from qetriage.judging.rules import JudgeOptions
from qetriage.judging.verdicts import WORTHLESS, bounded_estimate, decide
from qetriage.section import Section
from qetriage.segment import Judgement, Pair, Reason, Segment
from qetriage.system.terminal import Advance
from qetriage.text import keys, prose


@dataclass(frozen=True, slots=True)
class JudgedJob:
    judgements: Sequence[Judgement]  # by position in the document
    cutoff: float | None = None  # the lowest risk that a budget flagged
    sections: tuple[Section, ...] = ()  # what the stages so far have to say in the summary


class Judge:
    def __init__(
        self, options: JudgeOptions, lists_for: Callable[[Pair], Lists], estimator: Estimator
    ) -> None:
        self.options, self.estimator = options, estimator
        self.lists_for = lists_for
        self._rules_for = lru_cache(maxsize=1024)(options.rules_for)

    def assess(self, segments: Sequence[Segment], advance: Advance | None = None) -> list[Evidence]:
        """For segments that have nothing to do with each other. `advance` is told of every one."""
        return self._estimate(self._remember(self._check(self._in_syntax(segments)), self.estimator), advance)

    def assess_job(self, segments: Sequence[Segment], advance: Advance | None = None) -> list[Evidence]:
        """As `assess`, with what only the whole job shows: its languages, and if it is copies or keys."""
        return self._estimate(self._remember(self._check_job(segments), self.estimator), advance)

    def lines(self, segments: Sequence[Segment]) -> list[Line]:
        """What one file brings to the `survey` of several. Nothing is scored."""
        return list(filter(None, map(line_of, self._remember(self._check_job(segments)))))

    def survey(self, lines: Iterable[Line]) -> Survey:
        return survey(lines, self.estimator, self._disabled)

    def across(self, job: JudgedJob, evidence: Sequence[Evidence], found: Survey | None = None) -> JudgedJob:
        """Adds what the checks across the job find, or have `found` across several files.

        They see the targets as they will be written, so that a second run finds the same.
        """
        lines = [
            line_of(old if new.segment is old.segment else self._remember(self._check([new.segment]))[0])
            for old, new in zip(evidence, job.judgements, strict=True)
        ]
        found = self.survey(filter(None, lines)) if found is None else found
        judgements = [
            with_findings(each, found[line]) if line and line in found else each
            for each, line in zip(job.judgements, lines, strict=True)
        ]
        return replace(job, judgements=judgements)

    def decide(self, evidence: Iterable[Evidence], cutoff: float | None = None) -> list[Judgement]:
        """Each on its own, by the thresholds or else by the `cutoff` of the job that they are to join."""

        def is_chosen(each: Evidence) -> bool | None:
            if cutoff is None or not (estimate := bounded_estimate(each)):
                return None
            return estimate.risk >= cutoff

        return [decide(each, self._rules_for(each.segment.pair), is_chosen(each)) for each in evidence]

    def decide_job(self, evidence: Sequence[Evidence], cleared: Iterable[int] = ()) -> JudgedJob:
        """As `decide`, under the budget or the wanted recall if there is one.

        Targets that an earlier run `cleared` have had their share, and must not pass it on to others.
        """
        risks = {
            at: estimate.risk for at, each in enumerate(evidence) if (estimate := bounded_estimate(each))
        }
        risks |= dict.fromkeys(cleared, WORTHLESS.risk)
        chosen = apply_budget(risks, self.options, self.estimator.folder)
        if chosen is None:
            return JudgedJob(self.decide(evidence))
        judgements = [
            decide(each, self._rules_for(each.segment.pair), at in chosen) for at, each in enumerate(evidence)
        ]
        return JudgedJob(judgements, cutoff=min((risks[at] for at in chosen), default=math.inf))

    def _in_syntax(self, segments: Sequence[Segment]) -> list[Segment]:
        return [prose.in_syntax(each, self._rules_for(each.pair).syntax) for each in segments]

    def _disabled(self, pair: Pair) -> Collection[str]:
        return self.lists_for(pair).check_options.disabled

    def _remember(self, evidence: Sequence[Evidence], estimator: Estimator | None = None) -> list[Evidence]:
        return with_memory(evidence, lambda pair: self.lists_for(pair).memory, self._disabled, estimator)

    def _check_job(self, segments: Sequence[Segment]) -> list[Evidence]:
        segments = with_languages(self._in_syntax(segments))
        return self._check(segments, skips.keyed(segments), skips.mass_copies(segments))

    def _check(
        self, segments: Sequence[Segment], keyed: Container[int] = (), copies: Container[int] = ()
    ) -> list[Evidence]:
        return [
            self._check_one(segment, at in keyed or keys.has_key(segment), at in copies)
            for at, segment in enumerate(segments)
        ]

    def _check_one(self, segment: Segment, is_key: bool, among_copies: bool) -> Evidence:
        reason = skips.skip_reason(segment, self.options.include)
        if reason and reason != "no-words":
            return Evidence(segment, notes.skipped(reason))
        if keys.is_credits(segment):
            return Evidence(segment, notes.SOURCE_IS_KEY)
        lists = self.lists_for(segment.pair)
        accepted = lists.accepted.accepts(segment)
        if among_copies and not accepted:
            marked = segment.stage == "untranslated"
            return Evidence(segment, notes.skipped("not-translated") if marked else notes.MOSTLY_COPIES)
        findings = tuple(run_checks(segment, lists.check_options))
        # A table cell in which 2.5 became 25 has no words, and must not slip through.
        if reason and all(finding.weight == "doubtful" for finding in findings):
            return Evidence(segment, notes.skipped(reason), findings)
        if accepted:
            return Evidence(segment, notes.skipped("accepted"), findings)
        if is_key:
            findings = tuple(each for each in findings if skips.holds_without_source(each, segment))
            return Evidence(segment, notes.SOURCE_IS_KEY, findings)
        only_names = skips.is_copy(segment) and not any(
            map(str.isalpha, translatable(segment.source.prose, lists.check_options))
        )
        return Evidence(segment, self._uncovered(segment), findings, nothing_to_translate=only_names)

    def _uncovered(self, segment: Segment) -> Reason | None:
        for language in segment.pair:
            if not (language and self.estimator.covers(language)):
                return notes.not_covered(language)
        return None

    def _estimate(self, evidence: Sequence[Evidence], advance: Advance | None) -> list[Evidence]:
        wanted = [each.segment for each in evidence if not each.skip]
        if advance:
            advance(len(evidence) - len(wanted))
        estimates = iter(estimates_of(wanted, self.estimator, advance))
        for_meaning = self.estimator.reads_meaning
        return [
            each if each.skip else replace(each, estimate=next(estimates), read_for_meaning=for_meaning)
            for each in evidence
        ]
