"""Faults that show only beside other segments. All are doubtful, and each names the other wording."""

from qetriage.consistency.lines import Line, Standing
from qetriage.consistency.survey import IDS, Survey, survey

__all__ = ["IDS", "Line", "Standing", "Survey", "survey"]
