"""Spares the checks on segments that have passed them before. Findings quote text, so they are never kept."""

import functools
from collections.abc import Sequence
from pathlib import Path

from qetriage import cache
from qetriage.checks.options import CheckOptions
from qetriage.checks.running import run_checks
from qetriage.segment import Finding, Segment


def run_unless_passed(work: Sequence[tuple[Segment, CheckOptions]]) -> list[list[Finding]]:
    keys = [
        cache.key(
            _installed_code(),
            options.fingerprint,
            segment.pair,
            segment.limit,
            segment.source,
            segment.target,
        )
        for segment, options in work
    ]
    passed = cache.fetch(keys)
    findings = [[] if key in passed else run_checks(*each) for key, each in zip(keys, work, strict=True)]
    if newly := {
        key: "" for key, found in zip(keys, findings, strict=True) if not found and key not in passed
    }:
        cache.store(newly)
    return findings


@functools.cache
def _installed_code() -> bytes:
    """A pass holds only for the code that gave it, which can change while the version number does not."""
    return cache.key(sorted(path.stat().st_mtime_ns for path in Path(__file__).parents[1].rglob("*.py")))
