"""The list of checks, and the one way to run them."""

from collections.abc import Iterable

from qetriage.checks import (
    chatter,
    debris,
    entities,
    language,
    length,
    links,
    loops,
    numbers,
    part_numbers,
    placeholders,
    plural_forms,
    proofreading,
    tags,
    terminology,
    untranslated,
)
from qetriage.checks.findings import finding, whole
from qetriage.checks.options import CheckOptions
from qetriage.segment import Finding, Segment
from qetriage.text.variants import variants

_FAMILIES = (
    chatter,
    debris,
    untranslated,
    language,
    loops,
    length,
    numbers,
    part_numbers,
    placeholders,
    plural_forms,
    tags,
    links,
    entities,
    terminology,
    proofreading,
)
_MOST_PER_FAMILY = 10
_WEIGHTS = ("worthless", "serious", "doubtful")

CHECK_IDS: tuple[str, ...] = tuple(check_id for family in _FAMILIES for check_id in family.IDS)


def run_checks(segment: Segment, options: CheckOptions) -> list[Finding]:
    """Worst first. An empty target is not translated yet, which is no fault."""
    if not segment.target.raw.strip():
        return []
    findings = _run_families(segment, options)
    # The prose holds one form of a plural. The others are checked here, for sure faults.
    known = {(each.id, each.message) for each in findings}
    for name, variant in variants(segment):
        for each in _run_families(variant, options):
            if each.weight != "doubtful" and (each.id, each.message) not in known:
                known.add((each.id, each.message))
                message = f"{each.message} in the form “{name}”" if name else each.message
                findings.append(finding(each.id, message, "serious", whole(segment.target)))
    return worst_first(findings)


def _run_families(segment: Segment, options: CheckOptions) -> list[Finding]:
    findings: list[Finding] = []
    for family in _FAMILIES:
        if options.disabled and all(check_id in options.disabled for check_id in family.IDS):
            continue
        if found := [each for each in family.check(segment, options) if each.id not in options.disabled]:
            findings += worst_first(found)[:_MOST_PER_FAMILY]
    return findings


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(dict.fromkeys(findings), key=lambda each: _WEIGHTS.index(each.weight))
