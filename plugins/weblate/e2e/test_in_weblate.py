"""The plugin in a real Weblate, against a real `qetriage serve`."""

import os
from xml.sax.saxutils import escape

import pytest

from plugins.weblate.e2e.weblate_site import NEEDS_EDITING, TRANSLATED
from tests.helpers.server import running_server
from tests.helpers.waiting import wait_until

MODEL = os.environ.get("E2E_MODEL", "labse")
RIGHT_DELIVERY = "Ihr Paket kommt innerhalb von 3 Tagen an."
STRINGS = {
    "welcome": ("Thank you for your order.", "Vielen Dank für Ihre Bestellung."),
    "delivery": ("Your parcel will arrive within 3 days.", "Ihr Paket kommt innerhalb von 30 Tagen an."),
    "password": ("Please enter your new password.", "Im Sommer fahren wir gern mit dem Zug ans Meer."),
}
FLAGGED = {"delivery", "password"}


def xliff(strings, machine_translated=()):
    units = "".join(
        f'<trans-unit id="{name}"><source>{escape(source)}</source><target state="translated"'
        + (' state-qualifier="leveraged-mt"' if name in machine_translated else "")
        + f">{escape(target)}</target></trans-unit>"
        for name, (source, target) in strings.items()
    )
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
        '<file original="shop" datatype="plaintext" source-language="en" target-language="de">'
        f"<body>{units}</body></file></xliff>"
    )


@pytest.fixture(scope="class")
def server(qetriage_port):
    with running_server("--model", MODEL, port=qetriage_port) as running:
        yield running


@pytest.mark.usefixtures("server")
class TestWithTheServerRunning:
    def test_the_check_marks_bad_strings_says_why_and_clears(self, site):
        german = site.add_component("checkout", "xliff", "de.xlf", xliff(STRINGS))
        assert german.names("check:qetriage") == FLAGGED
        assert german.names("check:qetriage_unchecked") == set()

        with site.page() as page:
            page.goto(german.editor("delivery"))
            shown = page.locator(".check-item", has_text="Flagged by qetriage").inner_text()
            assert "3 became 30" in shown
            if screenshot := os.environ.get("E2E_SCREENSHOT"):
                page.screenshot(path=screenshot)
            page.locator("textarea.translation-editor").first.fill(RIGHT_DELIVERY)
            with page.expect_navigation():
                page.click("button[name=save]")

        assert german.search()["delivery"]["target"] == [RIGHT_DELIVERY]
        assert german.names("check:qetriage") == {"password"}

    def test_a_wrong_plural_form_is_marked(self, site):
        catalogue = (
            'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: de\\n'
            'Plural-Forms: nplurals=2; plural=n != 1;\\n"\n\n'
            'msgctxt "basket"\nmsgid "There is %d item in your basket."\n'
            'msgid_plural "There are %d items in your basket."\n'
            'msgstr[0] "In Ihrem Warenkorb ist %d Artikel."\nmsgstr[1] "In Ihrem Warenkorb sind Artikel."\n'
        )
        german = site.add_component("basket", "po", "de.po", catalogue)
        assert german.names("check:qetriage") == {"basket"}
        german.save("basket", "In Ihrem Warenkorb ist %d Artikel.", "In Ihrem Warenkorb sind %d Artikel.")
        assert german.names("check:qetriage") == set()

    def test_the_addon_marks_only_flagged_machine_translations(self, site):
        german = site.add_component("account", "xliff", "de.xlf", xliff(STRINGS, {"welcome", "delivery"}))
        addon = german.install_addon()
        assert german.names("state:needs-editing") == {"delivery"}
        assert german.names("is:automatically-translated") == {"welcome", "delivery"}
        assert german.download().count('state="needs-translation"') == 1

        german.save("delivery", STRINGS["delivery"][1])
        site.call("POST", f"addons/{addon}/trigger/")
        assert german.search()["delivery"]["state"] == TRANSLATED, "a person's decision must stand"

    def test_the_addon_marks_automatic_translation_as_it_happens(self, site):
        site.add_component("earlier", "xliff", "de.xlf", xliff(STRINGS))
        empty = {name: (source, "") for name, (source, _) in STRINGS.items()}
        german = site.add_component("later", "xliff", "de.xlf", xliff(empty))
        german.install_addon()
        request = {"mode": "translate", "q": "state:empty", "auto_source": "others", "threshold": 80}
        request["component"] = site.call("GET", "components/shop/earlier/")["id"]
        site.call("POST", "translations/shop/later/de/autotranslate/", data=request)
        states = {name: unit["state"] for name, unit in german.search().items()}
        assert states == {"welcome": TRANSLATED, "delivery": NEEDS_EDITING, "password": NEEDS_EDITING}


def test_an_outage_blocks_nothing_passes_nothing_and_is_made_up_for(site, qetriage_port):
    with running_server("--model", MODEL, port=qetriage_port):
        german = site.add_component("returns", "xliff", "de.xlf", xliff(STRINGS))
        addon = german.install_addon()

    german.save("welcome", "Der Hund schläft seit Stunden unter dem Tisch.")
    german.save("delivery", "Ihr Paket wird innerhalb von 3 Tagen ankommen.")
    assert german.search()["welcome"]["target"] == ["Der Hund schläft seit Stunden unter dem Tisch."]
    assert german.names("check:qetriage_unchecked") == {"welcome", "delivery"}
    assert german.names("check:=qetriage") == FLAGGED
    assert german.names("check:qetriage") == set(STRINGS)

    def all_checked():
        site.call("POST", f"addons/{addon}/trigger/")
        return not german.names("check:qetriage_unchecked")

    with running_server("--model", MODEL, port=qetriage_port):
        wait_until(all_checked, seconds=90)
    assert german.names("check:qetriage") == {"welcome", "password"}
