"""Plants faults in good translations. It shares no code with the checks, so that it can find their gaps."""

import re
from collections.abc import Callable, Iterator
from random import Random

_NUMBER = re.compile(r"(?<![A-Za-z0-9{%.,])[0-9]+(?:[.,][0-9]+)*(?![0-9$}])")
_PLACEHOLDER = re.compile(r"%\(\w+\)[sdr]|%[sd]|\{\w*\}")
_STYLES = (
    "%s",
    "%d",
    "%1$s",
    "%(user)s",
    "%@",
    "%lld",
    "{0}",
    "{user}",
    "{{user}}",
    "${user}",
    "%{user}",
    "%.2f",
)
_QUANTITIES = (
    ("mg", "g"),
    ("mg", "µg"),
    ("ml", "l"),
    ("km", "m"),
    ("mm", "cm"),
    ("°C", "°F"),
    ("MB", "GB"),
    ("kg", "lb"),
)

_NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "twelve", "twenty")
_NUMBER_WORD = re.compile(rf"(?<![\w-])(?:{'|'.join(_NUMBER_WORDS)})(?= )")
_PERIODS = ("hour", "day", "week", "month", "year")
_COUNTED_PERIOD = re.compile(rf"(?:{_NUMBER_WORD.pattern}|\b(?:per|every)) ({'|'.join(_PERIODS)})")
_FACTS = (
    ("rate changed", "{} mg/kg", "{} mg/ml"),
    ("rate lost", "{} mg/kg", "{} mg"),
    ("comparison turned", "≥ {}", "≤ {}"),
    ("part number changed", "AX-{}B", "AX-{}C"),
)

Planted = Iterator[tuple[str, str, str]]  # kind, source, target


def number_faults(source: str, target: str, random: Random) -> Planted:
    shared = [match for match in _NUMBER.finditer(target) if match[0] in _NUMBER.findall(source)]
    if not shared:
        return
    match = random.choice(shared)
    old = match[0]
    place = random.choice([index for index, sign in enumerate(old) if sign.isdigit()])
    changes = {
        "a digit changed": old[:place]
        + random.choice("123456789".replace(old[place], ""))
        + old[place + 1 :],
        "a digit added": random.choice((old + "0", random.choice("123456789") + old))
        if old.isdigit()
        else "1" + old,
        "a digit dropped": old[:-1] if old.isdigit() and len(old) > 1 else old,
        "digits swapped": old[:-2] + old[-1] + old[-2] if old[-2:].isdigit() and len(old) > 1 else old,
        "decimal sign added or lost": f"{old[:-1] or 0}.{old[-1]}"
        if old.isdigit()
        else re.sub(r"[.,](?=\d\d?$)", "", old),
        "number lost": "",
    }
    for kind, new in changes.items():
        if new != old and new not in ("00", "0.0"):
            yield kind, source, target[: match.start()] + new + target[match.end() :]
    yield (
        "number added",
        source,
        _insert(target, str(random.randint(2, random.choice((20, 100, 3000)))), random),
    )
    unit, other = random.choice(_QUANTITIES)
    amount = random.randint(2, 500)
    yield (
        "unit changed",
        _insert(source, f"{amount} {unit}", random),
        _insert(target, f"{amount} {other}", random),
    )


def word_faults(source: str, target: str, random: Random) -> Planted:
    """Made in the English source, so that they are natural in every language."""
    for kind, match, group, words in (
        ("number word changed", _NUMBER_WORD.search(source), 0, _NUMBER_WORDS),
        ("its period changed", _COUNTED_PERIOD.search(source), 1, _PERIODS),
    ):
        if match:
            new = random.choice([word for word in words if word != match[group]])
            yield kind, source[: match.start(group)] + new + source[match.end(group) :], target


def fact_faults(source: str, target: str, random: Random) -> Planted:
    for kind, old, new in _FACTS:
        amount = random.randint(2, 500)
        yield kind, _insert(source, old.format(amount), random), _insert(target, new.format(amount), random)
    yield "debris", source, _insert(target, random.choice(("<unk>", "⁇", "un@@", "\ufffd")), random)
    if not target.isascii():
        yield "decoded twice", source, target.encode().decode("cp1252", "ignore")


def placeholder_faults(source: str, target: str, random: Random) -> Planted:
    """Where the text has no placeholder, both sides first get one, in any of a dozen styles."""
    if shared := [code for code in _PLACEHOLDER.findall(target) if code in source]:
        old = random.choice(shared)
    else:
        old = random.choice(_STYLES)
        source, target = _insert(source, old, random), _insert(target, old, random)
    changes = {
        "placeholder lost": "",
        "placeholder doubled": f"{old} {old}",
        "placeholder renamed": re.sub(r"(?<=[({])\w+", "nom", old),
        "placeholder's case changed": old.upper(),
        "placeholder split by a space": f"{old[0]} {old[1:]}",
        "placeholder's end lost": old[:-1] + " ",
        "placeholder in full width": old.translate(str.maketrans("%{}()", "％｛｝（）")),
    }
    for kind, new in changes.items():
        if new != old:
            yield kind, source, target.replace(old, new, 1)
    yield "placeholder added", source, _insert(target, random.choice(_STYLES), random)


def worthless(source: str, target: str, other_language: Callable[[], str], random: Random) -> Planted:
    pieces = target.split() if target.count(" ") > len(target) / 15 else list(target)
    glue = " " if len(pieces) < len(target) else ""
    size = random.randint(2, 5)
    end = random.randint(min(size, len(pieces)), len(pieces))
    loop = pieces[:end] + pieces[max(0, end - size) : end] * random.randint(3, 10)
    yield "source copied", source, source
    yield "another language", source, other_language()
    yield "looping phrase", source, glue.join(loop)
    yield "first third only", source, glue.join(pieces[: max(1, len(pieces) // 3)])


def _insert(text: str, piece: str, random: Random) -> str:
    words = text.split(" ")
    words.insert(random.randint(1, len(words)), piece)
    return " ".join(words)
