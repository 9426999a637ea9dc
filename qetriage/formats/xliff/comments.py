"""Notes and vendors' comments: naming ours, knowing them again and taking them out."""

import uuid
from collections.abc import Container, Iterable, Sequence
from datetime import UTC, datetime

from qetriage.formats.flagging import note
from qetriage.formats.flagging.note import Note, RecordEntry
from qetriage.formats.flagging.splice import Splice
from qetriage.formats.xliff import markup
from qetriage.formats.xliff.tree import Element

# Fixed, so that the same input always gives the same bytes.
COMMENT_TIME = datetime(2026, 1, 1, tzinfo=UTC)
OUR_COMMENT_IDS = "9e7a1a9e-"  # how they start, so that an anchor is known as ours even without its comment

_AUTHORS = ("from", "category", "user", "creatoruser", "created-by")
_SIGNATURES = (*_AUTHORS, "modified-by")


def place_of(unit: Element) -> str:
    return f"{unit.inherited('original')}/{unit.get('id')}"


def comment_id(place: str, taken: Container[str]) -> str:
    """A GUID that depends only on where the comment stands."""
    identifier = OUR_COMMENT_IDS + str(uuid.uuid5(uuid.NAMESPACE_URL, place))[len(OUR_COMMENT_IDS) :]
    while identifier in taken:
        identifier = comment_id(identifier, ())
    return identifier


def our_note(element: Element) -> Note | None:
    """Ours by its author, or by its record where a tool has dropped the author. A quotation is not ours."""
    authors = [element.get(name) for name in _AUTHORS if element.get(name)]
    if note.AUTHOR in authors:
        return note.parse(element.text) or Note([], "", "")
    found = note.parse(element.text)
    # Phrase knows authors only as numbers of its own.
    if found is None or not authors or element.name == "m:comment":
        return found
    return found if found.intact and _has_our_id(element) else None


def _has_our_id(comment: Element) -> bool:
    """An anonymiser, or an edit, may give a comment another author. Trados keeps the id two levels up."""
    return comment.inherited("id").startswith(OUR_COMMENT_IDS)


def remove_notes(
    candidates: Iterable[Element], containers: Sequence[str], splices: list[Splice]
) -> list[RecordEntry]:
    """Takes out those that are ours. An answer typed into one stays, as that person's note."""
    entries, gone, kept = [], [], ""
    for element in candidates:
        if (ours := our_note(element)) is None:
            continue
        entries += ours.entries
        kept = kept or ours.container
        if ours.answer:
            splices += [markup.set_content(element, markup.escape(ours.answer)), *_unsigned(element)]
        else:
            gone.append(element)
    splices += markup.remove(gone, containers, kept)
    return entries


def _unsigned(element: Element) -> list[Splice]:
    nobody = None if element.name == "note" else ""
    names = [name for name in _SIGNATURES if element.get(name) == note.AUTHOR]
    return [change for name in names for change in markup.set_attribute(element, name, nobody)]
