"""The model-written sentences of `../written/choices`, whose README gives their format.

Each word is right as often as it is wrong, so only the other side can tell.
"""

import random
from dataclasses import dataclass, replace

from models.recipe.meaning.examples import Group, new_words, right, wrong
from models.recipe.meaning.made import INTO_ENGLISH
from models.recipe.meaning.written import BETWEEN, SLOT, Line, lines_in

TWO_ERRORS = 0.35


@dataclass(frozen=True)
class Choices(Line):
    def versions(self, chance: random.Random, at_once: int = 1) -> Group:
        """A right version and a wrong one."""
        sides = self.text.split(BETWEEN)
        if chance.random() < INTO_ENGLISH:
            sides.reverse()
        of_source, of_target = (_options(side, chance) for side in sides)
        meant = {slot: chance.randrange(len(options)) for slot, options in of_source.items()}
        mistaken = chance.sample(sorted(meant), min(len(meant), 1 + (chance.random() < TWO_ERRORS)))
        said = meant | {
            slot: (meant[slot] + chance.randrange(1, len(of_source[slot]))) % len(of_source[slot])
            for slot in mistaken
        }
        clean = right(_filled(sides[0], of_source, meant), _filled(sides[1], of_target, meant))
        made = wrong(clean, _filled(sides[1], of_target, said), None, len(mistaken))
        return clean, replace(made, source_words=new_words(_filled(sides[0], of_source, said), clean.source))


def choice_lines() -> list[Line]:
    return [Choices(text) for text in lines_in("choices")]


def _options(side: str, chance: random.Random) -> dict[str, list[str]]:
    """Each in one of its wordings."""
    slots = (slot.split(":", 1) for slot in SLOT.findall(side))
    return {number: [chance.choice(each.split("~")) for each in rest.split("|")] for number, rest in slots}


def _filled(side: str, options: dict[str, list[str]], chosen: dict[str, int]) -> str:
    return SLOT.sub(lambda slot: options[slot[1][0]][chosen[slot[1][0]]], side)
