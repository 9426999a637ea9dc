"""How long a large job takes to open, in the app and as a saved page. It needs Chromium."""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import Page

from benchmarks.markdown import print_table
from tests.helpers.browser import chromium
from tests.helpers.made_jobs import made_job
from tests.helpers.running_app import RunningApp
from tests.helpers.tiny_model import write_tiny_model

JOB = "client/job.xlf"


def clocks() -> np.ndarray:
    """The time, and the processor time of the browser and the app, which holds on a busy machine too."""
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return np.array([time.perf_counter(), sum(sum(process.cpu_times()[:4]) for process in family)])


def opening(page: Page, link: str, segments: int) -> list[np.ndarray]:
    """Seconds until the worst rows are drawn, until all are loaded, and then for a search."""
    start = clocks()
    page.goto(link, wait_until="commit")
    page.locator("#table tbody tr").first.wait_for()
    page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
    shown = clocks()
    page.wait_for_function(f"() => typeof rows == 'object' && rows.length == {segments}", polling=50)
    loaded = clocks()
    page.get_by_label("Search").fill(str(segments))
    assert page.locator("#table tbody th").first.text_content() == str(segments)
    return [shown - start, loaded - start, clocks() - loaded]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--segments", type=int, default=20_000)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    # The model has no part in opening a job, so one with random weights will do.
    with (
        tempfile.TemporaryDirectory() as home,
        RunningApp(Path(home), write_tiny_model(Path(home, "model")), "--no-cache") as app,
        chromium() as browser,
    ):
        app.post("add-job", made_job(arguments.segments), client="client", name="job.xlf")
        app.until_checked(JOB, seconds=1800)
        report = app.folder / "results" / f"{JOB}.qe.json"
        links = {
            "In the app": f"{app.link}review?job={JOB}",
            "Saved page": report.with_suffix(".html").as_uri(),
        }
        rows = []
        for label, link in links.items():
            runs = []
            for _ in range(arguments.runs):
                report.touch()  # so that the app reads it anew
                with browser.new_page() as page:
                    runs.append(opening(page, link, arguments.segments))
            rows.append([label, *(f"{wall:.1f} s ({cpu:.1f} s)" for wall, cpu in np.median(runs, axis=0))])
    header = ["", "Worst rows on screen", "All rows loaded", "The first search"]
    print_table(f"Opening a job of {arguments.segments:,} segments, with processor time", header, rows)


if __name__ == "__main__":
    main()
