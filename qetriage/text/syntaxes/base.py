"""What every syntax gives: a text's codes and plural forms, and the faults of a target."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from qetriage.segment import Code
from qetriage.text.plurals import Numbers


class Branch(NamedTuple):
    selector: str  # empty where forms go by position
    start: int
    end: int
    numbers: Numbers | None = None  # when the selector spells them out


@dataclass(slots=True)
class Choice:
    """A plural or select, of which the program shows one branch."""

    argument: str  # the key of the placeholder that it goes by, where the syntax names one
    kind: Literal["plural", "ordinal", "select"]
    start: int
    end: int = 0
    branches: list[Branch] = field(default_factory=list)
    default: int | None = None  # where the syntax lets any branch be the one for all other cases

    @property
    def general(self) -> Branch:
        if self.default is not None:
            return self.branches[self.default]
        return next((branch for branch in self.branches if branch.selector == "other"), self.branches[-1])


@dataclass(slots=True)
class Reading:
    codes: list[Code] = field(default_factory=list)
    hidden: list[tuple[int, int]] = field(default_factory=list)  # neither prose nor to be compared
    choices: list[Choice] = field(default_factory=list)
    error: str = ""  # why the program would refuse or garble the text


class Fault(NamedTuple):
    id: str
    message: str
    weight: Literal["doubtful", "serious"] = "serious"


class Syntax:
    name: str
    family: str  # a text is in at most one syntax of each
    sign = re.compile("")  # a source without it is not in this syntax, whatever the settings say

    def guess(self, source: str, target: str) -> bool:
        """Whether a source with the sign is in this syntax, when neither file nor settings say."""
        return False

    def read(self, raw: str, source: str) -> Reading:
        """`raw` is `source` or its translation. Never raises."""
        return Reading()

    def faults(self, source: str, target: str) -> Iterator[Fault]:
        """Beyond an error in the reading, and codes that differ."""
        return iter(())

    def runs_without(self, code: Code) -> bool:
        """Whether the program still runs when a plural form leaves this placeholder out."""
        return True
