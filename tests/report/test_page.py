"""The page, in Chromium."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from qetriage.report import ReportOptions, read_report, side_files
from qetriage.report.audit import correct
from qetriage.segment import Estimate, Pair, Reason, Replacement, Span
from tests.helpers.browser import chromium
from tests.helpers.jobs import WRONG_NUMBER, triage_with, xliff
from tests.report.jobs import job, judged, report_of, skipped

pytestmark = pytest.mark.slow

MARKUP = "</template></script><img src=x onerror=\"document.title='ran'\"> & <!-- {{ 7 }}"
ROWS = "#table tbody tr"


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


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
    page.get_by_role("button", name="Next").last.click()
    assert page.locator(f"{ROWS} .why p").last.text_content() == MARKUP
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
    page.get_by_role("button", name="Next").first.press("Space")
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


def test_the_printed_headings_name_the_filter(show):
    page = show(report_of([judged(0.95), *job(20)]))
    page.get_by_label("Show").select_option("scratch")
    page.get_by_label("Search").fill("valve")
    page.emulate_media(media="print")
    headings = " ".join(page.locator("#table thead").inner_text().split())
    assert headings.startswith("From scratch (1), containing “valve”.")
    assert headings.endswith("No. Source Target What to do Risk Score")


@pytest.mark.parametrize("width", [390, 820, 1400])
def test_the_worst_segment_is_on_the_first_screen_whole(show, width):
    worst = judged(0.99, reasons=(Reason("number-changed", "5 became 50"),))
    name = "Installation_and_maintenance_manual_2026_final.docx.sdlxliff"
    page = show(report_of([worst, *job(30)], name, model_folder=Path(__file__).parent / "version-1"))
    page.set_viewport_size({"width": width, "height": 1000})
    assert page.evaluate("document.documentElement.scrollWidth") == width
    for cell in page.locator(ROWS).first.locator(".text, .why").all():
        expect(cell).to_be_in_viewport(ratio=1)


def test_dark_mode_is_dark(show):
    page = show(report_of(job(3)))
    page.emulate_media(color_scheme="dark")
    colour = page.locator("#segments").evaluate("e => getComputedStyle(e).backgroundColor")
    assert max(map(int, re.findall(r"\d+", colour))) < 64


def triaged(*units, estimate=Estimate(70, 0.1)):  # noqa: B008, it is frozen
    return triage_with(estimate).run(xliff(*units), "job.xlf").report


def test_codes_stand_in_place_and_only_the_faulty_ones_are_marked(show):
    broken = ("Replace {part} before {date}.", "Ersetzen Sie {part} vor dem {Datum}.")
    tagged = ('Press <g id="1">Start</g> for %s.', 'Drücken Sie <g id="1">Start</g> für %s.')
    page = show(triaged(broken, tagged))
    assert page.locator(f"{ROWS} .text").all_text_contents() == [
        *broken,
        "Press <1>Start</1> for %s.",
        "Drücken Sie <1>Start</1> für %s.",
    ]
    assert page.locator(f"{ROWS} mark").all_text_contents() == ["{date}", "{Datum}"]
    for wanted in ("%s", "press start for"):
        page.get_by_label("Search").fill(wanted)
        assert numbers(page) == ["2"]


def test_the_headline_the_rows_and_the_quote_tell_one_story(show):
    unusable = ("The water tank is almost empty.", "Das Hotel liegt direkt am Bahnhof.")
    estimates = {WRONG_NUMBER[1]: Estimate(80, 0.05), unusable[1]: Estimate(20, 0.98, 0.82)}
    page = show(triaged(WRONG_NUMBER, WRONG_NUMBER, unusable, estimate=estimates.get))

    def text(selector):
        return [" ".join(each.split()) for each in page.locator(selector).all_inner_texts()]

    assert text(".legend li") == ["1 From scratch 6 words", "2 Fix 10 words"]
    assert text(f"{ROWS} .action") == ["From scratch", "Fix", "Fix"]
    assert text("#quote tbody th") == ["From scratch", "Fix and 1 under Repetitions", "Repetitions"]
    assert text(ROWS)[0].endswith("very probably unusable 98% 20")


def test_a_segment_rated_bad_says_so_and_comes_first(show):
    report = report_of([judged(0.5), judged(0.01, where={"id": "2"})])
    row = show(correct(report, {1: 10})).locator(ROWS).first
    assert row.locator(".action").all_text_contents() == ["Rated 10: bad"]
    assert row.locator("s").first.text_content() == "1%"


def test_search_forgives_width_dots_and_vowels_and_puts_a_number_first(show):
    targets = ("６０ Grad", "İstanbul", "مَكْتَبَة", "Straße 4")
    others = [judged(0.5, target=target, where={"id": "abcd"[at]}) for at, target in enumerate(targets)]
    page = show(report_of([*others, judged(0.001, where={"id": "4"})]))
    for wanted, found in {"60": "a", "istanbul": "b", "مكتبة": "c", "strasse": "d", "4": "4d"}.items():
        page.get_by_label("Search").fill(wanted)
        assert numbers(page) == list(found)


def test_a_version_1_report_gets_todays_page(show):
    page = show(read_report(Path(__file__).parent / "version-1" / "job.xlf.qe.json"))
    assert page.locator(ROWS).count() == 5


def test_the_page_for_outsiders_has_the_editors_numbers():
    report = report_of([judged(0.9, where={"number": "417"})])
    page = side_files(report, ReportOptions(no_text_page=True))[".qe.no-text.html"]
    assert b'<th scope="row">417</th>' in page


def test_the_page_for_outsiders_holds_nothing_from_the_segments():
    files = side_files(
        report_of([everywhere("Confidential", 0.9), *job(150)]), ReportOptions(no_text_page=True)
    )
    outside = files[".qe.no-text.html"].decode("utf-8")
    assert b"Confidential" in files[".qe.html"]
    assert "Confidential" not in outside
    assert "Ventil" not in outside
    assert "number changed" in outside
