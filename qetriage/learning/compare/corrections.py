"""Tells an edit that corrected the meaning from one of style, grammar or punctuation."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from qetriage.consistency.meaning import RISK_GAP, UNRELATED, Fit, Versions, by_words, fits, own_words
from qetriage.errors import ModelError
from qetriage.estimator import SHIPPED
from qetriage.estimator.protocol import Estimator
from qetriage.learning.compare.comparison import ReturnedSegment
from qetriage.pipeline.factory import ModelChoice, load_model
from qetriage.segment import Translation
from qetriage.settings import load_settings
from qetriage.system.terminal import say

# A word that matches the source nearly as well as the translator's own is taken for its synonym.
SYNONYM = 0.9
_NUMBER = re.compile(r"\d(?:[.,\s]?\d)*")


def with_corrections(
    outcomes: Sequence[ReturnedSegment], signature: str, flags: Mapping[str, Any]
) -> tuple[list[ReturnedSegment], str | None]:
    """Also names the model that was asked: the one in `flags`, or a shipped one that made the report."""
    edits = [
        Versions(each.machine, each.edited, each.entries[0].target_language, each.source) for each in outcomes
    ]
    model = flags.get("model") or next((name for name in SHIPPED if f"; model {name} " in signature), None)
    settings = load_settings(None, flags)
    estimator = (
        load_model(ModelChoice(model, settings.encoder, settings.workers, settings.cache, None))
        if model
        else None
    )
    try:
        corrected = meaning_corrected(edits, estimator)
    except ModelError as error:
        if "model" in flags:
            raise
        say(str(error))
        estimator, corrected = None, meaning_corrected(edits, None)
    marked = [
        replace(each, meaning_corrected=answer) for each, answer in zip(outcomes, corrected, strict=True)
    ]
    return marked, estimator.name if estimator else None


def meaning_corrected(edits: Sequence[Versions], estimator: Estimator | None) -> list[bool]:
    """Each is the machine's text, then the translator's. Without a model, any other content word counts."""
    answers = {each: _has_other_number(each) or by_words(each) for each in edits}
    if estimator is None:
        return [answers[each] is not False for each in edits]
    reworded = [each for each, answer in answers.items() if answer is None]
    answers |= {
        each: _is_closer(each, fit) for each, fit in zip(reworded, fits(reworded, estimator), strict=True)
    }
    rest = [each for each, answer in answers.items() if not answer and each.first != each.second]
    estimates = estimator.estimate([Translation(each.other_side, text) for each in rest for text in each[:2]])
    for each, before, after in zip(rest, estimates[::2], estimates[1::2], strict=True):
        answers[each] = before.risk - after.risk >= RISK_GAP
    return [bool(answers[each]) for each in edits]


def _has_other_number(edit: Versions) -> bool:
    """A number that is only written otherwise, in words or with other separators, is the same."""
    before, after = ([re.sub(r"\D", "", number) for number in _NUMBER.findall(text)] for text in edit[:2])
    return bool(set(before) - set(after) and set(after) - set(before))


def _is_closer(edit: Versions, fit: Fit) -> bool:
    taken_out, put_in = own_words(edit)
    if put_in and not taken_out:  # an omission, if the source has these words
        return fit.second >= UNRELATED * fit.first
    return fit.first < SYNONYM * fit.second
