"""A manager's whole job, in Chromium, against the real daemon. Each test goes on from the one before."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from qetriage.report import read_report
from tests.helpers.browser import chromium
from tests.helpers.jobs import ALSO_FINE, FINE, WRONG_NUMBER, write, xliff
from tests.helpers.made_jobs import made_job
from tests.helpers.running_app import RunningApp

pytestmark = pytest.mark.slow

PATIENCE = 90_000
MARKUP = "<img src=x onerror=\"document.title='ran'\">"
BROKEN = ("Replace the filter before {date}.", "Ersetzen Sie den Filter vor dem {Datum}.")
PRICE = ("The spare jug costs 20 euros.", "Die Ersatzkanne kostet 25 Euro.")
CORRECTED = "Bewahren Sie diese Anleitung sicher auf."
JOB = xliff(
    FINE,
    WRONG_NUMBER,
    BROKEN,
    PRICE,
    ALSO_FINE,
    (f"<![CDATA[Open the lid {MARKUP}]]>", f"<![CDATA[Deckel öffnen {MARKUP}]]>"),
)
ROWS = "#table tbody tr"


@pytest.fixture(scope="module")
def app(tmp_path_factory, tiny_model):
    home = tmp_path_factory.mktemp("app")
    # The tiny model's risks mean nothing, so only rules flag.
    write(home / "jobs/inbox/qetriage.toml", "# Agreed with the team\nflag_risk = 1\n")
    with RunningApp(home, tiny_model) as running:
        yield running


@pytest.fixture(scope="module")
def tab(app):
    expect.set_options(timeout=PATIENCE)
    with chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(PATIENCE)
        yield page
    expect.set_options(timeout=None)


@pytest.fixture
def page(tab, app):
    """It must ask nobody else for anything, and no script may fail."""
    faults = []
    listeners = {
        "request": lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url),
        "pageerror": lambda error: faults.append(str(error)),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []


def choose(page, label, name, data):
    page.get_by_label(label).set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})


def go(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    page.wait_for_load_state()


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name).click()
    return started.value.suggested_filename, Path(started.value.path()).read_bytes()


def row(page, number):
    return page.locator(ROWS).filter(has=page.get_by_role("rowheader", name=str(number), exact=True))


def test_a_client_gets_a_glossary_and_a_memory_and_bad_ones_are_refused(page, app):
    page.goto(app.link)
    expect(page.get_by_text("No jobs yet")).to_be_visible()
    go(page, "Clients")
    page.get_by_label("New client").fill("Acme & Söhne")
    page.get_by_role("button", name="Add client").click()

    choose(page, "Add memory", "cut.tmx", b"<tmx><body><tu>")
    expect(page.locator("#messages .problem")).to_contain_text("cut.tmx: ")
    choose(page, "Add glossary", "terms.csv", b"en,de\nwater tank,Wasserbeh\xc3\xa4lter\n")
    expect(page.get_by_text("terms.csv", exact=True)).to_be_visible()
    choose(page, "Add memory", "earlier.xlf", xliff(("Close the lid.", "Deckel zu.", 'state="final"')))
    expect(page.get_by_text("earlier.xlf", exact=True)).to_be_visible()

    settings = (app.folder / "inbox/Acme & Söhne/qetriage.toml").read_text("utf-8")
    assert settings.startswith("# Agreed with the team\nflag_risk = 1\n")
    assert "cut.tmx" not in settings


def test_jobs_show_their_progress_or_why_they_failed(page, app):
    go(page, "Jobs")
    choose(page, "Choose files", "brochure.docx", b"PK")
    expect(page.locator("#messages")).to_contain_text("brochure.docx: qetriage does not read this type")
    choose(page, "Choose files", "cut.xlf", JOB[:200])
    expect(page.get_by_role("listitem").filter(has_text="cut.xlf")).to_contain_text("cut off")
    choose(page, "Choose files", "long.xlf", made_job(10_000))
    expect(page.get_by_role("listitem").filter(has_text="long.xlf")).to_contain_text("of 10,000 segments")
    (app.folder / "inbox/Acme & Söhne/long.xlf").unlink()
    choose(page, "Choose files", "manual.xlf", JOB)
    write(app.folder / "inbox/export.xml", JOB)

    expect(page.get_by_role("listitem").filter(has_text="manual.xlf")).to_contain_text("flagged")
    expect(page.get_by_role("listitem").filter(has_text="export.xml")).to_contain_text("rename it")
    page.get_by_role("button", name="Remove cut.xlf").click()
    expect(page.locator("#lists .name bdi:first-child")).to_have_text(
        ["export.xml", "manual.xlf", "Acme & Söhne"]
    )
    assert [path.read_bytes() for path in app.folder.glob("removed/**/1/cut.xlf")] == [JOB[:200]]


def test_flags_are_reviewed_dismissed_and_restored_by_keyboard(page):
    go(page, "manual.xlf")
    expect(row(page, 1)).to_contain_text("the glossary has “Wasserbehälter”")
    expect(row(page, 3).locator("mark")).to_have_text(["{date}", "{Datum}"])
    expect(row(page, 6).locator(".text").first).to_have_text(f"Open the lid {MARKUP}")
    assert page.locator("img").count() == 0

    page.keyboard.press("j")
    expect(page.locator(ROWS).first).to_be_focused()
    for key in "ddu":
        page.keyboard.press(key)
    expect(page.locator(".legend")).to_contain_text(re.compile(r"1\s+Dismissed"))
    expect(page.locator("#saving")).to_be_empty()
    expect(page.get_by_role("button", name="Undo")).to_have_count(1)
    assert page.locator(ROWS).first.get_attribute("data-dismissed") == "true"

    page.reload()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".legend")).not_to_contain_text("Dismissed")
    expect(page.locator("[data-action=dismissed]")).to_have_count(0)


def test_a_kill_loses_no_decision_and_the_command_gives_the_same_file(page, app, qetriage, tiny_model, here):
    page.wait_for_load_state()
    for key in ("/", *"spare jug", "Enter", "d"):
        page.keyboard.press(key)
    expect(row(page, 4).get_by_role("button")).to_have_text("Undo")
    old_link = app.link
    app.kill()
    expect(page.locator("#messages")).to_contain_text("qetriage is not running")

    app.start()
    assert app.link.split("/")[3] != old_link.split("/")[3]
    page.goto(app.link)
    go(page, "manual.xlf")
    name, flagged = download(page, "Download for the translator")
    assert (name, b"5 mg became 50 mg" in flagged, b"became 25" in flagged) == ("manual.xlf", True, False)
    assert qetriage("triage", app.folder / "inbox/Acme & Söhne", "--out", "same").code == 0
    assert (here / "same/manual.xlf").read_bytes() == flagged


def test_a_blind_audit_changes_the_summary_and_outlives_a_new_result(page, app):
    go(page, "Audit")
    assert page.locator("#rating mark, [data-risk], [data-action]").count() == 0
    assert "became" not in page.content()
    for rated in range(5):
        expect(page.locator("#count")).to_have_text(f"{rated} of 5 rated")
        if FINE[0] in page.locator(".pair:visible").inner_text():
            page.get_by_label("Exact rating").fill("10")
            page.get_by_role("button", name="Rate", exact=True).click()
        else:
            page.keyboard.press("5")
    expect(page.get_by_text("Every segment of the sample is rated")).to_be_visible()
    go(page, "See the summary")
    expect(page.locator(".claim", has_text="Bad segments in all")).to_contain_text("1 of 5 judged")

    go(page, "Review")
    expect(page.locator(ROWS).first).to_contain_text("Rated 10: bad")
    row(page, 3).get_by_role("button", name="Dismiss").click()
    expect(row(page, 3).get_by_role("button")).to_have_text("Undo")
    go(page, "Summary")
    assert b"Rated 10: bad" in download(page, "Save as a page")[1]
    audited = read_report(app.folder / "results/Acme & Söhne/manual.xlf.qe.audited.json")
    assert (audited.summary.audit.rated, audited.summary.audit.bad) == (4, 1)


def test_a_hand_in_gives_the_delivery_the_unchanged_and_the_comparison(page, app):
    flagged = download(page, "Download for the translator")[1]
    go(page, "Hand in")
    choose(page, "Choose the returned file", "other.xlf", xliff(("Another text altogether.", "Ganz anders.")))
    expect(page.locator("#messages")).to_contain_text("other.xlf: has another text")
    assert not list((app.folder / "delivery").rglob("*"))

    def edited(data):
        return data.replace(ALSO_FINE[1].encode(), CORRECTED.encode())

    choose(page, "Choose the returned file", "manual final.xlf", edited(flagged))
    assert download(page, "Download the clean delivery") == ("manual.xlf", edited(JOB))
    expect(page.locator(".remarks li")).to_have_count(1)
    expect(page.locator(".remarks")).to_contain_text(WRONG_NUMBER[1])
    expect(page.locator(".claim", has_text="Segments reworded")).to_contain_text("1 of 4 compared")


def test_a_correction_is_remembered_for_that_client_alone(page, app):
    go(page, "Jobs")
    expect(page.get_by_role("link", name="Handed in")).to_be_visible()
    choose(page, "Choose files", "next.xlf", xliff(ALSO_FINE, WRONG_NUMBER))
    expect(page.get_by_role("link", name="next.xlf")).to_be_visible()
    page.get_by_label("Client", exact=True).select_option("new")
    page.get_by_label("New client").fill("Globex")
    choose(page, "Choose files", "theirs.xlf", xliff(ALSO_FINE, PRICE))

    go(page, "theirs.xlf")
    expect(row(page, 1)).not_to_contain_text(CORRECTED)
    expect(row(page, 2).get_by_role("button")).to_have_text("Dismiss")
    go(page, "Jobs")
    go(page, "next.xlf")
    expect(row(page, 1).locator(".why")).to_contain_text(CORRECTED)
    expect(row(page, 2).locator(".why")).to_contain_text("5 mg became 50 mg")


def test_no_page_is_wider_than_a_phone(page, app):
    page.set_viewport_size({"width": 390, "height": 800})
    for route in ("", "clients", "review", "summary", "audit", "hand-in"):
        page.goto(f"{app.link}{route}?job=Acme %26 Söhne/manual.xlf")
        assert page.evaluate("document.documentElement.scrollWidth") == 390, route
