"""A second chance for flagged segments, from a translation engine that the user names."""

from qetriage.engines.replacing import Outcome, second_chance
from qetriage.engines.settings import EngineSettings

__all__ = ["EngineSettings", "Outcome", "second_chance"]
