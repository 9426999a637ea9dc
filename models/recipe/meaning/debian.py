"""Interface strings, help pages and WordNet, from Debian's packages."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from lxml import etree
from translate.storage import mo

from benchmarks.data import Row
from qetriage.text import languages, prose

LANGUAGES = "ar cs da de el es fi fr hi hu id it ja ko nl pl pt-br ro ru sv tr uk vi zh-cn zh-tw"
PACKAGES = ("wordnet-base", "gnome-user-docs", *(f"libreoffice-l10n-{each}" for each in LANGUAGES.split()))
_ACCELERATOR = re.compile(r"\s*[(（][~_]\w[)）]|[~_]")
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
    for folder in sorted((root / "usr/lib/libreoffice/program/resource").iterdir()):
        found = {}
        for path in sorted(folder.rglob("*.mo")):
            for unit in mo.mofile.parsestring(path.read_bytes()).units:
                if (
                    unit.source
                    and not unit.hasplural()
                    and not _OWN_SYNTAX.search(f"{unit.source}{unit.target}")
                ):
                    found[_prose(unit.source)] = _prose(unit.target)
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
    return prose.extract(_ACCELERATOR.sub("", str(text))).prose.strip()


def _paragraphs(page: Path) -> list[str]:
    return [" ".join("".join(element.itertext()).split()) for element in etree.parse(page).xpath(_PARAGRAPHS)]


def _rows(language: str, translations: dict[str, str]) -> Iterator[Row]:
    pair = f"en-{languages.normalise(language)}"
    for source, target in translations.items():
        if source != target and target and re.search("[a-z]{3}", source):
            yield {"pair": pair, "source": source, "target": target}
