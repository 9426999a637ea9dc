"""A real `qetriage app` process, for the app's tests, its benchmark and the README's picture."""

import subprocess
import urllib.error
import urllib.request
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from tests.helpers.waiting import wait_until
from tests.helpers.watched import QETRIAGE


class RunningApp:
    def __init__(self, home: Path, model: object, *options: object) -> None:
        self.home, self.folder, self.state = home, home / "jobs", home / "state"
        arguments = (self.folder, "--state", self.state, "--model", model, "--settle", 0.1, *options)
        self.command = [*QETRIAGE, "app", "--no-browser", *map(str, arguments)]

    def __enter__(self) -> "RunningApp":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def start(self) -> None:
        self.process = subprocess.Popen(self.command, stdout=subprocess.PIPE, text=True, cwd=self.home)
        self.link = self.process.stdout.readline().strip()
        assert self.link.startswith("http://127.0.0.1:")
        self.origin = f"http://{urlsplit(self.link).netloc}"

    def kill(self) -> None:
        self.process.kill()
        self.process.communicate()

    def request(self, url: str, body: bytes | None = None, **headers: str) -> tuple[int, bytes]:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(urllib.request.Request(url, body, headers), timeout=120) as answer:
                return answer.status, answer.read()
        except urllib.error.HTTPError as error:
            with error:
                return error.code, error.read()

    def get(self, route: str, **query: object) -> tuple[int, bytes]:
        return self.request(f"{self.link}{route}?{urlencode(query)}")

    def post(self, route: str, body: bytes = b"", **query: object) -> tuple[int, bytes]:
        return self.request(f"{self.link}{route}?{urlencode(query)}", body, Origin=self.origin)

    def until_checked(self, job: str, seconds: float = 120) -> None:
        wait_until(lambda: self.get("audit", job=job)[0] == 200, seconds, pause=0.25)
