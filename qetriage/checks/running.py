"""The list of checks, and the one way to run them."""

from collections.abc import Iterable
from itertools import islice

from qetriage.checks import (
    chatter,
    entities,
    language,
    length,
    links,
    loops,
    numbers,
    placeholders,
    tags,
    terminology,
    untranslated,
)
from qetriage.checks.options import CheckOptions
from qetriage.segment import Finding, Segment

_FAMILIES = (
    chatter,
    untranslated,
    language,
    loops,
    length,
    numbers,
    placeholders,
    tags,
    links,
    entities,
    terminology,
)
_MOST_PER_FAMILY = 10
_WEIGHTS = ("worthless", "serious", "doubtful")

CHECK_IDS: tuple[str, ...] = tuple(check_id for family in _FAMILIES for check_id in family.IDS)


def run_checks(segment: Segment, options: CheckOptions) -> list[Finding]:
    """Worst first. An empty target is not translated yet, which is no fault."""
    if not segment.target.raw.strip():
        return []
    findings: list[Finding] = []
    for family in _FAMILIES:
        if not all(check_id in options.disabled for check_id in family.IDS):
            found = (
                finding for finding in family.check(segment, options) if finding.id not in options.disabled
            )
            findings += islice(worst_first(found), _MOST_PER_FAMILY)
    return worst_first(findings)


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(dict.fromkeys(findings), key=lambda finding: _WEIGHTS.index(finding.weight))
