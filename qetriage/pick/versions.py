"""Several engines' versions of one job: their names, whether they match, and moving a target across."""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from qetriage.checks.code_differences import has_branches, surplus
from qetriage.segment import TAG_MARK, Segment, Tag, Text
from qetriage.text import languages

EXCERPT = 50


def engine_names(paths: Sequence[Path]) -> list[str]:
    """The shortest part of the paths that tells them apart."""
    full = [path.absolute() for path in paths]
    for names in (
        [path.stem for path in full],
        [path.parent.name for path in full],
        [path.name for path in full],
    ):
        if all(names) and len(set(names)) == len(names):
            return names
    return [f"{path.stem} ({place})" for place, path in enumerate(full, 1)]


def first_difference(first: Sequence[Segment], other: Sequence[Segment]) -> str | None:
    """Ids may differ, because CAT tools make new ones for each project."""
    for place, (ours, theirs) in enumerate(zip_longest(first, other), 1):
        if ours is None or theirs is None:
            extra = ours or theirs
            return (
                f"it has {len(other)} segments, not {len(first)}; the first without a partner is "
                f"{_called(extra, place)}, {_excerpt(extra.source.raw, 0)}"
            )
        if not all(map(_same_language, ours.pair, theirs.pair)):
            return f"{_called(theirs, place)} is {theirs.pair}, not {ours.pair}"
        wanted, found = (" ".join(segment.source.raw.split()) for segment in (ours, theirs))
        # Which source a plural form has depends on its target.
        if wanted != found and not (ours.form and theirs.form and ours.id == theirs.id):
            parting = next(at for at, (one, two) in enumerate(zip_longest(wanted, found)) if one != two)
            start = max(0, parting - EXCERPT // 2)
            return (
                f"the source of {_called(theirs, place)} is {_excerpt(found, start)}, "
                f"not {_excerpt(wanted, start)}"
            )
    return None


def move_target(candidate: Segment, home: Segment) -> list[str | Tag] | None:
    """The candidate's target, spelt with the tags of `home`'s source. None when it has a tag of its own."""
    theirs, ours = _tags(candidate.source), _tags(home.source)
    if [tag.role for tag in theirs] != [tag.role for tag in ours]:
        return None
    unused: dict[str, list[Tag]] = {}
    for tag, counterpart in zip(reversed(theirs), reversed(ours), strict=True):
        unused.setdefault(tag.key, []).append(counterpart)
    parts: list[str | Tag] = []
    position = 0
    for code in candidate.target.codes:
        if code.tag:
            if not unused.get(code.key):
                return None
            parts += (candidate.target.raw[position : code.start], unused[code.key].pop())
            position = code.end
    return [part for part in (*parts, candidate.target.raw[position:]) if part]


def lost_a_code(segment: Segment) -> bool:
    """A plural's branches differ by language, and one may say its count in a word."""
    is_plural = has_branches(segment.source)
    kinds = ("tag", "html", "markup", *(() if is_plural or segment.form else ("placeholder",)))
    source, target = (
        [code for code in text.codes if code.kind in kinds] for text in (segment.source, segment.target)
    )
    return bool(surplus(source, target, count=not is_plural))


def _tags(text: Text) -> list[Tag]:
    return [code.tag for code in text.codes if code.tag]


def _same_language(ours: str, theirs: str) -> bool:
    """`de` fits `de-DE`, but `pt-BR` does not fit `pt-PT`."""
    if not (ours and theirs):
        return True
    regions = {tag.rpartition("-")[2] for tag in (ours, theirs) if "-" in tag and not tag[-1].islower()}
    return (
        languages.primary(ours) == languages.primary(theirs)
        and languages.script(ours) == languages.script(theirs)
        and len(regions) < 2
    )


def _called(segment: Segment, place: int) -> str:
    name = " ".join((segment.number or segment.id or str(place)).split())[:EXCERPT]
    return f"segment {name} (line {segment.line})" if segment.line else f"segment {name}"


def _excerpt(text: str, start: int) -> str:
    shown = text[start : start + EXCERPT].replace(TAG_MARK, "<tag>")
    return repr(("…" if start else "") + shown + ("…" if len(text) > start + EXCERPT else ""))
