"""Interface strings, help pages and WordNet, from Debian's packages."""

import re
import subprocess
from collections.abc import Iterable, Iterator
from gettext import GNUTranslations
from io import BytesIO
from pathlib import Path

from lxml import etree

from benchmarks.data import Row
from qetriage.text import languages, prose

LANGUAGES = "ar cs da de el es fi fr hi hu id it ja ko nl pl pt-br ro ru sv tr uk vi zh-cn zh-tw"
PROGRAMS = (
    "coreutils digikam-data evolution-common gimp-data git gnome-control-center-data gnucash-common gramps "
    "kdenlive-data kmymoney-common krita-l10n libgtk-3-common network-manager postgresql-client-15"
)
PACKAGES = (
    "wordnet-base",
    "gnome-user-docs",
    *PROGRAMS.split(),
    *(f"libreoffice-l10n-{each}" for each in LANGUAGES.split()),
)
_ACCELERATOR = re.compile(r"\s*[(（][~_&]\w[)）]|[~_]|&(?=\w)")
_OWN_SYNTAX = re.compile(r"[$#\\\n\t|<>]|%[A-Z]{2}")
_PARAGRAPHS = "//*[local-name() = 'p' or local-name() = 'title' or local-name() = 'desc']"


def unpacked(folder: Path) -> Path:
    """Nothing is installed: the packages are fetched and unpacked into `folder`."""
    root = folder / "root"
    if not root.exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "download", *PACKAGES], cwd=folder, check=True)
        for package in folder.glob("*.deb"):
            subprocess.run(["dpkg", "--extract", package, folder / "partial"], check=True)
        (folder / "partial").rename(root)
    return root


def interface_rows(root: Path) -> Iterator[Row]:
    """LibreOffice's strings."""
    return _catalogue_rows((root / "usr/lib/libreoffice/program/resource").iterdir())


def program_rows(root: Path) -> Iterator[Row]:
    """The strings of `PROGRAMS`, each with a jargon of its own."""
    folders = (root / "usr/share/locale").iterdir()
    return _catalogue_rows(
        each for each in folders if each.name.lower().replace("_", "-") in LANGUAGES.split()
    )


def _catalogue_rows(folders: Iterable[Path]) -> Iterator[Row]:
    for folder in sorted(folders):
        found = {}
        for path in sorted(folder.rglob("*.mo")):
            # The other readers of .mo files refuse some of these. A plural's key is a tuple.
            for key, text in vars(GNUTranslations(BytesIO(path.read_bytes())))["_catalog"].items():
                source, target = str(key).rpartition("\x04")[2].strip(), text.strip()
                if source and isinstance(key, str) and not _OWN_SYNTAX.search(source + target):
                    found[_prose(source)] = _prose(target)
        yield from _rows(folder.name, found)


def help_rows(root: Path) -> Iterator[Row]:
    pages = root / "usr/share/help"
    english = {path.relative_to(pages / "C"): _paragraphs(path) for path in sorted(pages.glob("C/*/*.page"))}
    for folder in sorted(pages.glob("[a-z]*")):
        found: dict[str, str] = {}
        for name, sources in english.items():
            if (folder / name).exists() and len(targets := _paragraphs(folder / name)) == len(sources):
                found |= zip(sources, targets, strict=True)
        yield from _rows(folder.name, found)


def _prose(text: str) -> str:
    return prose.extract(_ACCELERATOR.sub("", text)).prose.strip()


def _paragraphs(page: Path) -> list[str]:
    return [" ".join("".join(element.itertext()).split()) for element in etree.parse(page).xpath(_PARAGRAPHS)]


def _rows(language: str, translations: dict[str, str]) -> Iterator[Row]:
    pair = f"en-{languages.normalise(language)}"
    for source, target in translations.items():
        if source != target and target and re.search("[a-z]{3}", source):
            yield {"pair": pair, "source": source, "target": target}
