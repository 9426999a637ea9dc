"""The app's folder: where each thing is kept in it, and which names may be used there."""

import json
import re
import shutil
import tempfile
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qetriage.daemon.ledger import Ledger, LedgerEntry
from qetriage.errors import InputError, UsageError
from qetriage.pipeline.inputs import is_litter
from qetriage.settings import Settings, load_settings, settings_folder
from qetriage.system.writing import make_folder, sync_folder, write_files

VERSION = 1
PRIVATE = 0o600
LONGEST_NAME = 200  # in bytes, which leaves room for the reports' suffixes

# Windows' rules hold everywhere, since the folder may be shared or moved.
_FORBIDDEN = re.compile(r'[\x00-\x1f\x7f-\x9f<>:"/\\|?*\u202a-\u202e\u2066-\u2069]|\.$')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com[0-9]|lpt[0-9]) *(?:\..*)?", re.IGNORECASE)


class NotFoundError(InputError):
    pass


@dataclass(frozen=True)
class Workspace:
    root: Path
    state: Path
    flags: Mapping[str, Any]

    @property
    def inbox(self) -> Path:
        return self.root / "inbox"

    @property
    def results(self) -> Path:
        return self.root / "results"

    @property
    def returned(self) -> Path:
        return self.root / "returned"

    @property
    def delivery(self) -> Path:
        return self.root / "delivery"

    @property
    def ratings(self) -> Path:
        return self.root / "ratings"

    @property
    def uploads(self) -> Path:
        return self.root / ".uploads"

    def prepare(self) -> None:
        marker = self.root / "qetriage-app.json"
        try:
            version = int(json.loads(marker.read_bytes())["version"]) if marker.exists() else 0
        except (ValueError, KeyError, TypeError) as error:
            raise UsageError(f"{marker}: is damaged; delete it, and start again") from error
        if version > VERSION:
            raise UsageError(f"{self.root}: was used by a newer qetriage; upgrade to open it")
        if self.root.is_file():
            raise UsageError(f"{self.root}: is a file; name a folder, which need not exist yet")
        for folder in (self.root, self.inbox, self.results, self.returned, self.delivery, self.ratings):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if version < VERSION:
            write_files({marker: json.dumps({"version": VERSION}).encode()}, 0o644)

    @contextmanager
    def ledger(self) -> Iterator[tuple[Ledger, int]]:
        """With the inbox's id in it. A connection serves only the thread that opened it."""
        with closing(Ledger(self.state)) as ledger:
            yield ledger, ledger.folder_id(self.inbox.resolve(), self.results.resolve())

    def entry(self, job: str) -> LedgerEntry:
        """A request can name only what the daemon has found in the inbox."""
        with self.ledger() as (ledger, inbox):
            if entry := ledger.get(inbox, job):
                return entry
        raise NotFoundError("There is no such job. Its file may have been renamed or removed")

    def settings_for(self, path: Path) -> Settings:
        return load_settings(settings_folder(path, self.inbox), self.flags)

    @contextmanager
    def upload_folder(self) -> Iterator[Path]:
        """On the inbox's disk, so that a file moves into place whole."""
        self.uploads.mkdir(mode=0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.uploads) as folder:
            yield Path(folder)

    def clear_uploads(self) -> None:
        shutil.rmtree(self.uploads, ignore_errors=True)

    def set_aside(self, path: Path) -> None:
        """The app deletes nothing of the user's."""
        (removed := self.root / "removed").mkdir(mode=0o700, exist_ok=True)
        move(path, numbered_folder(removed / path.relative_to(self.root)) / path.name)

    def shortened(self, message: str) -> str:
        """Paths start at the folder, and an upload goes by its name alone."""
        upload = re.escape(str(self.uploads)) + r"[\\/]\w+[\\/]"
        return re.sub(rf"{upload}|{re.escape(str(self.root))}[\\/]", "", message)


def checked_name(name: str) -> str:
    """For a new file or client. It cannot lead out of its folder."""
    name = unicodedata.normalize("NFC", name).strip()
    if not name or is_litter(name) or _FORBIDDEN.search(name) or _DEVICE.fullmatch(name):
        raise InputError(
            f'“{name[:80]}” cannot be a name. Use none of < > : " / \\ | ? * and no dot at either end'
        )
    if len(name.encode()) > LONGEST_NAME:
        raise InputError(f"“{name[:40]}…” is too long for a name. Shorten it")
    return name


def move(path: Path, destination: Path) -> None:
    make_folder(destination.parent)
    path.replace(destination)
    sync_folder(destination.parent)


def numbered_folder(parent: Path) -> Path:
    """The next that is free."""
    return parent / str(
        max((int(each.name) for each in parent.glob("*") if each.name.isdecimal()), default=0) + 1
    )
