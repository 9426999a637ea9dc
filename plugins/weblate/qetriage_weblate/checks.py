"""The checks, for `CHECK_LIST`."""

from __future__ import annotations

import functools
import os
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.utils.html import format_html_join
from django.utils.safestring import mark_safe
from weblate.checks.base import TargetCheck

from qetriage_weblate.client import DEFAULT_TIMEOUT, DEFAULT_URL, Client, NotCheckedError

if TYPE_CHECKING:
    from weblate.checks.flags import Flags
    from weblate.checks.models import Check
    from weblate.trans.models import Unit


class QetriageCheck(TargetCheck):
    check_id = "qetriage"
    name = "Flagged by qetriage"
    description = "This translation is probably wrong or has a sure fault."

    def notes(self, unit: Unit) -> list[str]:
        return _client().flags(*_texts(unit))

    def check_target_unit(self, sources: list[str], targets: list[str], unit: Unit) -> bool:
        try:
            return bool(self.notes(unit))
        except NotCheckedError:
            # An outage neither raises a flag nor clears one.
            return self.check_id in unit.all_checks_names

    def get_description(self, check_obj: Check) -> str:
        try:
            notes = self.notes(check_obj.unit)
        except NotCheckedError as error:
            return f"Flagged earlier, and not checked again: {error}."
        return format_html_join(mark_safe("<br>"), "{}", ((note,) for note in notes)) or self.description


class _GoesWithTheFlag(TargetCheck):
    def is_ignored(self, all_flags: Flags) -> bool:
        return super().is_ignored(all_flags) or "ignore-qetriage" in all_flags


class AdviceCheck(_GoesWithTheFlag, QetriageCheck):
    check_id = "qetriage_advice"
    name = "Advice from qetriage"
    description = "The glossary or the memory has another wording."

    def notes(self, unit: Unit) -> list[str]:
        return _client().advice(*_texts(unit))


class UncheckedCheck(_GoesWithTheFlag):
    check_id = "qetriage_unchecked"
    name = "Not checked by qetriage"
    description = "qetriage gave no verdict when this string was saved. Save it again to have it checked."

    def check_target_unit(self, sources: list[str], targets: list[str], unit: Unit) -> bool:
        return _obstacle(unit) is not None

    def get_description(self, check_obj: Check) -> str:
        obstacle = _obstacle(check_obj.unit)
        return f"This string has no verdict: {obstacle}." if obstacle else self.description


def _obstacle(unit: Unit) -> NotCheckedError | None:
    try:
        _client().flags(*_texts(unit))
    except NotCheckedError as error:
        return error
    return None


def _texts(unit: Unit) -> tuple[str, list[str], list[str]]:
    pair = f"{unit.effective_source_language.code}:{unit.translation.language.code}"
    return pair, unit.get_effective_source_plurals(), unit.get_target_plurals()


@functools.cache
def _client() -> Client:
    return Client(
        _setting("QETRIAGE_URL", DEFAULT_URL),
        _setting("QETRIAGE_TOKEN", ""),
        float(_setting("QETRIAGE_TIMEOUT", DEFAULT_TIMEOUT)),
    )


def _setting(name: str, default: Any) -> Any:
    """Sites that run in Docker have an environment and no settings file."""
    return getattr(settings, name, os.environ.get(name, default))
