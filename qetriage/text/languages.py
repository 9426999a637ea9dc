"""Language tags as files and people spell them."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from babel import Locale
from babel.core import get_global
from babel.languages import get_official_languages

from qetriage.errors import UsageError
from qetriage.segment import Pair

_UNKNOWN = frozenset(("und", "mul", "zxx", "auto"))
_SAME_LANGUAGE = {"nb": "no", "fil": "tl"}
_SCRIPT_SPELLINGS = {"latin": "latn", "cyrillic": "cyrl", "chs": "hans", "cht": "hant"}
_LANGUAGE = re.compile("[a-z]{2,3}")
_SCRIPT = re.compile("[a-z]{4}")
_REGION = re.compile("r?([a-z]{2})|([0-9]{3})")
_BETWEEN_TAGS = re.compile(r" to |->|=>|[>→:/|,;–\s]")
_LONGEST_PAIR = 80
_CLOSE = [
    set(group.split())
    for group in (
        "cs sk", "da no nn sv fo", "es gl an ext ast", "pt gl", "ca oc an", "fr oc wa gcf gcr", "it vec lij",
        "nl af fy", "de lb", "hi mr ne sa gom", "bg mk sr", "sl sr hr bs", "tr az crh", "id ms jv ace",
        "tt ba", "xh zu", "st nso", "tl bcl", "bn as", "fa sdh",
    )
]  # fmt: skip


@lru_cache(maxsize=1024)
def normalise(tag: str) -> str:
    """`zh_hant_tw` gives `zh-Hant-TW`, `ger` and `German` give `de`. Empty when it names no language."""
    spelling = tag.strip().casefold()
    language, *rest = re.split("[-_@]", re.sub(r"\.[\w-]+", "", spelling))
    if not _LANGUAGE.fullmatch(language):
        return _from_name(spelling)
    if language in _UNKNOWN:
        return ""
    language, *implied = get_global("language_aliases").get(language, language).lower().split("_")
    script = region = ""
    for subtag in (_SCRIPT_SPELLINGS.get(subtag, subtag) for subtag in (*rest, *implied)):
        if len(subtag) == 1:
            break
        if _SCRIPT.fullmatch(subtag) and subtag.title() in _english().scripts:
            script = script or subtag.title()
        elif match := _REGION.fullmatch(subtag):
            region = region or (match[1] or match[2]).upper()
    return "-".join(filter(None, (language, script, region)))


@lru_cache(maxsize=1024)
def primary(tag: str) -> str:
    """The language alone, with one spelling for those that have two."""
    language = normalise(tag).partition("-")[0]
    return _SAME_LANGUAGE.get(language, language)


def name(tag: str) -> str:
    return _english().languages.get(primary(tag), tag)


def is_plain_tag(tag: str) -> bool:
    """A file names its own languages, and they reach a command line or a prompt."""
    return bool(re.fullmatch(r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{1,8}){0,4}", tag))


def is_known(tag: str) -> bool:
    return primary(tag) in _english().languages


@lru_cache(maxsize=1024)
def script(tag: str) -> str:
    """The script that the tag names or implies, such as `Hant` for `zh-TW`. Empty when unknown."""
    language, *subtags = normalise(tag).split("-")
    if subtags and len(subtags[0]) == 4:
        return subtags[0]
    likely = get_global("likely_subtags")
    full = likely.get("_".join((language, *subtags))) or likely.get(language)
    return full.split("_")[1] if full else ""


def copy_is_right(pair: Pair) -> bool:
    """Between variants of one language, such as en-US and en-GB, most segments need no change."""
    same_language = primary(pair.source) == primary(pair.target) != ""
    return same_language and script(pair.source) == script(pair.target)


def are_close(first: str, second: str) -> bool:
    """Whether short text in one is easily taken for the other."""
    return any({primary(first), primary(second)} <= group for group in _CLOSE)


@lru_cache(maxsize=1024)
def parse_pair(text: str) -> Pair:
    """Reads `en-de`, `en_US-zh-Hant`, `en-US>de` and the like. Raises UsageError."""
    readings = _readings(text) if len(text) <= _LONGEST_PAIR else []
    if not readings:
        raise UsageError(f"{text[:_LONGEST_PAIR]!r} is not a language pair. Write it as en-de or en-US:pt-BR")
    best = max(fit for fit, _ in readings)
    pair, *others = (pair for fit, pair in readings if fit == best)
    if others:
        choices = " or ".join(":".join(choice) for choice in (pair, *others))
        raise UsageError(f"the language pair {text!r} can be read in two ways. Write {choices}")
    return pair


def _readings(text: str) -> list[tuple[int, Pair]]:
    sides = [side for side in _BETWEEN_TAGS.split(text) if side.strip("-")]
    subtags = re.split("[-_]", text.strip())
    if (
        len(sides) != 2
        and len(subtags) == 2
        and all(len(side) > 3 and _from_name(side.casefold()) for side in subtags)
    ):
        sides = subtags
    if len(sides) == 2:
        pair = Pair(*map(normalise, sides))
        return [(0, pair)] if all(pair) else []
    readings = []
    for cut in range(1, len(subtags)):
        halves = subtags[:cut], subtags[cut:]
        pair = Pair(*(normalise("-".join(half)) for half in halves))
        if all(pair) and all(map(_well_formed, halves)) and not _is_region(subtags, cut):
            readings.append((sum(map(_fit, halves)), pair))
    return readings


def _well_formed(subtags: Sequence[str]) -> bool:
    return len(subtags) <= 3 and all(map(str.isalnum, subtags)) and len(subtags[0]) <= 3


def _is_region(subtags: Sequence[str], cut: int) -> bool:
    """Whether the target would start at what is really a region, as in `pt-BR` and `en-us`."""
    subtag = subtags[cut]
    if subtag.upper() not in _english().territories:
        return False
    return not is_known(subtag) or (subtag.isupper() and subtags[0].islower())


def _fit(subtags: Sequence[str]) -> int:
    language, last = subtags[0].lower(), subtags[-1]
    if len(subtags) == 1 or len(last) != 2:
        return 2 * is_known(language)
    spoken = {tag.partition("_")[0] for tag in get_official_languages(last.upper(), True, True)}
    return 2 * is_known(language) + (language in spoken) + (last.upper() in _english().territories)


def _from_name(spelling: str) -> str:
    language, _, region = spelling.replace("_", " ").partition("(")
    tag = _tags_by_name().get(language.strip(), "")
    region = region.strip(") ")
    codes = (
        code for code, known in _english().territories.items() if region in (known.casefold(), code.lower())
    )
    region = {"simplified": "Hans", "traditional": "Hant", "uk": "GB"}.get(region) or next(codes, "")
    return normalise(f"{tag}-{region}") if tag else ""


@cache
def _tags_by_name() -> dict[str, str]:
    return {known.casefold(): tag for tag, known in _english().languages.items() if tag != "root"}


@cache
def _english() -> Locale:
    return Locale("en")
