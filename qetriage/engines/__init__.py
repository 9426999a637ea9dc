"""New translations for flagged segments, from an engine that the user names."""

from qetriage.engines.retranslating import retranslate
from qetriage.engines.settings import EngineSettings

__all__ = ["EngineSettings", "retranslate"]
