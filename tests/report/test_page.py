"""The page, in Chromium."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from qetriage.report import ReportOptions, side_files
from qetriage.segment import Pair, Reason, Replacement, Span
from tests.report.jobs import job, judged, report_of, skipped

pytestmark = pytest.mark.slow

MARKUP = "</template></script><img src=x onerror=\"document.title='ran'\"> & <!-- {{ 7 }}"
ROWS = "#table tbody tr"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        names = ("chromium", "chromium-browser", "google-chrome", playwright.chromium.executable_path)
        program = next(filter(None, map(shutil.which, names)), None)
        if program is None:
            pytest.skip("no Chromium: install it, or run `playwright install chromium`")
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report's page. It must fetch nothing and log no error."""
    context, faults = browser.new_context(offline=True), []

    def open_page(report):
        path = tmp_path / "page.html"
        path.write_bytes(side_files(report, ReportOptions())[".qe.html"])
        page = context.new_page()
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(path.as_uri())
        return page

    yield open_page
    context.close()
    assert faults == []


def everywhere(text, risk):
    """A judgement with `text` in every field that a user's file can fill."""
    where = {"id": text, "number": text, "member": text}
    reasons = (Reason("number-changed", text),)
    return judged(
        risk,
        text,
        text,
        where=where,
        reasons=reasons,
        note=text,
        replacement=Replacement(text, "a", "picked", [text]),
    )


def numbers(page):
    return page.locator(f"{ROWS} th").all_text_contents()


def test_markup_in_the_text_stays_text(show):
    first, last = everywhere(MARKUP, 0.99), everywhere(MARKUP, 0.0)
    engine = judged(0.5, where={"engine": MARKUP, "pair": Pair('"><img>', "de")})
    page = show(report_of([first, *job(150), engine, last], name=MARKUP))

    assert page.locator("h1").text_content() == MARKUP
    assert page.locator(f"{ROWS} .text").first.text_content() == MARKUP
    page.get_by_role("button", name="Next").click()
    assert page.locator(f"{ROWS} .why").last.text_content() == MARKUP
    assert page.locator("img").count() == 0
    assert page.title() != "ran"


def test_doubtful_words_are_marked_by_code_point(show):
    spans = (Span(2, 7, "major"), Span(5, 10, "minor"))
    page = show(report_of([judged(0.7, target="😀 50 mg am Tag", spans=spans)]))
    assert page.locator(f"{ROWS} mark.major").all_text_contents() == ["50 mg"]
    assert page.locator(f"{ROWS} mark.minor").all_text_contents() == [" am"]


def test_arabic_runs_right_to_left_even_after_a_latin_name(show):
    page = show(
        report_of([judged(0.7, "Acme is ready.", "Acme جاهز الآن.", where={"pair": Pair("en", "ar-EG")})])
    )
    directions = page.locator(f"{ROWS} .text").evaluate_all(
        "all => all.map(e => getComputedStyle(e).direction)"
    )
    assert directions == ["ltr", "rtl"]


def test_the_table_sorts_filters_and_turns_by_keyboard(show):
    report = report_of([skipped("locked", id="lock"), *job(150)])
    page = show(report)
    by_score = sorted(report.segments[1:], key=lambda entry: (entry.score, -entry.risk))

    for key in ("Tab", "Enter", "Tab", "ArrowDown"):
        page.keyboard.press(key)
    assert set(numbers(page)) == {entry.number for entry in report.segments if entry.verdict.flagged}

    page.keyboard.press("ArrowUp")
    page.keyboard.press("Tab")
    page.keyboard.type("VENTIL 77 ")
    assert numbers(page) == ["77"]

    page.get_by_label("Search").clear()
    page.get_by_role("button", name="Score").press("Enter")
    page.get_by_role("button", name="Next").press("Space")
    assert numbers(page) == [entry.number for entry in by_score[100:]] + ["lock"]
    expect(page.get_by_role("status")).to_have_text("Showing 101 to 151 of 151.")


def test_the_table_filters_by_engine(show):
    page = show(report_of([judged(0.1, where={"id": name, "engine": name}) for name in ("a", "b")]))
    page.get_by_label("Engine").select_option("b")
    assert numbers(page) == ["b"]


def test_a_job_of_20000_segments_shows_one_page_and_finds_any_segment(show):
    page = show(report_of(job(20_000)))
    assert page.locator(ROWS).count() == 100
    assert page.locator("figure svg").count() == 3
    page.get_by_label("Search").fill("valve 19999.")
    assert numbers(page) == ["19999"]


def test_printing_takes_every_row_that_matches_and_no_controls(show):
    page = show(report_of(job(250)))
    page.evaluate("addEventListener('beforeprint', () => { window.printed = table.tBodies[0].rows.length })")
    page.pdf()
    assert page.evaluate("window.printed") == 250
    assert page.locator(ROWS).count() == 100
    page.emulate_media(media="print")
    expect(page.get_by_label("Search")).to_be_hidden()


def test_a_phone_does_not_scroll_the_page_sideways(show):
    page = show(report_of(job(30), model_folder=Path(__file__).parent / "version-1"))
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_the_page_for_outsiders_holds_nothing_from_the_segments():
    files = side_files(
        report_of([everywhere("Confidential", 0.9), *job(150)]), ReportOptions(no_text_page=True)
    )
    outside = files[".qe.no-text.html"].decode("utf-8")
    assert b"Confidential" in files[".qe.html"]
    assert "Confidential" not in outside
    assert "Ventil" not in outside
    assert "number changed" in outside
