"""Listing a watched folder, and telling from one listing to the next which files are complete."""

import os
import stat
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from qetriage.daemon.layout import Folder
from qetriage.daemon.strays import Strays
from qetriage.pipeline.inputs import is_input_folder, is_input_name
from qetriage.settings import SETTINGS_FILE, Settings, load_settings, settings_folder
from qetriage.system.places import Places
from qetriage.system.terminal import describe

STILL_ARRIVING = "waiting until it stops changing"


def stamp_of(status: os.stat_result) -> str:
    """The change time catches an edit that keeps the size and restores the modification time."""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def size_of(stamp: str) -> int:
    return int(stamp.partition(":")[0])


@dataclass(slots=True)
class Listing:
    inputs: dict[str, str] = field(default_factory=dict)  # name -> stamp
    settings_files: list[Path] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)  # name of a subfolder or file -> why
    others: list[str] = field(default_factory=list)  # the names of the files that are ignored


def list_folder(folder: Folder) -> Listing:
    """Raises OSError only for the folder itself."""
    listing, ours = Listing(), Places(folder.ours)
    pending = [(str(folder.root), "")]
    while pending:
        place, prefix = pending.pop()
        try:
            with os.scandir(place) as entries:
                for entry in entries:
                    if not entry.is_dir(follow_symlinks=False):
                        _list_file(entry, prefix, listing)
                    elif is_input_folder(entry.name) and Path(entry) not in ours and not _is_junction(entry):
                        pending.append((entry.path, f"{prefix}{entry.name}/"))
        except OSError as error:
            if not prefix:
                raise
            if not isinstance(error, FileNotFoundError):
                listing.unreadable[prefix] = describe(error)
    return listing


def _list_file(entry: os.DirEntry[str], prefix: str, listing: Listing) -> None:
    if entry.name == SETTINGS_FILE:
        listing.settings_files.append(Path(entry))
    elif not is_input_name(entry.name) or not entry.is_file(follow_symlinks=False):
        listing.others.append(prefix + entry.name)
    else:
        try:
            # Not entry.stat(): on Windows that is the directory's copy, which lags while a file is written.
            listing.inputs[prefix + entry.name] = stamp_of(os.lstat(entry.path))
        except FileNotFoundError:
            pass
        except OSError as error:
            listing.unreadable[prefix + entry.name] = describe(error)


def _is_junction(entry: os.DirEntry[str]) -> bool:
    """Windows' other kind of link to a folder."""
    tag = getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0)
    return tag == getattr(stat, "IO_REPARSE_TAG_MOUNT_POINT", None)


@dataclass(slots=True)
class Scan:
    """What changed since the scan before."""

    at: float = field(default_factory=time.time)
    arrived: dict[str, str] = field(default_factory=dict)  # name -> stamp
    complete: dict[str, str] = field(default_factory=dict)
    held: dict[str, str] = field(default_factory=dict)  # name -> what it waits for
    missing: list[str] = field(default_factory=list)
    replaced: bool = False  # it is not the folder that the scan before saw
    problem: str = ""  # stops the folder
    warning: str = ""  # a part of it cannot be read
    settings_version: int = 0
    settings_settled: bool = False
    ignored: int = 0
    strays: list[str] = field(default_factory=list)  # those of the ignored that may be meant as jobs
    events: bool = False


class Scanner:
    def __init__(
        self, folder: Folder, flags: Mapping[str, Any], settle: float, known: dict[str, str]
    ) -> None:
        """`known` has the stamps of the files that the ledger has; an empty one means unfinished."""
        self._folder, self._flags, self._settle = folder, flags, settle
        self._stamps = known
        self._still_since: dict[str, float] = {}
        self._held: dict[str, str] = {}
        self._identity: tuple[int, int] | None = None
        self._was_mount = self._outage = False
        self._settings_stamps: dict[Path, str] = {}
        self._settings_since = 0.0
        self._settings_version = 0
        self._strays = Strays(folder.root, self._settings_in)

    def scan(self) -> Scan:
        scan, started = Scan(), time.monotonic()
        try:
            scan.replaced = self._check_root()
            listing = list_folder(self._folder)
            scan.replaced |= self._check_root()
        except OSError as error:
            self._outage = True
            scan.problem = f"the folder cannot be reached ({error.strerror}); work resumes when it is back"
            return scan
        self._outage = False
        scan.ignored, scan.warning = len(listing.others), next(iter(listing.unreadable.values()), "")
        self._compare(listing, scan)
        self._check_settings(listing, scan)
        self._find_complete(started, scan)
        scan.strays = self._strays.among(listing.others, listing.settings_files, scan.settings_version)
        return scan

    def forget(self, name: str) -> None:
        """Have the next scans treat the file as new."""
        self._stamps[name] = ""

    def next_due(self) -> float:
        """When, on the monotonic clock, a scan may first find something complete that is not yet."""
        clocks = [since for name, since in self._still_since.items() if name not in self._held]
        if self._outage:
            return float("inf")
        if time.monotonic() < self._settings_since + self._settle:
            clocks.append(self._settings_since)
        return min(clocks, default=float("inf")) + self._settle

    def _check_root(self) -> bool:
        status, is_mount = self._folder.root.stat(), os.path.ismount(self._folder.root)
        if self._was_mount and not is_mount:
            raise OSError(0, "it is no longer mounted")
        before, self._identity, self._was_mount = self._identity, (status.st_dev, status.st_ino), is_mount
        return self._outage or before not in (None, self._identity)

    def _compare(self, listing: Listing, scan: Scan) -> None:
        now, unreadable = time.monotonic(), tuple(listing.unreadable)
        for name in self._stamps.keys() - listing.inputs.keys():
            if not name.startswith(unreadable):
                scan.missing.append(name)
                del self._stamps[name]
            else:
                self._stamps[name] = "" if name in self._still_since else self._stamps[name]
            self._still_since.pop(name, None)
            self._held.pop(name, None)
        for name, stamp in listing.inputs.items():
            if self._stamps.get(name) != stamp:
                scan.arrived[name] = self._stamps[name] = stamp
                self._still_since[name] = now
                self._held.pop(name, None)

    def _check_settings(self, listing: Listing, scan: Scan) -> None:
        files = listing.settings_files
        try:
            files += self._settings_in(self._folder.root).files
        except Exception as error:  # anyone may write the settings, and none may stop the daemon
            scan.problem = describe(error)
        stamps = {}
        for path in files:
            with suppress(OSError):
                stamps[path] = stamp_of(path.stat())
        if stamps != self._settings_stamps:
            self._settings_stamps, self._settings_since = stamps, time.monotonic()
            self._settings_version += 1
        scan.settings_version = self._settings_version
        scan.settings_settled = time.monotonic() >= self._settings_since + self._settle

    def _find_complete(self, started: float, scan: Scan) -> None:
        markers: dict[Path, str | None] = {}
        for name in [name for name, since in self._still_since.items() if started - since >= self._settle]:
            path = self._folder.root / name
            if path.parent not in markers:
                markers[path.parent] = self._marker_for(path)
            if reason := self._why_unmarked(path, markers[path.parent]):
                if self._held.get(name) != reason:
                    scan.held[name] = self._held[name] = reason
            else:
                scan.complete[name] = self._stamps[name]
                del self._still_since[name]
                self._held.pop(name, None)

    def _settings_in(self, place: Path) -> Settings:
        return load_settings(settings_folder(place / SETTINGS_FILE, self._folder.root), self._flags)

    def _marker_for(self, path: Path) -> str | None:
        try:
            return self._settings_in(path.parent).done_marker
        except Exception:  # the worker will meet the same error, and report it for this file
            return None

    def _why_unmarked(self, path: Path, suffix: str | None) -> str:
        if suffix is None:
            return ""
        marker = path.with_name(f"{path.name}.{suffix.removeprefix('.')}")
        try:
            if marker.stat().st_mtime + self._settle < path.stat().st_mtime:
                return f"waiting for a new {marker.name}; the one that is there is older than the file"
        except OSError:
            return f"waiting for its marker, {marker.name}"
        return ""
