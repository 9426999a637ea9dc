"""The summary in plain words, shared by the page and the terminal."""

import re
from dataclasses import dataclass

from qetriage.reliability.counts import Interval
from qetriage.reliability.profile import GOOD_RATING
from qetriage.report.options import Work
from qetriage.report.schema import ReportEntry, Summary
from qetriage.segment import BAD_RATING, Verdict

WORK: dict[Work, str] = {
    "scratch": "From scratch",
    "retranslate": "Retranslate",
    "small-fix": "Fix",
    "post-edit": "Post-edit",
    "good": "Read through",
    "repetition": "Repetitions",
    "memory-match": "Memory matches",
    "not-translated": "Not translated",
    "not-judged": "Language not covered",
    "no-work": "Locked, human, dismissed or no words",
}
MEANING_OF_BAD = (
    f"A segment is bad if its meaning has changed, or a professional would rate it {BAD_RATING} or less "
    "out of 100. Only a flag on a bad segment counts as right."
)
_ODDS = re.compile(r" \((?:less than |more than )?[0-9] in 10\)")
_SKIPPED = {
    "accepted": "dismissed or on the accept list",
    "human": "done by a person",
    "memory-match": "from a translation memory",
    "not-translated": "not translated",
    "no-words": "without words",
    "language-not-covered": "in a language that the model does not cover",
}
_GRADES = (
    (0.06, "Few segments look bad"),
    (0.2, "Mostly usable, with a bad tail"),
    (0.5, "Weak: many segments look bad"),
    (float("inf"), "Poor: most segments look bad"),
)


@dataclass(frozen=True)
class Claim:
    label: str
    count: Interval
    among: int
    of_what: str

    @property
    def figure(self) -> str:
        if self.count.low == self.count.high:
            return f"{self.count.low:,}"
        return "under 1" if self.count.expected < 0.5 else f"about {self.count.expected + 1e-6:,.0f}"

    @property
    def range(self) -> str:
        return "" if self.count.low == self.count.high else f"{self.count.low:,} to {self.count.high:,}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def percent(part: float, whole: float) -> str:
    """Only none is 0%, and only all is 100%."""
    if not whole or not part:
        return "0%"
    rounded = round(100 * part / whole)
    return "<1%" if rounded == 0 else ">99%" if rounded == 100 and part < whole else f"{rounded}%"


def chance(risk: float) -> str:
    """A model is never certain."""
    return percent(min(max(risk, 0.001), 0.999), 1)


def reasons(entry: ReportEntry) -> list[str]:
    """Without the note's odds: they may be those of being unusable, and the risk stands beside them."""
    return [_ODDS.sub("", reason.message) for reason in entry.reasons]


def advice(summary: Summary) -> str:
    """What to do, and what that leaves."""
    start = (
        f"Have the translator start with the {plural(summary.flagged, 'flagged segment')}."
        if summary.flagged
        else "Nothing is flagged."
    )
    missed, rest = summary.bad_missed, summary.judged - summary.judged_flags
    if not (missed and rest):
        return start
    claim = Claim("", missed, rest, "")
    likely = f" (probably {claim.range})" if claim.range else ""
    others = plural(rest, "other segment" if summary.flagged else "segment")
    return f"{start} Of the {others} judged, expect {claim.figure} to be bad{likely}."


def coverage(summary: Summary) -> str:
    judged, total = summary.judged_words, summary.total_words
    return (
        f"Judged {judged:,} of {total:,} {summary.unit} ({percent(judged, total)}), "
        f"in {summary.judged:,} of {plural(sum(summary.counts.values()), 'segment')}."
    )


def skipped(summary: Summary) -> str:
    parts = [f"{count:,} {_SKIPPED.get(reason, reason)}" for reason, count in summary.skipped.items()]
    sentences = [f"Not judged, which does not mean clean: {', '.join(parts)}."] if parts else []
    if summary.unscored:
        sentences.append(f"Rules flagged {plural(summary.unscored, 'segment')} that the model cannot judge.")
    return " ".join(sentences)


def grade(summary: Summary) -> str:
    if summary.bad is None:
        cause = "Only rules could be applied" if summary.unscored else "Nothing was judged"
        return f"{cause}, so there are no estimates"
    judged_grade = next(words for limit, words in _GRADES if summary.bad.expected / summary.judged < limit)
    if 2 * summary.judged_words < summary.total_words:
        return f"Most of this job was not judged. Of the rest: {judged_grade.replace(':', ',').lower()}"
    return judged_grade


def claims(summary: Summary) -> list[Claim]:
    unflagged = summary.judged - summary.judged_flags
    candidates = (
        ("Bad segments in all", summary.bad, summary.judged, "judged"),
        ("Flags that are right", summary.bad_flagged, summary.judged_flags, "flagged"),
        ("Bad segments missed", summary.bad_missed, unflagged, "not flagged"),
        (
            f"Look good, but rate under {GOOD_RATING}",
            summary.not_good,
            summary.counts[Verdict.GOOD],
            "to read through",
        ),
    )
    return [Claim(label, count, among, what) for label, count, among, what in candidates if count and among]


def flags(summary: Summary) -> str:
    if not summary.bad or not summary.bad_flagged:
        return ""
    if not summary.judged_flags:
        return "No judged segment is flagged." if summary.unscored else "Nothing is flagged."
    reviewed = percent(summary.flagged_words, summary.judged_words)
    text = f"{plural(summary.judged_flags, 'segment')} flagged: {reviewed} of the judged {summary.unit}"
    if summary.bad.expected:
        caught = percent(summary.bad_flagged.expected, summary.bad.expected)
        text += f", holding about {caught} of the bad segments"
    if sure := summary.sure_faults - summary.unscored:
        text += f". A rule found a fault in {sure:,} of them, to be fixed whatever the rating"
    return text + "."


def recall_cost(summary: Summary) -> str:
    if summary.wanted_recall is None or summary.bad_flagged is None:
        return ""
    return (
        f"Aiming to catch {summary.wanted_recall:g}% of the bad segments costs {summary.flagged_words:,} "
        f"{summary.unit} of review, and about {summary.judged_flags - summary.bad_flagged.expected:,.0f} "
        f"of the {plural(summary.judged_flags, 'flag')} will be on segments that are not bad."
    )


def basis(summary: Summary) -> list[str]:
    """What the intervals rest on, and why they are as wide as they are."""
    if summary.basis is None:
        return []
    if audit := summary.audit:
        lines = [
            f"Audited: the intervals rest on {plural(audit.rated, 'rated segment')} drawn at random "
            f"({audit.bad:,} bad), and hold whether or not the model suits this job."
        ]
        if audit.overturned:
            lines.append("The ratings contradict the model's own estimate, so treat its flags with caution.")
        return lines
    source = summary.basis.rests_on
    lines = [
        f"Not audited: the intervals rest on how the model did on {source}. "
        "They can fail on another kind of text."
        if source
        else "Not audited: the intervals rest on the model's own risks and an assumed margin."
    ]
    if summary.basis.doubts:
        lines.append(f"They are wider than usual. {' '.join(summary.basis.doubts)}")
    return lines
