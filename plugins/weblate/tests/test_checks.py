"""The checks' decisions, with a stand-in for Weblate's base class. ../e2e has them in the real program."""

import importlib
import sys
from types import SimpleNamespace

import pytest
from django.conf import settings


class TargetCheck:
    def is_ignored(self, all_flags):
        return "ignore-all-checks" in all_flags


@pytest.fixture
def checks(server, monkeypatch):
    if not settings.configured:
        settings.configure()
    monkeypatch.setenv("QETRIAGE_URL", server.url)
    monkeypatch.setitem(sys.modules, "weblate.checks.base", SimpleNamespace(TargetCheck=TargetCheck))
    module = importlib.reload(importlib.import_module("qetriage_weblate.checks"))
    return module.QetriageCheck(), module.UncheckedCheck(), module.AdviceCheck()


def unit(target, failing=()):
    return SimpleNamespace(
        effective_source_language=SimpleNamespace(code="en"),
        translation=SimpleNamespace(language=SimpleNamespace(code="pt_BR")),
        get_effective_source_plurals=lambda: ["dose 5"],
        get_target_plurals=lambda: [target],
        all_checks_names=set(failing),
    )


def failing(checks, unit):
    sources, targets = unit.get_effective_source_plurals(), unit.get_target_plurals()
    return {check.check_id for check in checks if check.check_target_unit(sources, targets, unit)}


def test_the_current_target_decides(checks, server):
    assert failing(checks, unit("dose 50")) == {"qetriage"}
    assert failing(checks, unit("a dose 5", failing={"qetriage"})) == set()
    assert [segments[0]["pair"] for _, _, segments in server.requests] == ["en:pt_BR", "en:pt_BR"]


def test_an_outage_is_its_own_check_and_leaves_the_flag_as_it_was(checks, server):
    server.fixed_reply = (503, '{"detail": "restarting"}')
    assert failing(checks, unit("dose 50")) == {"qetriage_unchecked"}
    assert failing(checks, unit("dose 50", failing={"qetriage"})) == {"qetriage", "qetriage_unchecked"}
    for check in checks:
        assert "restarting" in check.get_description(SimpleNamespace(unit=unit("dose 50")))


def test_a_note_without_a_flag_is_a_check_of_its_own(checks, server):
    server.fixed_reply = (200, '{"segments": [{"verdict": "post-edit", "note": "Check: a term"}]}')
    assert failing(checks, unit("dose 5")) == {"qetriage_advice"}
    assert checks[2].get_description(SimpleNamespace(unit=unit("dose 5"))) == "Check: a term"


def test_the_reason_is_shown_as_text(checks):
    description = checks[0].get_description(SimpleNamespace(unit=unit("<b>50</b>")))
    assert description == "Fix: &lt;b&gt;50&lt;/b&gt;"


def test_ignoring_the_check_also_ignores_its_outages(checks):
    assert checks[1].is_ignored({"ignore-qetriage"})
    assert not checks[1].is_ignored({"ignore-same"})
