"""What vendors' attributes say about locks, origins and lengths in files that take a standard flag."""

import re

from qetriage.formats.flagging.states import LOCKING_QUALIFIERS
from qetriage.formats.xliff.inline import plain_text
from qetriage.formats.xliff.slot import Provenance
from qetriage.formats.xliff.tree import Element
from qetriage.segment import LengthLimit, Origin

_QUALIFIERS: dict[str, Origin] = {
    **dict.fromkeys(("mt-suggestion", "leveraged-mt", "mt"), "mt"),
    **dict.fromkeys(("exact-match", "id-match", "fuzzy-match", "tm-suggestion", "tm"), "memory-match"),
    **dict.fromkeys(("leveraged-tm", "leveraged-inherited", "leveraged-repository"), "memory-match"),
    **dict.fromkeys(("leveraged-glossary", "x-fuzzy-forward", "x-context-match"), "memory-match"),
}
_LOCKS = ("m:locked", "gs4tr:locked", "ax:locked", "other:locked")
_WORLDSERVER_TYPES: dict[str, Origin] = {"machine_translation": "mt", "manual_translation": "human"}
_PHRASE_ORIGINS: dict[str, Origin] = {"mt": "mt", "tm": "memory-match", "ar": "memory-match"}
_ACROSS_HUMAN = ("touched", "edited", "translated", "corrected", "reviewed", "released")
_MADCAP_HUMAN = ("accepted", "reviewed")
_PHRASE_CONTEXTS = 40
_NUMBER = re.compile(r"\s*([0-9]{1,9})\s*")


def number(text: str) -> int:
    """Zero for what is not a plain number, such as -1 or `*` for no limit."""
    return int(match[1]) if (match := _NUMBER.fullmatch(text)) else 0


def length_limit(size: str, unit: str) -> LengthLimit | None:
    if not size or not number(size) or unit not in ("char", "byte"):
        return None
    return LengthLimit(number(size), "char" if unit == "char" else "byte")


def phrase_limit(unit: Element) -> LengthLimit | None:
    """Phrase wraps each unit in a group that opens with a few contexts."""
    contexts = unit.parent.find("context-group") if unit.parent else None
    for context in contexts.content[:_PHRASE_CONTEXTS] if contexts else ():
        if isinstance(context, Element) and context.get("context-type") == "x-max-len":
            return length_limit(context.text[:20], "char")
    return None


def read_qualifier(qualifier: str, provenance: Provenance) -> None:
    provenance.learn(_QUALIFIERS.get(qualifier))
    provenance.locked |= qualifier in LOCKING_QUALIFIERS
    provenance.rejected |= qualifier.startswith("rejected-")
    provenance.untranslated |= qualifier == "x-no-match"  # TXLF


def read_unit(unit: Element, provenance: Provenance) -> None:
    for element in (unit, *unit.children("target")):
        provenance.locked |= any(
            element.get(name).lower() in ("true", "yes", "locked", "1") for name in _LOCKS
        )
    if unit.get("ax:state-name").lower() in _ACROSS_HUMAN or unit.get("gs4tr:editStatus") == "modified":
        provenance.learn("human")
    for status in unit.path("iws:segment-metadata", "iws:status"):
        _read_worldserver(status, provenance)
    if "m:confirmed" in unit.attributes or "m:trans-origin" in unit.attributes:
        _read_phrase(unit, provenance)


def read_mark(mark: Element | None, provenance: Provenance) -> None:
    """MadCap Lingo keeps a status on each `mrk` segment."""
    status = (mark.get("other:segmentStatus") if mark else "").lower()
    provenance.untranslated |= status == "untranslated"
    provenance.locked |= status == "locked"
    if status in _MADCAP_HUMAN:
        provenance.learn("human")


def _read_worldserver(status: Element, provenance: Provenance) -> None:
    provenance.locked |= status.get("lock_status") == "locked"
    if status.get("tm_origin") == "from_ws_tm" or status.get("match-quality") == "guaranteed":
        provenance.learn("memory-match")
    provenance.learn(_WORLDSERVER_TYPES.get(status.get("translation_type")))
    provenance.rejected |= status.get("translation_status") == "rejected"
    if status.get("translation_status") == "finished":
        provenance.learn("human")


def _read_phrase(unit: Element, provenance: Provenance) -> None:
    """A confirmation below the file's level belongs to an earlier step of the workflow."""
    provenance.learn(_PHRASE_ORIGINS.get(unit.get("m:trans-origin")))
    level = number(unit.inherited("m:level")) or 1
    if number(unit.get("m:confirmed")) >= level or unit.get("m:level-edited") == "true":
        provenance.learn("human")
    if provenance.origin != "mt":
        return
    detail = unit.get("m:trans-origin-detail")
    provenance.engine = "" if detail.startswith("qe_") else detail  # those name Phrase's estimator
    current = "".join(map(plain_text, unit.children("target") + unit.path("segment", "target")))
    for proposal in unit.children("alt-trans"):
        if proposal.get("origin") == "machine-trans" and (
            raw := "".join(plain_text(proposal.find("target")).split())
        ):
            provenance.differs_from_mt = bool(current.strip()) and raw != "".join(current.split())
