"""Which numbers each plural form of a language serves."""

import gettext
from collections.abc import Callable, Collection, Hashable, Sequence
from functools import lru_cache
from typing import TypeVar

from babel import Locale, UnknownLocaleError

from qetriage.text import languages

Numbers = frozenset[int]
Form = TypeVar("Form", bound=Hashable)

CATEGORIES = ("zero", "one", "two", "few", "many", "other")
# Enough to show every form that everyday numbers take. French `many`, for millions, is not one.
NUMBERS: Numbers = frozenset(range(200))
# CLDR gives these two forms, but a noun stays the same after any number.
_UNINFLECTED = frozenset(
    ("az", "bn", "fa", "fil", "hu", "hy", "ka", "kk", "ky", "mn", "tk", "tl", "tr", "uz")
)
# Catalogues of these still go by gettext's older rules, with fewer forms than CLDR's.
_OLDER_RULES = {"br": 2, "cy": 2, "ga": 3, "gv": 3, "he": 2, "kw": 4, "mt": 4, "se": 2}
_PLAIN_MEANING = {"zero": (0,), "one": (1,), "two": (2,)}


@lru_cache(maxsize=512)
def categories(language: str, ordinal: bool = False) -> dict[str, Numbers]:
    """In CLDR's order. Empty for a language that it lacks."""
    if not (locale := _locale(language)):
        return {}
    served = _served(locale.ordinal_form if ordinal else locale.plural_form)
    return {name: served[name] for name in CATEGORIES if name in served}


def missing_categories(
    language: str, given: Collection[str], exact: Numbers, ordinal: bool = False
) -> list[str]:
    """`exact` numbers have forms of their own, and zero reads well enough in the general form."""
    if not ordinal and languages.primary(language) in _UNINFLECTED:
        return []
    wanted = categories(language, ordinal)
    return [name for name, numbers in wanted.items() if name not in given and numbers - exact - {0}]


def numbers_of(category: str, language: str, ordinal: bool = False) -> Numbers:
    """Apple takes `zero` for 0 in any language, and a form that a language lacks does no harm."""
    return categories(language, ordinal).get(category) or frozenset(_PLAIN_MEANING.get(category, ()))


def lacking(missing: Sequence[str], language: str) -> str:
    names = ", ".join(f"“{name}”" for name in missing)
    return (
        names and f"{languages.name(language)} also needs the plural form{'s' * (len(missing) > 1)} {names}"
    )


def fewest_forms(language: str) -> int:
    primary = languages.primary(language)
    return 1 if primary in _UNINFLECTED else _OLDER_RULES.get(primary, len(categories(language)) or 1)


def most_forms(language: str) -> int:
    """With those for fractions and millions."""
    locale = _locale(language)
    return len(locale.plural_form.tags) + 1 if locale else 0


def too_few(count: int, language: str) -> str:
    """The fault, if any, of a plural whose `count` forms go by position."""
    needed = fewest_forms(language)
    return f"{languages.name(language)} needs {needed} plural forms, not {count}" if count < needed else ""


@lru_cache(maxsize=512)
def by_rule(rule: str) -> dict[int, Numbers]:
    """For a gettext expression. A template still says "EXPRESSION", and then English's rule holds."""
    try:
        return _served(gettext.c2py(rule))
    except (ValueError, ZeroDivisionError):
        return by_rule("n != 1")


def by_position(language: str, count: int) -> list[Numbers]:
    """For `count` forms that come with no rule."""
    served = list(categories(language).values())
    if count == 1:
        return [NUMBERS]
    if count < len(served) or len(served) < 2:
        served = [frozenset((1,))]
    return (served + [NUMBERS - {1}] * count)[:count]


def sayable(numbers: Numbers) -> tuple[int, ...]:
    """The numbers, if a form for them reads rightly without its count: a single one, or French's 0 and 1."""
    return tuple(sorted(numbers)) if len(numbers) == 1 or numbers == {0, 1} else ()


def _locale(language: str) -> Locale | None:
    try:
        return Locale.parse(languages.primary(language))
    except (ValueError, UnknownLocaleError):
        return None


def _served(form_of: Callable[[int], Form]) -> dict[Form, Numbers]:
    forms = {number: form_of(number) for number in NUMBERS}
    return {form: frozenset(n for n in NUMBERS if forms[n] == form) for form in set(forms.values())}
