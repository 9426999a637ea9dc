"""How much a translator changed a machine translation, and in what way."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from os.path import commonprefix

from sacrebleu.metrics import TER

from qetriage.learning.words import tokenise

KINDS = ("inflection", "order", "missing", "extra", "word choice")
LONGEST_WITH_SHIFTS = 100  # tokens; TER's search for moved phrases takes seconds beyond that
_TER = TER()

Change = tuple[list[str], list[str]]  # words taken out, and words put in their place


@dataclass(frozen=True)
class Edits:
    count: int
    words: int  # of the post-edit
    kinds: Counter[str]

    @property
    def hter(self) -> float:
        return min(1.0, self.count / max(self.words, 1))


def edits_between(machine: str, edited: str) -> Edits:
    before, after = tokenise(machine), tokenise(edited)
    words = len(after)
    if before == after:
        return Edits(0, words, Counter())
    opcodes = SequenceMatcher(None, before, after, autojunk=words > 1000).get_opcodes()
    changes = [(before[a:b], after[c:d]) for tag, a, b, c, d in opcodes if tag != "equal"]
    if max(len(before), words) > LONGEST_WITH_SHIFTS or not before or not after:
        count = sum(max(len(old), len(new)) for old, new in changes)
    else:
        count = int(_TER.sentence_score(" ".join(before), [" ".join(after)]).num_edits)
    return Edits(count, words, _kinds(changes))


def _same_stem(old: str, new: str) -> bool:
    """Words that differ only in a short ending. This needs no dictionary, and misses irregular forms."""
    shared = len(commonprefix([old, new]))  # noqa: RUF071
    return (
        old.isalpha() and new.isalpha() and shared >= 3 and max(len(old), len(new)) - shared <= min(shared, 4)
    )


def _pair_off(changes: Sequence[Change], alike: Callable[[str, str], bool]) -> int:
    """Remove the words taken out that have a like word put in, wherever that is, and count them."""
    waiting: dict[str, list[tuple[str, list[str]]]] = {}
    for _, new in changes:
        for word in new:
            waiting.setdefault(word[:3], []).append((word, new))
    count = 0
    for old, _ in changes:
        for word in list(old):
            candidates = waiting.get(word[:3], [])
            place = next((place for place, (other, _) in enumerate(candidates) if alike(word, other)), None)
            if place is not None:
                other, new = candidates.pop(place)
                old.remove(word)
                new.remove(other)
                count += 1
    return count


def _kinds(changes: Sequence[Change]) -> Counter[str]:
    """The five classes of Popović and Ney (2011), in words, named for what was wrong with the MT."""
    kinds = Counter(order=_pair_off(changes, str.__eq__), inflection=_pair_off(changes, _same_stem))
    for old, new in changes:
        swapped = min(len(old), len(new))
        kinds.update({"word choice": swapped, "extra": len(old) - swapped, "missing": len(new) - swapped})
    return +kinds
