"""A segment as a dialect finds it in a unit."""

from dataclasses import dataclass, replace

from qetriage.formats.flagging import note
from qetriage.formats.xliff.inline import read_parts
from qetriage.formats.xliff.tree import Element
from qetriage.segment import LengthLimit, Origin, Stage


@dataclass(slots=True)
class Provenance:
    """What the file says about a target. Later evidence can add protection, and never takes it away."""

    origin: Origin = "unknown"
    engine: str = ""
    locked: bool = False
    untranslated: bool = False  # if the target equals the source, it is only a copy
    stage: Stage = "unknown"
    rejected: bool = False  # by a person, or by a flag that lost its note; it is judged, and keeps its state
    like_our_flag: bool = False  # its state is one that a flag writes by default
    differs_from_mt: bool = False  # so a person edited it, unless we replaced it

    @property
    def may_be_our_flag(self) -> bool:
        return self.like_our_flag and self.origin != "human" and not self.locked

    def copy(self) -> "Provenance":
        return replace(self)

    def learn(self, origin: Origin | None) -> None:
        if origin and self.origin != "human":
            self.origin = origin

    def origin_of(self, target: str, replaced_by_us: bool) -> Origin:
        """A file can name a match that it only proposes, beside a target that is still empty."""
        if self.origin == "human":
            return "human"
        if replaced_by_us:
            return "mt"
        if not target.strip():
            return "unknown"
        return "human" if self.differs_from_mt else self.origin


@dataclass(slots=True, eq=False)
class Slot:
    """One segment's place in a unit."""

    id: str
    key: str  # tells it from the unit's other segments
    source: Element | None
    target: Element | None
    holder: Element | None  # the element that carries its state
    provenance: Provenance
    limit: LengthLimit | None = None
    number: str = ""
    unwritable: bool = False  # it has no target, and there is no sure place for one

    @property
    def fingerprint(self) -> str:
        return note.fingerprint(read_parts(self.source), read_parts(self.target))


def with_distinct_keys(slots: list[Slot]) -> list[Slot]:
    """Real files repeat ids that should be unique."""
    seen = set()
    for number, slot in enumerate(slots, 1):
        if slot.key in seen:
            slot.key += f"#{number}"
        seen.add(slot.key)
    return slots
