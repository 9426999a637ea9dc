"""What an XLIFF file says of software strings: their syntax, and which units are forms of one plural."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from qetriage.formats import declared
from qetriage.formats.xliff.tree import Element
from qetriage.segment import TAG_MARK, PluralForm, Segment
from qetriage.text import plurals, prose, syntaxes, variants
from qetriage.text.plurals import NUMBERS, Numbers

_FORM = "|".join(plurals.CATEGORIES)
_XCODE_FORM = re.compile(rf"(.*(?:\|==\|(?:.*\.)?plural\.|:dict/))({_FORM})(?::dict/:string)?", re.DOTALL)
_APPLE_FILES = (".xcstrings", ".strings", ".stringsdict")


def syntaxes_of(unit: Element, source: str) -> tuple[str, ...]:
    """A file's type holds for all its strings, of which only some are formats."""
    is_apple = unit.inherited("original").endswith(_APPLE_FILES)
    names = ("apple",) if is_apple else declared.by_datatype(unit.inherited("datatype").lower())
    return tuple(name for name in names if syntaxes.SYNTAXES[name].sign.search(source))


class Plurals:
    """Told of each segment as it is read, since a form's meaning depends on those that follow."""

    def __init__(self) -> None:
        self._groups: dict[tuple[int, str], list[tuple[str, int]]] = defaultdict(list)

    def note(self, unit: Element, position: int) -> None:
        if unit.parent is None:
            return
        if unit.parent.get("restype") == "x-gettext-plurals":
            self._groups[unit.parent.start, ""].append(("", position))
        elif form := _XCODE_FORM.fullmatch(unit.get("id")[-1000:]):
            self._groups[unit.parent.start, form[1]].append((form[2], position))

    def mark(self, segments: list[Segment]) -> None:
        for group in self._groups.values():
            names, positions = zip(*group, strict=True)
            served, fault = _forms(names, segments[positions[0]].pair.target)
            general = segments[positions[names.index("other") if "other" in names else -1]].source
            for position, numbers in zip(positions, served, strict=True):
                segment = segments[position]
                source, counts = segment.source, plurals.sayable(numbers)
                # A new target takes its tags from its own unit.
                if TAG_MARK not in source.raw + general.raw:
                    target = prose.extract_target(segment.target.raw, general)
                    source = variants.source_form(source, general, target, bool(counts))
                form = PluralForm(counts, fault=fault if position == positions[0] else "")
                segments[position] = replace(segment, source=source, form=form)


def _forms(names: Sequence[str], language: str) -> tuple[list[Numbers], str]:
    if not any(names):
        return plurals.by_position(language, len(names)), plurals.too_few(len(names), language)
    missing = plurals.missing_categories(language, names, frozenset()) if len(names) > 1 else []
    return [
        NUMBERS if name == "other" else plurals.numbers_of(name, language) for name in names
    ], plurals.lacking(missing, language)
