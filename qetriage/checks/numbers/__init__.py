"""Numbers, their units and their rates: changed, lost or added."""

from qetriage.checks.numbers.comparing import IDS, check
from qetriage.checks.numbers.respelling import Respelled, respell_amounts

__all__ = ["IDS", "Respelled", "check", "respell_amounts"]
