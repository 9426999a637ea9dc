"""The model-written pairs of `../written`, whose README gives their format."""

import random
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from benchmarks.held_out import is_held_out
from models.recipe.meaning.examples import Example, Group, right, wrong

ROOT = Path(__file__).parents[1] / "written"
FOLDERS = ("general", "slips", "subtle", "words")
BETWEEN = " >> "
SLOT = re.compile(r"\{([^{}]*)\}")
KINDS = {
    "neg": "negation",
    "opp": "opposite",
    "mod": "modal",
    "role": "roles",
    "word": "word",
    "name": "name",
    "num": "number",
    "omit": "omission",
    "add": "addition",
}


class Error(NamedTuple):
    place: int
    in_source: bool
    mark: str
    wording: str


@dataclass(frozen=True)
class Line:
    text: str

    @property
    def held_out(self) -> bool:
        """One line in ten."""
        return is_held_out(self.text) and len(self.text) % 2 == 0

    def versions(self, chance: random.Random, at_once: int = 1) -> Group:
        """A right version and two wrong ones. The other slots take any of their right wordings.

        With several errors `at_once`, a version teaches more words for the same time.
        """
        slots = [slot[1].split("|") for slot in SLOT.finditer(self.text)]
        rights = [[first, *(each[1:] for each in rest if each.startswith("="))] for first, *rest in slots]
        in_source = len(SLOT.findall(self.text.partition(BETWEEN)[0]))
        errors = [
            Error(place, place < in_source, *each.split(":", 1))
            for place, (_, *rest) in enumerate(slots)
            for each in rest
            if not each.startswith("=")
        ]
        if not errors:
            return tuple({self._filled([chance.choice(each) for each in rights]): 0 for _ in range(3)})
        chance.shuffle(errors)
        chosen = [chance.choice(wordings) for wordings in rights]
        first = _that_go_together(errors, chance.randint(1, max(at_once - 1, 1)))
        second = _that_go_together([each for each in errors if each not in first], at_once)
        made = [self._with_errors(chosen, each) for each in (first, second) if each]
        return (replace(self._filled(chosen), weight=len(made)), *made)

    def _with_errors(self, wordings: list[str], errors: list[Error]) -> Example:
        changes = {error.place: error.wording for error in errors}
        clean = self._filled(wordings)
        changed = self._filled([changes.get(place, each) for place, each in enumerate(wordings)])
        kind = KINDS[errors[0].mark] if len(errors) == 1 else None
        if errors[0].in_source:
            return wrong(clean.mirrored(), changed.source, kind, len(errors)).mirrored()
        return wrong(clean, changed.target, kind, len(errors))

    def _filled(self, wordings: list[str]) -> Example:
        remaining = iter(wordings)
        source, target = SLOT.sub(lambda _: next(remaining), self.text).split(BETWEEN)
        return right(" ".join(source.split()), " ".join(target.split()))


def _that_go_together(errors: list[Error], most: int) -> list[Error]:
    """On one side and in different slots. An omission stays alone, since it has no words to point at."""
    together = errors[:1]
    for error in errors[1:]:
        if error.in_source == together[0].in_source and all(
            error.place != each.place and "omit" not in (error.mark, each.mark) for each in together
        ):
            together.append(error)
    return together[:most]


def written_lines(*folders: str) -> list[Line]:
    return [Line(text) for folder in folders or FOLDERS for text in lines_in(folder)]


def lines_in(folder: str) -> list[str]:
    return [
        text
        for path in sorted((ROOT / folder).glob("*.txt"))
        for text in path.read_text(encoding="utf-8").splitlines()
        if text and not text.startswith("# ")
    ]
