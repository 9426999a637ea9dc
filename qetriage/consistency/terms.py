"""A recurring term that one segment translates otherwise than the rest.

Counting finds the terms that nearly always come with one target word. Only for those is the model asked:
whether that word is the term's translation, and what stands in its place where it is missing.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from qetriage.checks.words import fold
from qetriage.consistency.lines import Found, Line, Lines, Standing, elsewhere
from qetriage.consistency.renderings import Aligned, Rendering, term_finding
from qetriage.consistency.vocabulary import content_words, heads_a_phrase, is_english, is_verb, stem
from qetriage.estimator.protocol import Estimator
from qetriage.text.prose import count_words

FEWEST_USES = 3
USUAL_SHARE = 0.72
# Of the segments with the target word, the share that has the term. It rules out words that go with anything.
SPECIFIC_SHARE = 0.5
# A synonym is a fault only in a term that is firmly set. Elsewhere good translators vary their words.
# That takes a use for each word of the sentence, since length leaves room for style; fewer in a small job.
LEAST_LEAD, MOST_LEAD = 4, 10
SEGMENTS_A_USE = 15
LEAD_GROWTH = 1.4  # a power of the number of departures
OTHER_SENSE = 2.5  # times the lead, against a word that the job also uses for something else
REFERENCE_WEIGHT = 3
# What speaks against a stray word, in units of similarity: by the logarithm, other departures and few uses.
DEPARTURES, FEW_USES, NO_NOUN = 0.135, 0.04, 0.04
ENOUGH_USES = 8
NOUN_SHARE = 0.25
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
    uses: int  # with those of a lower standing, among which one of `following` counts for several


def inconsistent_terms(lines: Lines, estimator: Estimator | None) -> Found:
    if estimator is None:
        return
    counts = _Counts(lines)
    habits = list(counts.habits())
    aligned = _aligned((line for habit in habits for line in habit.following[:WITNESSES]), estimator)
    proven: dict[str, tuple[_Habit, Rendering]] = {}
    for habit in habits:
        seen = filter(None, (aligned[line].rendering(habit.term) for line in habit.following[:WITNESSES]))
        if usual := min((each for each in seen if habit.usual in each.folded), key=_length, default=None):
            proven.setdefault(habit.term, (habit, usual))
    aligned = _aligned((line for habit, _ in proven.values() for line in habit.departing), estimator)
    for habit, usual in proven.values():
        # A pronoun or a title often stands for a name.
        if all(_has_as_name(line, usual.term) for line in habit.following[:SAMPLE]):
            continue
        where = elsewhere(sum(lines[line] for line in habit.following), habit.standing)
        departing = {line: aligned[line] for line in habit.departing if not aligned[line].has_form_of(usual)}
        for line, found in _other_words(habit, departing, counts):
            if finding := term_finding(aligned[line], found, usual, where):
                yield line, finding


def _other_words(
    habit: _Habit, departing: Mapping[Line, Aligned], counts: "_Counts"
) -> Iterator[tuple[Line, Rendering]]:
    """Where the machine keeps to a word against a reference, that shows a term, and is one departure."""
    renderings = {line: each.rendering(habit.term) for line, each in departing.items()}
    stems = {line: stem(each.folded, line.pair.target) for line, each in renderings.items() if each}
    rivals, sound, is_noun = Counter(stems.values()), len(_sound(departing)) or 1, _is_noun(habit)
    doubt = DEPARTURES * math.log(sound) + FEW_USES * math.log(max(ENOUGH_USES / habit.uses, 1))
    doubt += 0 if is_noun else NO_NOUN
    for line, found in renderings.items():
        is_outranked = habit.standing > max(line.standing, Standing.MACHINE)
        alike = rivals[stems[line]] - 1 if is_outranked and found else 0
        departures = 1 if alike + 1 >= USUAL_SHARE * sound else sound
        lead = _lead(line, counts.size) * departures**LEAD_GROWTH
        has_other_sense = found and not is_outranked and counts.frequency[stems[line]] > sound
        is_firm = habit.uses + alike >= lead * (OTHER_SENSE if has_other_sense else 1)
        is_verb_here = is_english(line.pair.source) and is_verb(habit.term, line.source)
        if found and found.is_in_place and is_firm and is_noun and not is_verb_here:
            yield line, found
        elif habit.uses > REFERENCE_WEIGHT * is_outranked and (
            stray := departing[line].stray(habit.term, doubt)
        ):
            yield line, stray


def _aligned(lines: Iterable[Line], estimator: Estimator) -> Mapping[Line, Aligned]:
    distinct = list(dict.fromkeys(lines))
    links = estimator.link_words([line.translation for line in distinct])
    return {
        line: Aligned(line.pair, line.translation, each) for line, each in zip(distinct, links, strict=True)
    }


def _length(rendering: Rendering) -> int:
    return len(rendering.word)


def _has_as_name(line: Line, term: str) -> bool:
    return is_english(line.pair.source) and term[0].isupper() and term in line.source and term in line.target


def _is_noun(habit: _Habit) -> bool:
    """It goes by the English side. Without one, any word may be."""
    sample, pair = habit.following[:SAMPLE], habit.following[0].pair
    if is_english(pair.source):
        nouns = sum(heads_a_phrase(habit.term, line.source) for line in sample)
    elif is_english(pair.target):
        nouns = sum(heads_a_phrase(habit.usual, line.target) for line in sample)
    else:
        return True
    return nouns >= NOUN_SHARE * len(sample)


def _lead(line: Line, job_size: int) -> int:
    wanted = min(*map(count_words, line.translation), job_size // SEGMENTS_A_USE)
    return min(max(wanted, LEAST_LEAD), MOST_LEAD)


class _Counts:
    def __init__(self, lines: Lines) -> None:
        self.size = len(lines)
        self._with_term: dict[str, list[Line]] = defaultdict(list)
        self._stems: dict[Line, set[str]] = {}
        self._folded: dict[Line, str] = {}
        for line in sorted(lines, key=lambda line: len(line.source)):
            if max(len(line.source), len(line.target)) <= LONGEST_LINE and line.source != line.target:
                for term in sorted(_stems(line.source, line.pair.source)):
                    self._with_term[term].append(line)
                self._stems[line] = _stems(line.target, line.pair.target)
                self._folded[line] = fold(line.target)
        self.frequency = Counter(each for line in _sound(self._stems) for each in self._stems[line])

    def habits(self) -> Iterator[_Habit]:
        for term, lines in self._with_term.items():
            if len(sound := _sound(lines)) < FEWEST_USES:
                continue
            standing = max(line.standing for line in sound)
            references = [line for line in sound if line.standing == standing]
            # What a person chose once is enough, for a term that recurs.
            fewest = FEWEST_USES if len(references) == len(sound) else 1
            for usual, following in self._usual_stems(references, len(sound), fewest):
                if departing := [line for line in lines if line.is_open and usual not in self._folded[line]]:
                    uses = sum(usual in self._folded[line] for line in sound)
                    uses += (REFERENCE_WEIGHT - 1) * len(following) * (fewest == 1)
                    yield _Habit(term, usual, following, departing, standing, uses)

    def _usual_stems(self, lines: Sequence[Line], uses: int, fewest: int) -> Iterator[tuple[str, list[Line]]]:
        sample = lines[:: -(-len(lines) // SAMPLE)]
        counts = Counter(each for line in sample for each in self._stems[line])
        likely = [
            each
            for each, count in counts.items()
            if 3 * count >= len(sample) and uses >= SPECIFIC_SHARE * self.frequency[each]
        ]
        likely.sort(key=lambda each: (-counts[each], len(each), each))
        for usual in likely if fewest == 1 else likely[:MOST_CANDIDATES]:
            following = [line for line in lines if usual in self._folded[line]]
            if len(following) >= max(fewest, USUAL_SHARE * len(lines)):
                yield usual, following


def _sound(lines: Iterable[Line]) -> list[Line]:
    return [line for line in lines if line.standing != Standing.FAULTY]


def _stems(text: str, language: str) -> set[str]:
    return {stem(word, language) for word in content_words(text, language)}
