"""The baseline's name and variants, apart from its code so that `--help` need not import that."""

from enum import StrEnum

BASELINE = "quest17"


class Learner(StrEnum):
    SVR = "svr"
    TREES = "trees"


class Remedy(StrEnum):
    BALANCED = "balanced"
    POST_EDITS = "post-edits"
