"""Pairs the numbers of a source with those of its target, however each side writes them."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import islice

from qetriage.checks.numbers.fractions import Share, read_fractions
from qetriage.checks.numbers.notations import read_notations
from qetriage.checks.numbers.number_words import read_number_words
from qetriage.checks.numbers.rates import Rate, rate_words, read_period
from qetriage.checks.numbers.reading import Number, noted_number, read_numbers
from qetriage.checks.numbers.spelling import Wording
from qetriage.checks.numbers.vocabulary import Vocabulary
from qetriage.checks.words import blanked, fold, without_addresses
from qetriage.text.prose import ENTITY

_CLOCK_AFTER = re.compile(
    r"(?::\d\d|\s?(?:[ap]\.?\s?m\b|h\b|h\s?\d\d|uhr|uur|u\b|heures?|horas?|hod|o.clock|時|时|点|點|시|बजे|giờ|час|ч\b|год))",
    re.IGNORECASE,
)
_DECADE_AFTER = re.compile(
    r"['’]?s\b|er\b|er[- ]?jahre|年代|년대|-?[хеx]\b|-tal|-lu[kv]|-an\b|['’]l[aeiıuü]", re.IGNORECASE
)
_MERIDIEM = re.compile(r"(?:[:.]\d\d)?\s?([ap])\.?\s?m\b", re.IGNORECASE)
_TIME = re.compile(r"(?:[01]?[0-9]|2[0-4])\.[0-5][0-9]")
_MOST_NOTATIONS = 100


@dataclass
class NumberSide:
    prose: str
    words: Vocabulary
    text: str = field(init=False)
    lowered: str = field(init=False)  # of the same length
    numbers: list[Number] = field(init=False)  # those in digits
    unmatched: list[Number] = field(init=False)
    short_forms: list[tuple[Number, Number]] = field(default_factory=list)  # a source's, with their equals

    def __post_init__(self) -> None:
        self.text = ENTITY.sub(lambda match: " " * len(match[0]), without_addresses(self.prose))
        self.lowered = self.text.replace("İ", "i").lower()
        self.numbers = read_numbers(self.text, self.words)
        for number in self.numbers:
            read_period(self.lowered, number, self.words)
        self._noted_words: list[Number] = []
        for notation in islice(read_notations(self.lowered, self.words.language), _MOST_NOTATIONS):
            inside = [number for number in self.numbers if notation.start <= number.start < notation.end]
            noted = noted_number(notation, inside)
            if inside:
                first = self.numbers.index(inside[0])
                self.numbers[first : first + len(inside)] = [noted]
            else:
                self._noted_words.append(noted)
        self.unmatched = list(self.numbers)

    @cached_property
    def spelled(self) -> list[Number]:
        """The numbers in words."""
        read = [(number.start, number.end) for number in self._noted_words]
        rest = blanked(self.lowered, read) if read else self.lowered
        return self._noted_words + read_number_words(self.text, rest, self.words)

    @cached_property
    def fractions(self) -> list[Share]:
        return read_fractions(self.lowered, self.words.language)

    @cached_property
    def rates(self) -> list[Rate]:
        return rate_words(self.words).read(self.lowered)

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.text, self.words)

    @cached_property
    def values(self) -> frozenset[Decimal]:
        return frozenset(value for number in self.numbers for value in number.values)

    def set_aside(self, share: Share) -> None:
        """Its numbers are accounted for."""
        for numbers in (self.unmatched, self.spelled):
            numbers[:] = [number for number in numbers if not share.start <= number.start < share.end]

    def before(self, number: Number, length: int) -> str:
        return self.text[max(0, number.start - length) : number.start]

    def after(self, number: Number, length: int) -> str:
        return self.text[number.end : number.end + length]

    def around(self, number: Number, length: int) -> str:
        return self.lowered[max(0, number.start - length) : number.end + length]

    def is_time(self, number: Number) -> bool:
        return bool(_CLOCK_AFTER.match(self.text, number.end))

    def is_decade(self, number: Number) -> bool:
        return bool(
            re.fullmatch("[12][0-9]{2}0", number.digits) and _DECADE_AFTER.match(self.text, number.end)
        )

    def is_dimension(self, number: Number) -> bool:
        return number.digits in ("2", "3") and bool(re.match(r"-?D(?![a-z])", self.after(number, 3)))

    def shown(self, number: Number) -> str:
        return self.text[number.shown_start : number.shown_end]


Keys = Callable[[NumberSide, Number], Iterable[Hashable]]


def match(source: NumberSide, target: NumberSide) -> list[tuple[Number, Number]]:
    """The pairs of equal value. What has no partner, even in another notation, stays in `unmatched`."""
    pairs = _pair(source, target, lambda side, number: ((value, number.unit) for value in number.values))
    pairs += _pair(source, target, lambda side, number: number.values)
    pairs += _pair(source, target, _same_digits)
    if source.unmatched or target.unmatched:
        for side, other in ((source, target), (target, source)):
            _pair_scale_left_out(side, other)
            _split_composites(side, other)
        pairs += _pair(source, target, lambda side, number: number.values)
        _pair_short_forms(source, target)
        _pair_regrouped(source, target)
    return pairs


def _pair(
    source: NumberSide, target: NumberSide, keys: Keys, target_keys: Keys | None = None
) -> list[tuple[Number, Number]]:
    waiting: dict[Hashable, deque[Number]] = defaultdict(deque)
    for number in target.unmatched if source.unmatched else ():
        for key in (target_keys or keys)(target, number):
            waiting[key].append(number)
    pairs, taken = [], set()
    for number in source.unmatched if waiting else ():
        for key in keys(source, number):
            queue = waiting[key]
            while queue and queue[0] in taken:
                queue.popleft()
            if queue:
                pairs.append((number, queue[0]))
                taken |= {number, queue[0]}
                break
    for side in (source, target):
        side.unmatched = [number for number in side.unmatched if number not in taken]
    return pairs


def _same_digits(side: NumberSide, number: Number) -> list[Hashable]:
    """Engines and people often keep the source's separators."""
    return [] if number.scaled else [re.sub("[., ]", ".", number.digits)]


def _pair_scale_left_out(side: NumberSide, other: NumberSide) -> None:
    """In "5 to 10 million", the 5 is five million."""
    sizes = {}
    for number, following in zip(side.numbers, side.numbers[1:], strict=False):
        if following.scaled and following.start - number.end < 12 and max(following.written):
            sizes[number] = max(following.values) / max(following.written)
    _pair(
        side,
        other,
        lambda _, number: [value * sizes[number] for value in number.values if number in sizes],
        lambda _, number: number.values,
    )
    _pair(
        side,
        other,
        lambda _, number: number.written if number.scaled and number.form == "cardinal" else (),
        lambda _, number: number.written if not number.scaled and _may_be_scaled(other, number, side) else (),
    )


def _may_be_scaled(side: NumberSide, number: Number, other: NumberSide) -> bool:
    """Its word for "million" may be one that we lack. In Korean, a particle can look like such a word."""
    following = fold(side.after(number, 20)).split()[:2]
    unknown = not side.words.decimal_sign and side.words.language != "es"
    similar = any(
        word.lstrip("-").startswith(name[:2])
        for word in following
        for name in side.words.scales
        if len(name) > 1
    )
    return unknown or similar or other.words.language == "ko"


def _split_composites(side: NumberSide, other: NumberSide) -> None:
    """`5.30` may be a time, `3.10.` a date, and `1,2,3` or `2018 100` a list."""
    plain = {value for number in other.unmatched if not number.parts for value in number.values}
    has_time = any(map(other.is_time, other.numbers))
    unmatched = []
    for number in side.unmatched:
        is_time = _TIME.fullmatch(number.digits) and (has_time or side.is_time(number))
        is_date = (
            len(number.parts) == 2
            and number.digits.count(".") == 1
            and not number.parts[1].values.isdisjoint(other.wording.months)
        )
        is_list = number.parts and all(part.values & plain for part in number.parts)
        unmatched += number.parts if is_time or is_date or is_list else [number]
    side.unmatched = unmatched


def _pair_short_forms(source: NumberSide, target: NumberSide) -> None:
    """5 pm is 17:00, and '18 is 2018."""
    has_time = any(side.is_time(number) for side in (source, target) for number in side.numbers)

    def as_written(side: NumberSide, number: Number) -> Iterable[Hashable]:
        return number.values

    def short_forms(side: NumberSide, number: Number) -> list[Hashable]:
        value = int(number.digits) if number.digits.isdigit() and len(number.digits) <= 4 else -1
        if 0 <= value <= 12 and has_time:
            meridiem = _MERIDIEM.match(side.text, number.end)
            morning = meridiem and meridiem[1] in "aA"
            return [0, 24] if value == 12 else [] if morning else [value + 12]
        return [1900 + value, 2000 + value] if len(number.digits) == 2 and _is_year(side, number) else []

    def decade(side: NumberSide, number: Number) -> list[Hashable]:
        return [int(number.digits[2:])] if side.is_decade(number) else []

    for forms in (short_forms, decade):
        source.short_forms += _pair(source, target, forms, as_written)
        source.short_forms += [(old, new) for new, old in _pair(target, source, forms, as_written)]


def _is_year(side: NumberSide, number: Number) -> bool:
    after_date = re.search(
        r"(?:['’‘]|[A-Z]{2}|\d[-–/.]|anni |años |anos |années |jaren |lat(?:ach)? )$", side.before(number, 8)
    )
    return bool(
        after_date
        or _DECADE_AFTER.match(side.text, number.end)
        or re.match(r"[-–/]\d|\. l", side.after(number, 3))
    )


def _pair_regrouped(source: NumberSide, target: NumberSide) -> None:
    """Telephone and account numbers are grouped in many ways."""
    old, new = ("".join(map(_ungrouped, side.unmatched)) for side in (source, target))
    if len(old) >= 6 and old == new and len(source.unmatched) != len(target.unmatched):
        source.unmatched, target.unmatched = [], []


def _ungrouped(number: Number) -> str:
    digits = number.digits.replace(" ", "")
    return digits.replace(".", "") if digits.count(".") > 1 else digits
