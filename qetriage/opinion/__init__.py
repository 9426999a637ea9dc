"""A language model's second opinion. Users call that model "the judge"; in the code, `Judge` is our own."""

from qetriage.opinion.consulting import with_second_opinion
from qetriage.opinion.settings import OpinionSettings

__all__ = ["OpinionSettings", "with_second_opinion"]
