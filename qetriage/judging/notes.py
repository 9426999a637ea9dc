"""The wording of every note and skip. Only a finding brings its own message.

A note is one line, opens with what to do, and claims no more than we know.
"""

from collections.abc import Sequence

from qetriage import consistency, memory
from qetriage.checks.wording import words
from qetriage.checks.words import fold
from qetriage.consistency.contrasts import is_negated
from qetriage.judging.rules import Rules
from qetriage.segment import (
    NOTABLE_CHANGE_RISK,
    Change,
    ErrorKind,
    Estimate,
    Finding,
    Judgement,
    Reason,
    Replacement,
    Segment,
    SkipReason,
    Span,
    Verdict,
)
from qetriage.system.terminal import one_line
from qetriage.text import languages

MOST_QUOTES = 5
LONGEST_QUOTE = 40
MOST_FINDINGS = 4
# Pointing at nearly every word points at none.
MOST_OF_THE_TEXT = 0.7
WORTH_A_DOUBT = 0.25
PROBABLE = 0.55  # below this the odds read "5 in 10"

# Doubts that name a term or a wording, which a translator can act on. The others stay in the report.
ADVICE = frozenset({"glossary", "forbidden-term", "do-not-translate", *consistency.IDS, *memory.IDS})
_DOUBTFUL = ". Doubtful: "

_ACTIONS = {
    "probably-wrong": "Retranslate",
    "may-be-wrong": "Check or retranslate",
    "chosen-for-review": "Check",
    "meaning-changed": "Check the meaning",
}
_CHANGES: dict[Change | None, str] = {
    "negation": "a negation seems to be lost or added",
    "opposite": "it seems to say the opposite",
    "modal": "how binding or certain it is seems to have changed",
    "roles": "two things seem to have changed places",
    "word": "a word seems to mean something else",
    "name": "a name seems to differ",
    "number": "an amount seems to differ",
    "omission": "something seems to be left out",
    "addition": "something seems to be added",
    None: "it seems to say something else",
}
_KINDS: dict[ErrorKind, str] = {
    "omission": "something seems to be left out",
    "addition": "something seems to be added",
    "mistranslation": "the meaning seems to differ",
    "untranslated": "some of it seems untranslated",
    "fluency": "the wording seems faulty",
}
_SKIPS: dict[SkipReason, str] = {
    "locked": "locked, or not to be translated",
    "human": "a person typed, edited or confirmed it",
    "memory-match": "it came from a translation memory",
    "not-translated": "not translated yet",
    "no-words": "it has no words",
    "accepted": "it is on the accept list",
}
SOURCE_IS_KEY = Reason("no-words", "the source is a key, and no text to compare with")
MOSTLY_COPIES = Reason("not-translated", "a copy of the source, in a file that is mostly copies")


def skipped(reason: SkipReason) -> Reason:
    return Reason(reason, _SKIPS[reason])


def not_covered(language: str) -> Reason:
    if not language:
        return Reason("language-not-covered", "a language is not named; give --pair")
    return Reason("language-not-covered", f"the model does not cover {languages.name(language)}")


def is_beyond_model(reason: Reason) -> bool:
    """The segment is ours to judge, and only the rules can."""
    return reason == SOURCE_IS_KEY or reason.id == "language-not-covered"


def model_reasons(segment: Segment, estimate: Estimate, verdict: Verdict, rules: Rules) -> list[Reason]:
    """Why the model flags a segment: how sure it is, then the kind of error if it can tell."""
    if verdict is Verdict.SCRATCH:
        first = Reason("probably-worthless", _worthless(estimate.worthless_risk))
    elif estimate.risk > PROBABLE:
        first = Reason("probably-wrong", f"probably wrong ({_odds(estimate.risk)})")
    elif estimate.risk >= min(WORTH_A_DOUBT, rules.flag_risk):
        first = Reason("may-be-wrong", f"may be wrong ({_odds(estimate.risk)})")
    else:
        return [
            Reason("chosen-for-review", f"chosen for review; unlikely to be wrong ({_odds(estimate.risk)})")
        ]
    if estimate.change_risk >= NOTABLE_CHANGE_RISK:
        changed = Reason("meaning-changed", _change(segment, estimate))
        is_the_cause = verdict is not Verdict.SCRATCH and estimate.change_risk >= estimate.risk
        return [changed] if is_the_cause else [first, changed]
    if estimate.kind is None:
        return [first]
    message = _KINDS[estimate.kind]
    if estimate.kind == "omission" and (left_out := _quotes(segment.source.prose, estimate.omitted)):
        message += f", perhaps {left_out}"
    return [first, Reason(f"possible-{estimate.kind}", message)]


def write_note(
    segment: Segment,
    verdict: Verdict,
    estimate: Estimate | None,
    findings: Sequence[Finding],
    modelled: Sequence[Reason],
) -> str:
    """`findings` come worst first."""
    from_model = [reason.message for reason in modelled]
    if verdict is Verdict.SCRATCH:
        worthless = [finding for finding in findings if finding.weight == "worthless"]
        return _sentence("Translate from scratch", from_model + _first_few(worthless))
    target = segment.target.prose
    # The span of a lost placeholder only shows where it belongs, and the word there is not in doubt.
    spans = [span for f in findings for span in f.spans if target[span.start : span.end] in f.message]
    opinion = modelled[0].id if modelled else ""
    if findings and findings[0].weight == "serious" and opinion != "probably-wrong":
        note = _sentence("Fix", _first_few(findings))
    else:
        note = _sentence(_ACTIONS[opinion], from_model + _first_few(findings))
        spans += estimate.spans if estimate else ()
    doubtful = _quotes(target, spans)
    return note.removesuffix(".") + _DOUBTFUL + doubtful if doubtful else note


def with_advice(note: str, findings: Sequence[Finding]) -> str:
    """The doubtful words stay last, where the editor plugins look for them."""
    if not (advice := _first_few([each for each in findings if each.id in ADVICE and not each.is_quiet])):
        return note
    said, opening, doubtful = note.rpartition(_DOUBTFUL) if _DOUBTFUL in note else (note, "", "")
    return one_line("; ".join([said, *advice]) + opening + doubtful) if said else _sentence("Check", advice)


def with_replacement(judgement: Judgement) -> str:
    """Its note, with what we did to its target."""
    match judgement.replacement:
        case Replacement(kind="cleared"):
            return f"{judgement.note}; the machine translation was removed"
        case Replacement(kind="picked", engine=engine):
            return judgement.note or f"Check: taken from the version of {engine}"
        case Replacement(kind="retranslated", engine=engine):
            told = f"the flagged target was replaced by this one from {engine}, which looks better"
            if judgement.has_sure_fault:
                return _sentence("Fix", [*_first_few(judgement.findings), told])
            if judgement.verdict.flagged:
                return f"Check or retranslate: {told} but may be wrong too"
            return f"Check: {told}"
    return judgement.note


def _change(segment: Segment, estimate: Estimate) -> str:
    """Quotes the source, but for what only the target has."""
    message, is_added = _CHANGES[estimate.change], estimate.change == "addition"
    if estimate.change == "negation":  # the model cannot tell which way, but the words often can
        in_source, in_target = (
            is_negated(list(map(fold, words(text.prose))), language)
            for text, language in zip((segment.source, segment.target), segment.pair, strict=True)
        )
        if in_source != in_target:
            message, is_added = f"a negation seems to be {'added' if in_target else 'lost'}", in_target
    text, spans = (segment.target, estimate.spans) if is_added else (segment.source, estimate.omitted)
    return message + (f" ({quotes})" if (quotes := _quotes(text.prose, spans)) else "")


def _worthless(chance: float) -> str:
    likelihood = "very probably" if chance >= 0.75 else "probably" if chance > PROBABLE else "may be"
    return f"{likelihood} unusable ({_odds(chance)})"


def _odds(chance: float) -> str:
    """A model is never certain, either way."""
    tenths = round(chance * 10)
    return {0: "less than 1 in 10", 10: "more than 9 in 10"}.get(tenths, f"{tenths} in 10")


def _sentence(action: str, parts: Sequence[str]) -> str:
    return one_line(f"{action}: {'; '.join(parts)}")


def _first_few(findings: Sequence[Finding]) -> list[str]:
    distinct = list(dict.fromkeys(finding.message for finding in findings))
    rest = len(distinct) - MOST_FINDINGS
    return distinct[:MOST_FINDINGS] + ([f"{rest} more in the report"] if rest > 0 else [])


def _quotes(text: str, spans: Sequence[Span]) -> str:
    """Whole stretches only, since the editor plugins search for them in the text."""
    covered = {at for span in spans for at in range(span.start, span.end) if text[at].isalnum()}
    if len(covered) > MOST_OF_THE_TEXT * sum(map(str.isalnum, text)):
        return ""
    gravest = sorted(spans, key=lambda span: span.severity == "minor")
    stretches = (text[span.start : span.end].strip() for span in gravest)
    usable = (
        s for s in stretches if 0 < len(s) <= LONGEST_QUOTE and s == one_line(s) and not {"“", "”"} & set(s)
    )
    return ", ".join(f"“{stretch}”" for stretch in list(dict.fromkeys(usable))[:MOST_QUOTES])
