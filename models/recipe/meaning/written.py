"""The model-written pairs of `../written`, whose README gives their format."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.held_out import is_held_out
from models.recipe.meaning.examples import Example, Group, right, wrong

FOLDER = Path(__file__).parents[1] / "written"
BETWEEN = " >> "
ERRORS_A_GROUP = 2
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


@dataclass(frozen=True)
class Line:
    pair: str
    text: str

    @property
    def held_out(self) -> bool:
        """One line in ten."""
        return is_held_out(self.text) and len(self.text) % 2 == 0

    def versions(self, chance: random.Random) -> Iterator[Group]:
        """A right version, then errors made in it. The other slots take any of their right wordings."""
        slots = [slot[1].split("|") for slot in SLOT.finditer(self.text)]
        rights = [[first, *(each[1:] for each in rest if each.startswith("="))] for first, *rest in slots]
        errors = [
            (place, *each.split(":", 1))
            for place, (_, *rest) in enumerate(slots)
            for each in rest
            if not each.startswith("=")
        ]
        in_source = len(SLOT.findall(self.text.partition(BETWEEN)[0]))
        chance.shuffle(errors)
        for start in range(0, len(errors), ERRORS_A_GROUP):
            chosen = [chance.choice(wordings) for wordings in rights]
            group = [clean := self._filled(chosen)]
            for place, kind, wording in errors[start : start + ERRORS_A_GROUP]:
                changed = self._filled([*chosen[:place], wording, *chosen[place + 1 :]])
                if place < in_source:
                    group.append(wrong(clean.mirrored(), changed.source, KINDS[kind]).mirrored())
                else:
                    group.append(wrong(clean, changed.target, KINDS[kind]))
            yield (replace(clean, weight=len(group) - 1), *group[1:])
        if not errors:
            yield tuple({self._filled([chance.choice(each) for each in rights]): 0 for _ in range(3)})

    def _filled(self, wordings: list[str]) -> Example:
        remaining = iter(wordings)
        source, target = SLOT.sub(lambda _: next(remaining), self.text).split(BETWEEN)
        return right(" ".join(source.split()), " ".join(target.split()))


def written_lines() -> list[Line]:
    lines, pair = [], ""
    for path in sorted(FOLDER.glob("*.txt")):
        for text in path.read_text(encoding="utf-8").splitlines():
            if text.startswith("# "):
                pair = text.split()[1]
            elif text:
                lines.append(Line(pair, text))
    return lines
