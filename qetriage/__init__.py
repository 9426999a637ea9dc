"""Flag the worthless tail of machine-translated files. The names here are the whole Python API."""

from qetriage.api import ScoredSegment, StrippedFile, TriagedFile, score_pairs, strip_file, triage_file
from qetriage.errors import InputError, ModelError, QetriageError, UsageError
from qetriage.segment import Reason, Verdict
from qetriage.system.libraries import switch_off_telemetry

__version__ = "0.1.0"

# Every process that runs our code, a Dask worker too, passes here before it can import those libraries.
switch_off_telemetry()

__all__ = [
    "InputError",
    "ModelError",
    "QetriageError",
    "Reason",
    "ScoredSegment",
    "StrippedFile",
    "TriagedFile",
    "UsageError",
    "Verdict",
    "score_pairs",
    "strip_file",
    "triage_file",
]
