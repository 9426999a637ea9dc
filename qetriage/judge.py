"""Segments in, judgements out: the checks, the model and the policy put together."""

import math
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Self, TypeVar

from qetriage import __version__, checks, languages, policy
from qetriage.checks.remembering import run_unless_passed
from qetriage.errors import InputError, UsageError
from qetriage.estimator import load_estimator
from qetriage.estimator.estimating import Estimator
from qetriage.guessing import with_languages
from qetriage.segment import Estimate, Finding, Judgement, Pair, Segment, Translation
from qetriage.settings import Rules, Settings

Advance = Callable[[int], None]
Loaded = TypeVar("Loaded")


class Judge:
    def __init__(self, settings: Settings, estimator: Estimator | None = None) -> None:
        """Without an `estimator`, the one that the settings name is loaded on first need."""
        self.settings = settings
        self._estimators = {self._model_key: estimator} if estimator else {}
        self._read = cache(_read_list)
        self._lists = cache(self._load_lists)
        self._rules_for = lru_cache(maxsize=1024)(settings.rules_for)

    def under(self, settings: Settings) -> Self:
        """The same under other settings, sharing the models that are loaded."""
        other = type(self)(settings)
        other._estimators = self._estimators
        return other

    @property
    def _model_key(self) -> tuple[str, Path | None]:
        return self.settings.model, self.settings.encoder

    @property
    def estimator(self) -> Estimator:
        settings = self.settings
        if self._model_key not in self._estimators:
            estimator = load_estimator(
                settings.model, encoder=settings.encoder, workers=settings.workers, cache=settings.cache
            )
            if settings.cluster:
                from qetriage.cluster import connect

                estimator = connect(settings.cluster, estimator)
            self._estimators[self._model_key] = estimator
        return self._estimators[self._model_key]

    def check_ready(self) -> None:
        """Raises UsageError for a glossary or a list that cannot be read, before any work is spent."""
        for rules in (self._rules_for(Pair("", "")), *(rules for _, rules in self.settings.pairs)):
            self._lists(rules)

    @cached_property
    def signature(self) -> str:
        """The version, the model and the thresholds."""
        settings = self.settings
        parts = [f"qetriage {__version__}", f"model {self.estimator.name} {self.estimator.identity[:12]}"]
        if settings.budget is not None:
            parts.append(f"budget {settings.budget:g}%")
        if settings.recall is not None:
            parts.append(f"recall {settings.recall:g}%")
        parts.append(_spell(settings, set(Rules.model_fields)))
        parts += [
            f"{pair}: {text}"
            for pair, rules in settings.pairs
            if (text := _spell(rules, rules.model_fields_set))
        ]
        return "; ".join(parts)

    def judge(self, segments: Sequence[Segment], advance: Advance | None = None) -> list[Judgement]:
        """Each segment on its own, by the absolute thresholds. `advance` is told of every segment."""
        return self._judge(segments, advance, keyed=())

    def judge_file(self, segments: Sequence[Segment], advance: Advance | None = None) -> list[Judgement]:
        """As `judge`, with what only the whole file shows: its languages, and if it is copies or keys."""
        segments = policy.copies_not_translated(with_languages(segments))
        return self._judge(segments, advance, policy.keyed(segments))

    def ration(
        self, judgements: Sequence[Judgement], cleared: Iterable[int] = ()
    ) -> tuple[list[Judgement], float | None]:
        """Applies a budget or a wanted recall to one file. Also gives the lowest risk that it chose.

        Targets that an earlier run `cleared` have had their share, and must not pass it on to others.
        """
        settings = self.settings
        risks = {place: j.estimate.risk for place, j in enumerate(judgements) if j.estimate}
        risks |= dict.fromkeys(cleared, policy.WORTHLESS.risk)
        if risks and settings.budget is not None:
            chosen = policy.riskiest(risks, settings.budget)
        elif risks and settings.recall is not None:
            from qetriage.reliability.recall import risk_threshold

            threshold = risk_threshold(list(risks.values()), settings.recall, self.estimator.folder)
            chosen = {place for place, risk in risks.items() if risk >= threshold}
        else:
            return list(judgements), None
        rationed = [self.choose(judgement, place in chosen) for place, judgement in enumerate(judgements)]
        return rationed, min((risks[place] for place in chosen), default=math.inf)

    def choose(self, judgement: Judgement, chosen: bool) -> Judgement:
        """Decides again, with `chosen` in place of the threshold of risk."""
        segment, estimate = judgement.segment, judgement.estimate
        if estimate is None:
            return judgement
        new = policy.decide(segment, estimate, judgement.findings, self._rules_for(segment.pair), chosen)
        return replace(new, replacement=judgement.replacement)

    def _judge(
        self, segments: Sequence[Segment], advance: Advance | None, keyed: Container[int]
    ) -> list[Judgement]:
        unchecked = [self._skip_unchecked(segment, place in keyed) for place, segment in enumerate(segments)]
        found = iter(self._check([each for each, skip in zip(segments, unchecked, strict=True) if not skip]))
        screened = [
            skip or self._screen(each, next(found)) for each, skip in zip(segments, unchecked, strict=True)
        ]
        wanted = [
            Translation(segment.source.prose, segment.target.prose)
            for segment, outcome in zip(segments, screened, strict=True)
            if not isinstance(outcome, Judgement)
        ]
        if advance:
            advance(len(segments) - len(wanted))
        estimates = iter(self.estimator.estimate(wanted, advance) if wanted else ())
        return [
            outcome if isinstance(outcome, Judgement) else self._decide(segment, next(estimates), outcome)
            for segment, outcome in zip(segments, screened, strict=True)
        ]

    def _decide(self, segment: Segment, estimate: Estimate, findings: Sequence[Finding]) -> Judgement:
        rules = self._rules_for(segment.pair)
        estimate = policy.allow_for_copies(segment, estimate, findings, self._lists(rules)[0])
        return policy.decide(segment, estimate, findings, rules)

    def _skip_unchecked(self, segment: Segment, is_key: bool) -> Judgement | None:
        reason = policy.skip_reason(segment, self.settings.include)
        if reason not in (None, "no-words"):
            return policy.skipped(segment, reason)
        if is_key:
            return policy.skipped(segment, "no-words", "the source is a key, and no text to compare with")
        return None

    def _check(self, segments: Sequence[Segment]) -> list[list[Finding]]:
        work = [(segment, self._lists(self._rules_for(segment.pair))[0]) for segment in segments]
        return run_unless_passed(work) if self.settings.cache else [checks.run_checks(*each) for each in work]

    def _screen(self, segment: Segment, findings: list[Finding]) -> Judgement | list[Finding]:
        """The judgement if the segment is skipped, or else what the checks found."""
        reason = policy.skip_reason(segment, self.settings.include)
        _, accepted = self._lists(self._rules_for(segment.pair))
        # A table cell in which 2.5 became 25 has no words, and must not slip through.
        if reason and all(finding.weight == "doubtful" for finding in findings):
            return policy.skipped(segment, reason)
        if accepted and accepted.accepts(segment):
            return policy.skipped(segment, "accepted")
        for language in segment.pair:
            if not language:
                return policy.skipped(
                    segment, "language-not-covered", "a language is not named; give --pair", findings
                )
            if not self.estimator.covers(language):
                detail = f"the model does not cover {languages.name(language)}"
                return policy.skipped(segment, "language-not-covered", detail, findings)
        return findings

    def _load_lists(self, rules: Rules) -> tuple[checks.CheckOptions, checks.AcceptList | None]:
        options = checks.CheckOptions(
            disabled=frozenset(rules.disabled_checks),
            glossary=self._read(checks.load_glossary, rules.glossary) or checks.Glossary(),
            do_not_translate=self._read(checks.load_terms, rules.do_not_translate) or (),
        )
        return options, self._read(checks.load_accept_list, rules.accept)


def _read_list(load: Callable[[Path], Loaded], path: Path | None) -> Loaded | None:
    try:
        return load(path) if path else None
    except InputError as error:
        raise UsageError(str(error)) from error


def _spell(rules: Rules, keys: set[str]) -> str:
    """Files go by name alone, since reports are sent on."""
    spelled = []
    for key in (key for key in Rules.model_fields if key in keys):
        match getattr(rules, key):
            case float(number) | int(number):
                spelled.append(f"{key} {number:.3g}")
            case Path(name=name):
                spelled.append(f"{key} {name}")
            case tuple(ids) if ids:
                spelled.append(f"{key} {' '.join(ids)}")
    return ", ".join(spelled)
