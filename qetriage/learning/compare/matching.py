"""Find each segment of a report in the file that came back, whatever its editor did to ids and order."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

MOST_MERGED = 20
_STEADY_IDS = 0.9
_SAME_SOURCE = 0.8
_MOST_COMPARED = 50


class Piece(NamedTuple):
    id: Hashable
    source: str
    target: str
    language: str = ""  # of the target; one source may be there for several


class Match(NamedTuple):
    """Positions. One side has several where segments were merged or split."""

    sent: tuple[int, ...]
    returned: tuple[int, ...]


class _PieceIndex:
    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.pieces = pieces
        self.texts = ["".join(unicodedata.normalize("NFC", piece.source).split()) for piece in pieces]
        self.free = {place for place, text in enumerate(self.texts) if text}
        self.order = sorted(self.free)

    def source(self, place: int) -> tuple[str, str]:
        return self.pieces[place].language, self.texts[place]

    def free_by(self, key: Callable[["_PieceIndex", int], Hashable]) -> dict[Hashable, list[int]]:
        groups = defaultdict(list)
        for place in sorted(self.free):
            groups[key(self, place)].append(place)
        return groups


def _source_and_id(side: _PieceIndex, place: int) -> Hashable:
    return side.source(place), side.pieces[place].id


def _source_and_target(side: _PieceIndex, place: int) -> Hashable:
    return side.source(place), side.pieces[place].target


def _id(side: _PieceIndex, place: int) -> Hashable:
    return side.pieces[place].language, side.pieces[place].id


def _likeness(first: str, second: str) -> float:
    """Dice's coefficient of the character trigrams."""
    one, other = ({text[start : start + 3] for start in range(len(text))} for text in (first, second))
    return 2 * len(one & other) / (len(one) + len(other) or 1)


class _Matcher:
    def __init__(self, sent: Sequence[Piece], returned: Sequence[Piece]) -> None:
        self.sent, self.returned = _PieceIndex(sent), _PieceIndex(returned)
        self.matches: list[Match] = []

    def take(self, sent: Iterable[int], returned: Iterable[int]) -> None:
        self.matches.append(match := Match(tuple(sent), tuple(returned)))
        self.sent.free.difference_update(match.sent)
        self.returned.free.difference_update(match.returned)

    def groups(self, key: Callable[[_PieceIndex, int], Hashable]) -> list[tuple[list[int], list[int]]]:
        ours, theirs = self.sent.free_by(key), self.returned.free_by(key)
        return [(places, theirs[name]) for name, places in ours.items() if name in theirs]

    def pair_off(self, ours: list[int], theirs: list[int]) -> None:
        for sent, returned in zip(ours, theirs, strict=False):
            self.take([sent], [returned])

    def in_order(self, key: Callable[[_PieceIndex, int], Hashable]) -> None:
        for ours, theirs in self.groups(key):
            self.pair_off(ours, theirs)

    def ids_are_steady(self) -> bool:
        """Sources that occur once are the better witnesses: a repeated one can meet its id by chance."""
        groups = self.groups(_PieceIndex.source)
        groups = [(ours, theirs) for ours, theirs in groups if len(ours) == len(theirs) == 1] or groups
        kept: list[bool] = []
        for ours, theirs in groups:
            ids = {self.sent.pieces[place].id for place in ours}
            kept += [self.returned.pieces[place].id in ids for place in theirs]
        return sum(kept) >= _STEADY_IDS * len(kept)

    def unique_sources(self) -> None:
        for ours, theirs in self.groups(_PieceIndex.source):
            if len(ours) == len(theirs) == 1:
                self.take(ours, theirs)

    def merges_and_splits(self) -> None:
        for run, whole in _runs(self.sent, self.returned):
            self.take(run, [whole])
        for run, whole in _runs(self.returned, self.sent):
            self.take([whole], run)

    def identical_repeats(self) -> None:
        """With one translation throughout, the text cannot tell repeats apart, and their order can."""
        for ours, theirs in self.groups(_PieceIndex.source):
            if len({self.sent.pieces[place].target for place in ours}) == 1:
                self.pair_off(ours, theirs)

    def repeats_by_likeness(self) -> None:
        """Where a repeated source had different translations, each goes with the edit most like it."""
        for ours, theirs in self.groups(_PieceIndex.source):
            if max(len(ours), len(theirs)) > _MOST_COMPARED:
                continue
            candidates = sorted(
                (
                    -_likeness(self.sent.pieces[sent].target, self.returned.pieces[returned].target),
                    sent,
                    returned,
                )
                for sent in ours
                for returned in theirs
            )
            for _, sent, returned in candidates:
                if sent in self.sent.free and returned in self.returned.free:
                    self.take([sent], [returned])

    def corrected_sources(self) -> None:
        for ours, theirs in self.groups(_id):
            alone = len(ours) == len(theirs) == 1
            if alone and _likeness(self.sent.texts[ours[0]], self.returned.texts[theirs[0]]) >= _SAME_SOURCE:
                self.take(ours, theirs)


def _runs(parts: _PieceIndex, wholes: _PieceIndex) -> Iterator[tuple[list[int], int]]:
    """Neighbours on one side whose sources together make a source that the other side has too many of."""
    singles = parts.free_by(_PieceIndex.source)
    wanted = {
        source: spare[::-1]
        for source, places in wholes.free_by(_PieceIndex.source).items()
        if (spare := places[len(singles.get(source, ())) :])
    }
    for start in range(len(parts.order) if wanted else 0):
        text = ""
        for end, place in enumerate(parts.order[start : start + MOST_MERGED], start + 1):
            if place not in parts.free:
                break
            text += parts.texts[place]
            if end - start > 1 and (waiting := wanted.get((parts.pieces[place].language, text))):
                yield parts.order[start:end], waiting.pop()
                break


def match(sent: Sequence[Piece], returned: Sequence[Piece]) -> list[Match]:
    """In the order sent. A segment that is in no match was not found."""
    matcher = _Matcher(sent, returned)
    steady = matcher.ids_are_steady()
    if steady:
        matcher.in_order(_source_and_id)
    matcher.unique_sources()
    matcher.merges_and_splits()
    matcher.identical_repeats()
    matcher.in_order(_source_and_target)
    matcher.repeats_by_likeness()
    matcher.in_order(_PieceIndex.source)
    if steady:
        matcher.corrected_sources()
    return sorted(matcher.matches)
