"""What a column of labels means: which way is better, and where bad begins."""

import math
import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from qetriage.errors import UsageError
from qetriage.reliability.measures import spearman
from qetriage.segment import BAD_RATING
from qetriage.tables.table import column_key

HEAVY_EDIT = 0.5
HEAVY_EFFORT = 2.5

RATINGS = {"da", "esa", "rating", "ratings"}
EDIT_RATES = {"hter", "ter"}
TIMES = {"time", "seconds", "secs", "minutes", "duration"}
_FAULTS = {"critical", "hallucination", "omission", "bad", "error", "errors", "penalty", "risk"}
_LOWER = EDIT_RATES | TIMES | _FAULTS | {"edits", "distance", "keystrokes", "cost"}
_HIGHER = RATINGS | {"quality", "adequacy", "fluency", "bleu", "chrf"}


@dataclass(frozen=True)
class Label:
    name: str
    lower_is_better: bool = False
    direction_from: Literal["option", "name", "model", "scores", "assumed"] = "assumed"
    points: float | None = None  # points of the 0-100 score in one unit of the label, where that is known
    usual_limit: float | None = None
    given_limit: float | None = None

    @property
    def bad_limit(self) -> float | None:
        """Inclusive."""
        return self.usual_limit if self.given_limit is None else self.given_limit

    @property
    def is_rating(self) -> bool:
        return self.points == 1

    @property
    def sign(self) -> int:
        """Multiplying by this makes higher better."""
        return -1 if self.lower_is_better else 1

    def bad(self, values: np.ndarray) -> np.ndarray | None:
        return None if self.bad_limit is None else self.sign * values <= self.sign * self.bad_limit

    def bad_in_words(self) -> str:
        return f"{self.name} of {self.bad_limit:g} or {'more' if self.lower_is_better else 'less'}"

    def doubt(self) -> str | None:
        """What to tell a user who gave no direction for a label that we do not know."""
        better, other = ("lower", "higher") if self.lower_is_better else ("higher", "lower")
        ground = {"scores": "going by the model's scores", "assumed": "for want of a sign to the contrary"}
        if self.direction_from not in ground:
            return None
        return (
            f"Took {better} {self.name} to be better, {ground[self.direction_from]}. "
            f"If that is wrong, give --{other}-is-better."
        )

    def as_trained(self, name: str, lower_is_better: bool, bad_limit: float | None = None) -> "Label":
        """A model that was trained on this label knows what the user said of it then."""
        if column_key(name) != column_key(self.name):
            return self
        label = self if bad_limit is None else replace(self, usual_limit=bad_limit)
        if self.direction_from == "option":
            return label
        return replace(label, lower_is_better=lower_is_better, direction_from="model")

    def checked_against(self, values: np.ndarray, scores: np.ndarray) -> "Label":
        """Settle an assumed direction when the label clearly runs with a model's scores or against them."""
        agreement = spearman(values, scores) or 0.0
        if self.direction_from != "assumed" or abs(agreement) * math.sqrt(len(values)) < 3:
            return self
        return replace(self, lower_is_better=agreement < 0, direction_from="scores")


def named(name: str, words: set[str]) -> bool:
    return not words.isdisjoint(re.findall(r"[a-z]+", name.lower()))


def _is_effort(name: str, values: np.ndarray) -> bool:
    return named(name, {"effort"}) and values.min() >= 1 and values.max() <= 5


def _implied_direction(name: str, values: np.ndarray) -> bool | None:
    """True when lower is better, and None when the name does not tell."""
    # Effort on another scale than 1 to 5, and a positive MQM, are used both ways round.
    higher = named(name, _HIGHER) or _is_effort(name, values) or (named(name, {"mqm"}) and values.max() <= 0)
    lower = named(name, _LOWER)
    return None if higher == lower else lower


@dataclass(frozen=True)
class LabelRequest:
    """What the user said of a label."""

    name: str
    lower_is_better: bool | None = None
    bad_limit: float | None = None

    def describe(self, values: np.ndarray) -> Label:
        if self.bad_limit is not None and not math.isfinite(self.bad_limit):
            raise UsageError("--bad needs a number on the label's scale")
        if self.lower_is_better is not None:
            label = Label(self.name, self.lower_is_better, "option")
        elif (implied := _implied_direction(self.name, values)) is not None:
            label = Label(self.name, implied, "name")
        else:
            label = Label(self.name)
        points, usual_limit = _usual_scale(label, values)
        return replace(label, points=points, usual_limit=usual_limit, given_limit=self.bad_limit)


def _usual_scale(label: Label, values: np.ndarray) -> tuple[float | None, float | None]:
    if not label.lower_is_better:
        if named(label.name, RATINGS) and values.min() >= 0 and 20 < values.max() <= 100:
            return 1, BAD_RATING
        return (25, HEAVY_EFFORT) if _is_effort(label.name, values) else (None, None)
    if named(label.name, EDIT_RATES):
        in_percent = np.quantile(values, 0.9) > 3
        return None, HEAVY_EDIT * (100 if in_percent else 1)
    return None, 1 if np.isin(values, (0, 1)).all() else None
