"""The add-on, for `WEBLATE_ADDONS`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

from weblate.addons.base import BaseAddon
from weblate.addons.events import AddonEvent, AddonEventOutcome
from weblate.checks.models import CHECKS
from weblate.trans.actions import ActionEvents
from weblate.trans.models import Unit
from weblate.utils.state import STATE_FUZZY, STATE_TRANSLATED

from qetriage_weblate.checks import QetriageCheck, UncheckedCheck

if TYPE_CHECKING:
    from django.db.models import QuerySet
    from weblate.trans.models import Change, Component

FLAGGED, UNCHECKED = QetriageCheck.check_id, UncheckedCheck.check_id


class QetriageAddon(BaseAddon):
    name = "qetriage.needs_editing"
    verbose = "Mark machine translations flagged by qetriage as needing editing"
    description = (
        "Automatically translated strings that fail the qetriage check are marked as needing editing. "
        "Strings that a person has saved or approved, and dismissed checks, are left alone."
    )
    icon = "flag.svg"
    user_name = "qetriage"
    user_verbose = "qetriage add-on"
    events: ClassVar[set[AddonEvent]] = {
        AddonEvent.EVENT_CHANGE,
        AddonEvent.EVENT_COMPONENT_UPDATE,
        AddonEvent.EVENT_DAILY,
        AddonEvent.EVENT_INSTALL,
        AddonEvent.EVENT_MANUAL,
    }

    @classmethod
    def can_install(cls, **scope: Any) -> bool:
        return FLAGGED in CHECKS and UNCHECKED in CHECKS and super().can_install(**scope)

    def check_change_action(self, change: Change) -> bool:
        return change.unit is not None and _is_raw_machine_translation(change.unit)

    def change_event(self, change: Change, **_: Any) -> None:
        self._mark(Unit.objects.filter(pk=change.unit_id))

    def component_update(self, component: Component, **_: Any) -> None:
        self._mark(_units(component))

    def daily_component(
        self, component: Component, activity_log_id: int | None = None
    ) -> AddonEventOutcome | None:
        return self._check_again(component, _units(component).filter(check__name=UNCHECKED))

    def manual_component(
        self, component: Component, activity_log_id: int | None = None
    ) -> AddonEventOutcome | None:
        units = _units(component)
        stale = units.filter(automatically_translated=True) | units.filter(check__name=UNCHECKED)
        return self._check_again(component, stale.distinct())

    def post_install(self, component: Component, store_hash: bool, **_: Any) -> AddonEventOutcome | None:
        return self.manual_component(component)

    def _check_again(self, component: Component, units: QuerySet[Unit]) -> AddonEventOutcome | None:
        for unit in units.prefetch().iterator(chunk_size=500):
            unit.run_checks()
        self._mark(_units(component))
        if left := _units(component).filter(check__name=UNCHECKED).count():
            return AddonEventOutcome.error(result=f"No verdict for {left} strings: see check:{UNCHECKED}")
        return None

    def _mark(self, units: QuerySet[Unit]) -> None:
        flagged = units.filter(
            automatically_translated=True, state=STATE_TRANSLATED, check__name=FLAGGED, check__dismissed=False
        )
        for key in flagged.exclude(check__name=UNCHECKED).values_list("pk", flat=True):
            unit = Unit.objects.select_for_update().get(pk=key)
            # A translator may have saved it while we waited for the lock.
            if _is_raw_machine_translation(unit):
                unit.store_old_unit(unit)
                unit.state = STATE_FUZZY
                # Unit.translate would record the string as no longer automatic, and apply autofixes.
                unit.save_backend(self.user, propagate=False, change_action=ActionEvents.MARKED_EDIT)


def _units(component: Component) -> QuerySet[Unit]:
    return Unit.objects.filter(translation__component=component)


def _is_raw_machine_translation(unit: Unit) -> bool:
    return unit.automatically_translated and unit.state == STATE_TRANSLATED
