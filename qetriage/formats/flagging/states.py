"""The states that a flag writes. Only values that are valid and confirm nothing can be chosen."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from qetriage.segment import Verdict

_CUSTOM = r"x-[A-Za-z0-9_.-]+"
_STATE = rf"^(new|needs-(review-)?(translation|l10n|adaptation)|{_CUSTOM})$"
_QUALIFIER = rf"^(|rejected-(grammar|inaccurate|length|spelling)|mt-suggestion|leveraged-mt|{_CUSTOM})$"

LOCKING_QUALIFIERS = ("x-manual-notrans", "locked", "blocked")  # XTM's, and two of translate5's


def _no_lock(value: str) -> str:
    if value.rpartition(":")[2] in LOCKING_QUALIFIERS:
        raise ValueError(f"{value} would lock the segment; choose another value")
    return value


Qualifier = Annotated[str, Field(pattern=_QUALIFIER), AfterValidator(_no_lock)]
SubState = Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]+:[A-Za-z0-9_.-]+$"), AfterValidator(_no_lock)]


class FlagState(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    state: Annotated[str, Field(pattern=_STATE)] = "needs-translation"
    qualifier: Qualifier = "rejected-inaccurate"  # empty leaves the file's own qualifier
    v2_state: Literal["initial", "translated"] = "initial"
    v2_sub_state: SubState = "qetriage:retranslate"
    trados: Literal["RejectedTranslation", "Draft"] = "RejectedTranslation"
    memoq: Literal["Rejected", "PartiallyEdited", "NotStarted", "MachineTranslated"] = "Rejected"
    po_fuzzy: bool | None = None  # None: only for a sure fault


class ScratchState(FlagState):
    qualifier: Qualifier = "x-from-scratch"
    v2_sub_state: SubState = "qetriage:from-scratch"


class States(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    retranslate: FlagState = FlagState()
    scratch: ScratchState = ScratchState()

    def of(self, verdict: Verdict) -> FlagState:
        return self.scratch if verdict is Verdict.SCRATCH else self.retranslate


DEFAULT_STATES = States()
