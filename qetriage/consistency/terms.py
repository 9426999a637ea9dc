"""A recurring term that one segment translates otherwise than the rest.

Counting finds the terms that nearly always come with one target word. Only for those is the model asked:
whether that word is the term's translation, and what stands in its place where it is missing.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from qetriage.checks.words import fold
from qetriage.consistency.lines import Found, Line, Lines, Standing, elsewhere
from qetriage.consistency.renderings import Aligned, Rendering, term_finding
from qetriage.consistency.vocabulary import content_words, heads_a_phrase, stem
from qetriage.estimator.protocol import Estimator
from qetriage.text.prose import count_words

FEWEST_USES = 3
FEW_USES = 4
USUAL_SHARE = 0.72
# Of the segments with the target word, the share that has the term. It rules out words that go with anything.
SPECIFIC_SHARE = 0.5
# A synonym is a fault only in a term that is firmly set. Elsewhere good translators vary their words.
FIRM_USES = 10  # for each departure
FIRM_SHARE = 0.8
KEY_SHARE = 0.15  # of the job's segments
NOUN_SHARE = 0.25
SHORT_SENTENCE = 11
SAMPLE = 40
MOST_CANDIDATES = 4
WITNESSES = 2
LONGEST_LINE = 1500


class _Habit(NamedTuple):
    """A term, and a stem that most of its translations hold."""

    term: str
    usual: str
    following: Sequence[Line]  # the shortest first
    departing: Sequence[Line]
    standing: Standing
    specific: float


def inconsistent_terms(lines: Lines, estimator: Estimator | None) -> Found:
    if estimator is None:
        return
    habits = list(_Counts(lines).habits())
    aligned = _aligned((line for habit in habits for line in habit.following[:WITNESSES]), estimator)
    proven: dict[str, tuple[_Habit, Rendering]] = {}
    for habit in habits:
        seen = filter(None, (aligned[line].rendering(habit.term) for line in habit.following[:WITNESSES]))
        if usual := min((each for each in seen if habit.usual in each.folded), key=_length, default=None):
            proven.setdefault(habit.term, (habit, usual))
    aligned = _aligned((line for habit, _ in proven.values() for line in habit.departing), estimator)
    for habit, usual in proven.values():
        where = elsewhere(sum(lines[line] for line in habit.following), habit.standing)
        is_noun = _is_noun(habit)
        # A pronoun or a title often stands for a name.
        is_name = all(_has_as_name(line, usual.term) for line in habit.following[:SAMPLE])
        for line in habit.departing:
            synonym = (
                aligned[line].rendering(habit.term) if is_noun and _is_firm(habit, line, len(lines)) else None
            )
            found = synonym or (None if is_name else aligned[line].stray(habit.term, usual))
            if found and (finding := term_finding(aligned[line], found, usual, where)):
                yield line, finding


def _aligned(lines: Iterable[Line], estimator: Estimator) -> Mapping[Line, Aligned]:
    distinct = list(dict.fromkeys(lines))
    links = estimator.link_words([line.translation for line in distinct])
    return {
        line: Aligned(line.pair, line.translation, each) for line, each in zip(distinct, links, strict=True)
    }


def _length(rendering: Rendering) -> int:
    return len(rendering.word)


def _has_as_name(line: Line, term: str) -> bool:
    return (
        line.pair.source.startswith("en")
        and term[0].isupper()
        and term in line.source
        and term in line.target
    )


def _is_noun(habit: _Habit) -> bool:
    sample = [*habit.following[:SAMPLE], *habit.departing[:1]]
    return sum(
        heads_a_phrase(habit.term, line.source, line.pair.source) for line in sample
    ) >= NOUN_SHARE * len(sample)


def _is_firm(habit: _Habit, line: Line, job_size: int) -> bool:
    """A short sentence, as in a manual or an interface, leaves little room for style."""
    is_short = min(map(count_words, line.translation)) <= SHORT_SENTENCE
    if line.standing < habit.standing or (is_short and len(habit.following) > FEWEST_USES):
        return True
    uses = len(habit.following)
    is_key_term = uses > FEW_USES and uses >= KEY_SHARE * job_size
    return (is_key_term or uses >= FIRM_USES * len(habit.departing)) and habit.specific >= FIRM_SHARE


class _Counts:
    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._with_term: dict[str, list[Line]] = defaultdict(list)
        self._stems: dict[Line, set[str]] = {}
        self._folded: dict[Line, str] = {}
        for line in sorted(lines, key=lambda line: len(line.source)):
            if max(len(line.source), len(line.target)) <= LONGEST_LINE and line.source != line.target:
                for term in sorted(_stems(line.source, line.pair.source)):
                    self._with_term[term].append(line)
                self._stems[line] = _stems(line.target, line.pair.target)
                self._folded[line] = fold(line.target)
        self._frequency = Counter(each for stems in self._stems.values() for each in stems)

    def habits(self) -> Iterator[_Habit]:
        for term, lines in self._with_term.items():
            standing = max(line.standing for line in lines)
            references = [line for line in lines if line.standing == standing]
            # What a person chose once is enough, for a term that recurs.
            fewest = FEWEST_USES if len(references) == len(lines) else 1
            if len(lines) < FEWEST_USES + (fewest > 1):
                continue
            for usual, following in self._usual_stems(references, len(lines), fewest):
                if departing := [line for line in lines if line.is_open and usual not in self._folded[line]]:
                    yield _Habit(
                        term, usual, following, departing, standing, len(following) / self._frequency[usual]
                    )

    def _usual_stems(self, lines: Sequence[Line], uses: int, fewest: int) -> Iterator[tuple[str, list[Line]]]:
        sample = lines[:: -(-len(lines) // SAMPLE)]
        counts = Counter(each for line in sample for each in self._stems[line])
        likely = [
            each
            for each, count in counts.items()
            if 3 * count >= len(sample) and uses >= SPECIFIC_SHARE * self._frequency[each]
        ]
        likely.sort(key=lambda each: (-counts[each], len(each), each))
        for usual in likely if fewest == 1 else likely[:MOST_CANDIDATES]:
            following = [line for line in lines if usual in self._folded[line]]
            if len(following) >= max(fewest, USUAL_SHARE * len(lines)):
                yield usual, following


def _stems(text: str, language: str) -> set[str]:
    return {stem(word, language) for word in content_words(text, language)}
