"""Uses Weblate as its users do: through the REST API and a browser."""

import io
import shutil
import zipfile
from contextlib import contextmanager

TRANSLATED, NEEDS_EDITING = 20, 10
PATIENCE_MS = 300_000


class Site:
    def __init__(self, playwright, url, token, password):
        self._playwright = playwright
        self._url = url
        self._password = password
        self._api = playwright.request.new_context(
            extra_http_headers={"Authorization": f"Token {token}"}, timeout=PATIENCE_MS
        )
        self.call("POST", "projects/", data={"name": "Shop", "slug": "shop", "web": "https://example.com/"})

    def call(self, method, path, **content):
        return self.fetch(method, path, **content).json()

    def fetch(self, method, path, **content):
        response = self._api.fetch(f"{self._url}/api/{path}", method=method, **content)
        assert response.ok, response.text()[:2000]
        return response

    def add_component(self, name, file_format, file_name, content):
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as members:
            members.writestr(file_name, content)
        form = {
            "name": name.title(),
            "slug": name,
            "file_format": file_format,
            "filemask": file_name.replace("de.", "*."),
            "new_lang": "none",
            "allow_translation_propagation": "false",
            "zipfile": {"name": "files.zip", "mimeType": "application/zip", "buffer": archive.getvalue()},
        }
        self.call("POST", "projects/shop/components/", multipart=form)
        return Translation(self, name)

    @contextmanager
    def page(self):
        with self._playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser:
            page = browser.new_page(base_url=self._url, viewport={"width": 1280, "height": 530})
            page.set_default_timeout(PATIENCE_MS)
            page.goto("/accounts/login/")
            page.fill("#id_username", "admin")
            page.fill("#id_password", self._password)
            with page.expect_navigation():
                page.press("#id_password", "Enter")
            yield page


class Translation:
    """The German side of one component. Strings are named by their context."""

    def __init__(self, site, name):
        self._site = site
        self.name = name

    def search(self, query=""):
        found = self._site.call("GET", f"translations/shop/{self.name}/de/units/", params={"q": query})
        return {unit["context"].rpartition("///")[2]: unit for unit in found["results"]}

    def names(self, query):
        return set(self.search(query))

    def save(self, name, *target):
        path = f"units/{self.search()[name]['id']}/"
        self._site.call("PATCH", path, data={"target": target, "state": TRANSLATED})

    def install_addon(self):
        path = f"components/shop/{self.name}/addons/"
        return self._site.call("POST", path, data={"name": "qetriage.needs_editing"})["id"]

    def download(self):
        return self._site.fetch("GET", f"translations/shop/{self.name}/de/file/").text()

    def editor(self, name):
        return self.search()[name]["web_url"]
