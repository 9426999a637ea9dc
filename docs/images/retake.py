"""Takes app.png and summary.png from the example job. In a clone: python -m docs.images.retake"""

import argparse
import shutil
import tempfile
from pathlib import Path

from qetriage.estimator import SHIPPED
from tests.helpers.browser import chromium
from tests.helpers.jobs import EXAMPLE
from tests.helpers.running_app import RunningApp

JOB = "Brewline/espresso-machine.de.xlf"
HERE = Path(__file__).parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=SHIPPED[0])
    model = parser.parse_args().model
    with tempfile.TemporaryDirectory() as home, chromium() as browser:
        app = RunningApp(Path(home), model)
        shutil.copytree(EXAMPLE, (app.folder / "inbox" / JOB).parent)
        with app:
            app.until_checked(JOB, seconds=3600)
            page = browser.new_page(viewport={"width": 1320, "height": 900}, device_scale_factor=1.5)
            page.goto(f"{app.link}review?job={JOB}")
            page.get_by_label("Show").select_option(index=1)
            page.keyboard.press("j")
            page.screenshot(path=HERE / "app.png", full_page=True)
            page.goto((app.folder / "results" / f"{JOB}.qe.html").as_uri())
            page.screenshot(path=HERE / "summary.png")


if __name__ == "__main__":
    main()
