"""What the memories have to say about one segment."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from qetriage.checks.wording import quoted
from qetriage.memory.index import Entry, Index
from qetriage.memory.units import Variant, plain, words_of
from qetriage.segment import Finding, Segment, Text, Translation
from qetriage.text import prose

IDS = ("differs-from-memory", "corrected-before")
NEAR = 0.65  # the share of their words that two sources have in common, in order
LONGEST_NEAR = 200  # words


@dataclass(frozen=True, slots=True)
class Recollection:
    approved: bool = False
    findings: tuple[Finding, ...] = ()
    near: Translation | None = None  # the closest unit, where none has this source


@dataclass(frozen=True, slots=True)
class Memory:
    indexes: Sequence[Index] = ()

    def recall(self, segment: Segment, *, near: bool = False) -> Recollection:
        """Where the memories offer several wordings, the one named is the last that was given."""
        if not self.indexes or not any(map(str.isalpha, segment.source.prose)):
            return Recollection()
        words = words_of(segment.source.prose)
        entries = [entry for index in reversed(self.indexes) for entry in index.exact(words, segment.pair)]
        if not entries:
            return Recollection(near=self._nearest(words, segment) if near else None)
        same = [entry for entry in entries if _is(entry.source, segment.source)]
        # Machine translation that came back unchanged may never have been read, and yields to all else.
        same = [entry for entry in same if entry.target.text or entry.target.replaced] or same
        approving = [entry for entry in same if _is(entry.target, segment.target)]
        target = plain(segment.target.prose)
        corrections = [e for e in same if e.target.replaced and plain(e.target.replaced) == target]
        # A correction outweighs an approved target, unless another correction went back to it.
        if corrections and not any(entry.target.replaced for entry in approving):
            message = f"a translator has corrected this before, to {_wording(corrections[0])}"
            return Recollection(findings=(Finding("corrected-before", message, "serious"),))
        if approving:
            return Recollection(approved=True)
        return Recollection(findings=_differences(segment, same, entries))

    def _nearest(self, words: Sequence[str], segment: Segment) -> Translation | None:
        if len(words) > LONGEST_NEAR:
            return None
        best, nearest = NEAR, None
        matcher = SequenceMatcher(None, (), words, autojunk=False)
        for index in reversed(self.indexes):
            for source, target, _ in index.near(words, segment.pair):
                matcher.set_seq1(words_of(source.prose))
                if matcher.quick_ratio() > best and (likeness := matcher.ratio()) > best:
                    best, nearest = likeness, Translation(source.prose, target.prose)
        return nearest


def _differences(segment: Segment, same: Sequence[Entry], entries: Sequence[Entry]) -> tuple[Finding, ...]:
    """The other `entries` have the source in another case or punctuation, so only their words count."""
    alike = [entry for entry in entries if _has_same_codes(entry.source, segment.source)]
    if not same and any(words_of(entry.target.prose) == words_of(segment.target.prose) for entry in alike):
        return ()
    if any(plain(entry.target.prose) == plain(segment.target.prose) for entry in same):
        return ()
    fitting = [
        e for e in same or alike if not (e.context and segment.context) or e.context == segment.context
    ]
    # One source serves several plural forms, and the memory does not say which one it has.
    if not fitting or segment.form:
        return ()
    latest = max(fitting, key=lambda entry: bool(entry.target.replaced))
    return (Finding("differs-from-memory", f"the memory has {_wording(latest)}", "doubtful"),)


def _is(variant: Variant, text: Text) -> bool:
    if variant.text and plain(variant.text) == plain(text.raw):
        return True
    return plain(variant.prose) == plain(text.prose) and _has_same_codes(variant, text)


def _has_same_codes(variant: Variant, text: Text) -> bool:
    """A source with a placeholder, such as `Delete %s`, is not the one without."""
    return not variant.text or _has_placeholder(prose.extract(variant.text)) == _has_placeholder(text)


def _has_placeholder(text: Text) -> bool:
    return any(code.kind == "placeholder" for code in text.codes)


def _wording(entry: Entry) -> str:
    return quoted(entry.target.text or entry.target.prose)
