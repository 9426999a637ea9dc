"""A bilingual file as the rest of qetriage sees it."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from qetriage.errors import InputError
from qetriage.formats.flagging.states import DEFAULT_STATES, States
from qetriage.segment import Parts, Segment, Tag, Text, Verdict


@dataclass(frozen=True, slots=True)
class Edit:
    """What to write for one segment. A new target is always marked as needing review."""

    verdict: Verdict
    note: str
    target: Parts | None = None  # new content; [] clears
    replaced_earlier: bool = False  # the text in the file was put there by an earlier run
    only_a_doubt: bool = False  # no rule names a fault
    is_advice: bool = False  # a note and nothing else


class Document(ABC):
    """Reads as if our flags had been stripped. Segments are addressed by position."""

    dialect: str
    segments: Sequence[Segment]
    old_flags: Mapping[int, bool]  # segments that carried our flag: did the text come back unchanged?
    replacements: Mapping[int, Edit]  # targets that an earlier run replaced or cleared, untouched since
    has_flags: bool  # whether stripping changes anything
    drafts: Collection[int] = ()  # flagged segments that were changed and not confirmed, and stay unfinished
    stray_states: Collection[int] = ()  # segments with a state such as we write, and no record to undo it

    def write(
        self, edits: Mapping[int, Edit], states: States = DEFAULT_STATES, *, keep_replacements: bool = False
    ) -> bytes:
        """The file with these edits in place of our old flags, so `write({})` strips it.

        Locked segments, human work and memory matches keep their state and text, whatever is asked. The
        last two may get advice. Judging a file again cannot tell that a target was replaced or cleared, so
        `keep_replacements` keeps those notes.
        """
        chosen = {
            position: edit
            for position, edit in edits.items()
            if edit.verdict is not Verdict.SKIPPED and self._allows(position, edit)
        }
        for position, earlier in self.replacements.items() if keep_replacements else ():
            edit = chosen.get(position)
            if edit is None or edit.is_advice:
                if not earlier.verdict.flagged or not self.segments[position].target.raw:
                    chosen[position] = earlier
            elif edit.target is None:
                same = edit.verdict is earlier.verdict
                chosen[position] = earlier if same else replace(edit, replaced_earlier=True)
        return self._write(chosen, states)

    def withdrawn(self, edits: Mapping[int, Edit], states: States) -> int | None:
        """How many strings these edits take out of a program's build. None if they touch no catalogue."""
        return None

    def without_carried_notes(self) -> bytes:
        """Stripped, and also without the copies of our notes that other tools have put elsewhere."""
        return self.write({})

    def can_replace(self, position: int) -> bool:
        """Not where a person's work, comment or tracked change would be lost."""
        return not self._hands_off(position)

    def adopt(self, position: int, target: Parts) -> list[str | Tag] | None:
        """A target from elsewhere, spelled with this segment's own tags; None if it cannot stand here."""
        if not self.can_replace(position):
            return None
        segment = self.segments[position]
        own: dict[str, list[Tag]] = defaultdict(list)
        target_tags = _tags(segment.target)
        target_keys = {tag.key for tag in target_tags}
        for tag in target_tags + [tag for tag in _tags(segment.source) if tag.key not in target_keys]:
            own[tag.key].append(tag)
        adopted: list[str | Tag] = []
        for part in target:
            if isinstance(part, str):
                adopted.append(part)
            elif spellings := own[part.key]:
                adopted.append(spellings.pop(0) if len(spellings) > 1 else spellings[0])
            else:
                return None
        return adopted if _well_nested(adopted) else None

    def _new_targets(self, edits: Mapping[int, Edit]) -> dict[int, Parts]:
        targets: dict[int, Parts] = {}
        for position, edit in edits.items():
            if edit.target is not None:
                if (adopted := self.adopt(position, edit.target)) is None:
                    raise InputError(
                        f"the new target of segment {self.segments[position].id} does not fit its tags; "
                        "triage the file without replacing targets"
                    )
                targets[position] = adopted
        return targets

    def _allows(self, position: int, edit: Edit) -> bool:
        if edit.is_advice and not edit.verdict.flagged and edit.target is None:
            return not self.segments[position].locked
        return not self._hands_off(position)

    def _hands_off(self, position: int) -> bool:
        return hands_off(self.segments[position])

    @abstractmethod
    def _write(self, edits: Mapping[int, Edit], states: States) -> bytes: ...


def hands_off(segment: Segment) -> bool:
    return segment.locked or segment.origin in ("human", "memory-match")


def unverified(cause: object) -> InputError:
    return InputError(
        f"the flagged copy failed its check ({cause}), so nothing was written; please report this"
    )


def _tags(text: Text) -> list[Tag]:
    return [code.tag for code in text.codes if code.tag]


def _well_nested(parts: Parts) -> bool:
    """Only tags that are the two ends of one XML element have to nest; `bpt` and `sc` may overlap."""
    open_keys: list[str] = []
    for part in parts:
        if isinstance(part, str):
            continue
        if part.markup.startswith("</"):
            if not open_keys or open_keys.pop() != part.key.replace("/", "", 1):
                return False
        elif not part.markup.endswith("/>") and "</" not in part.markup:
            open_keys.append(part.key)
    return not open_keys
